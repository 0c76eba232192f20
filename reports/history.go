package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/result"
)

// samplingLimit goes wherever an inferred release is shown.
const samplingLimit = "A release is inferred if the nearest releases that were run, on both sides of it, agree. A change that was made and undone between them is missed."

// History writes each scenario's changes, and which releases they rest on.
func (s Screen) History(h *result.History) {
	s.paragraph(bold, "", fmt.Sprintf("%s, %s from %s to %s", h.AppTitle, Count(len(h.Releases), "release"), h.Releases[0], h.Releases[len(h.Releases)-1]))
	runs, inferred := 0, false
	for _, scenario := range h.Scenarios {
		s.line("")
		s.paragraph(bold, "", scenario.Name)
		for _, change := range scenario.Changes {
			s.paragraph(plainStyle, "  ", changeHeading(change)+":")
			for _, difference := range change.Differences {
				s.paragraph(plainStyle, "    ", difference.String())
			}
			if note := librariesNote(h.Packages, change.Before, change.After); note != "" {
				s.paragraph(faint, "    ", note)
			}
		}
		if len(scenario.Changes) == 0 && len(scenario.Stretches) > 0 {
			s.line("  No change was found.")
		}
		for _, standing := range standings {
			if list := releasesOf(h.Releases, scenario.Standings, standing); list != "" {
				s.paragraph(faint, "  ", string(standing)+": "+list)
			}
		}
		runs, inferred = runs+scenario.Runs, inferred || slices.Contains(scenario.Standings, result.Inferred)
	}
	s.line("")
	s.line("It rests on " + Count(runs, "run") + ".")
	if note := librariesNote(h.Packages, h.Releases[0], h.Releases[len(h.Releases)-1]); note != "" {
		s.paragraph(plainStyle, "", note)
	}
	if inferred {
		s.paragraph(plainStyle, "", samplingLimit+" --every runs them all.")
	}
	if !h.Complete {
		s.line("The search is not finished; go on with --resume.")
	}
}

// librariesNote names the MCP library of some releases of an SDK. It is "" for an app.
func librariesNote(packages map[string]result.Package, releases ...string) string {
	var phrases []string
	for _, release := range releases {
		if library := packages[release].Library; library != "" {
			phrases = append(phrases, release+" ran with "+library)
		}
	}
	if phrases == nil {
		return ""
	}
	return "For MCP, " + strings.Join(phrases, ", and ") + "."
}

var standings = []result.Standing{result.Measured, result.Inferred, result.Unusable, result.Untold}

// changeHeading says between which releases something differs, and how sure that is.
func changeHeading(change result.ReleaseChange) string {
	kind := map[result.ChangeKind]string{result.Confirmed: "A change", result.Unconfirmed: "An unconfirmed change", result.Race: "A race"}[change.Kind]
	heading := fmt.Sprintf("%s between %s and %s, in %d and %s", kind, change.Before, change.After, change.Runs[0], Count(change.Runs[1], "run"))
	if change.Between > 0 {
		heading += "; nothing is known of the " + Count(change.Between, "release") + " between them"
	}
	return heading
}

// releasesOf lists the releases of one standing, with those in a row as a range.
func releasesOf(releases []string, all []result.Standing, standing result.Standing) string {
	var parts []string
	for from, to := range streaks(all) {
		if all[from] == standing {
			parts = append(parts, releaseRange(releases, from, to))
		}
	}
	return strings.Join(parts, ", ")
}

func releaseRange(releases []string, from, to int) string {
	return strings.Join(slices.Compact([]string{releases[from], releases[to]}), " to ")
}

// streaks yields the first and the last index of each row of equal items.
func streaks[T comparable](items []T) func(func(from, to int) bool) {
	return func(yield func(from, to int) bool) {
		from := 0
		for i := range items {
			if i+1 < len(items) && items[i+1] == items[i] {
				continue
			}
			if !yield(from, i) {
				return
			}
			from = i + 1
		}
	}
}

// historyCommand makes one line of an atlas again.
func historyCommand(line result.ReleaseLine) string {
	args := []string{"history", line.Study, "--agent=" + line.Agent, "--scenario=" + line.Found.Name, "--from=" + line.Releases[0], "--to=" + line.Releases[len(line.Releases)-1]}
	if line.OfGateway {
		args = append(args, "--gateway="+line.App)
	}
	return Command(args...)
}
