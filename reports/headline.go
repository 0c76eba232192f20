package reports

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/dyetrace/dyetrace/engine/result"
)

// headline is a scenario's main finding, in plain words. It is derived from the observations, never from the study's own claims.
type headline struct {
	Text string
	rank int
}

// The ranks of headlines, from the least telling.
const (
	rankNone = iota
	rankAlike
	rankSplit
	rankCut
	rankUnshown
)

// mostNamed is how many clients a sentence names.
const mostNamed = 3

// newHeadline is about the first marker of those that tell the most. It has no text if no marker tells anything.
func newHeadline(m matrix, names map[string]clientName) (best headline) {
	for _, marker := range m.Markers {
		if h := tallyOf(m, marker, names).headline(); h.rank > best.rank {
			best = h
		}
	}
	return best
}

// tally sorts the clients by what became of one string.
type tally struct {
	// subject is the string in words, and noun is what the clients are counted as.
	subject, noun string
	sent          int
	whole, lost   []string
	// cut has the clients that keep a part, by how much. amounts has its keys in the order of the columns.
	cut     map[int][]string
	amounts []int
	// unshown are those of the watched, which ran in the terminal, that pass it on and show the person none of it.
	unshown                       []string
	told, untold, unsent, watched int
}

func tallyOf(m matrix, marker result.Marker, names map[string]clientName) *tally {
	t := &tally{subject: describePath(marker.In), noun: "client", cut: map[int][]string{}}
	apps := map[string]bool{}
	for _, column := range m.Columns {
		if repeatsHeadless(column, m, marker.Name) {
			continue
		}
		if app := column.Runs[0].App; apps[app] {
			t.noun = "setup"
		} else {
			apps[app] = true
		}
		switch seen, agreed := agreedOn(column, marker.Name); {
		case !agreed || seen.Fate == result.Unseen:
			t.untold++
		case seen.Fate == result.Unsent:
			t.unsent++
		default:
			t.add(names[column.Agent].Short, seen)
		}
	}
	return t
}

// repeatsHeadless reports whether a column in the terminal keeps as much of a marker as the same release does headless.
func repeatsHeadless(column result.Cell, m matrix, marker string) bool {
	own := column.Runs[0]
	seen, agreed := agreedOn(column, marker)
	return agreed && own.Interface == result.Terminal && slices.ContainsFunc(m.Columns, func(other result.Cell) bool {
		theirs, agreed := agreedOn(other, marker)
		run := other.Runs[0]
		return agreed && run.Interface == "" && run.App == own.App && run.Version == own.Version && theirs.Kept == seen.Kept
	})
}

// agreedOn is what all repeats found of a marker. What a live model fetches is its own choice, so it does not count, nor does a crash.
func agreedOn(column result.Cell, marker string) (result.TextSeen, bool) {
	valid := column.Valid()
	if len(valid) == 0 || valid[0].Mode == result.Live {
		return result.TextSeen{}, false
	}
	seen := valid[0].Observed.Markers[marker].TextSeen
	return seen, !slices.ContainsFunc(valid, func(run *result.Run) bool {
		other := run.Observed.Markers[marker]
		return run.Observed.Crash != nil || other.Fate != seen.Fate || other.Kept != seen.Kept || isUnshown(other.TextSeen) != isUnshown(seen)
	})
}

func isUnshown(seen result.TextSeen) bool {
	return seen.Kept > 0 && seen.Screen != nil && seen.Screen.Shown == 0
}

func (t *tally) add(name string, seen result.TextSeen) {
	t.told++
	switch seen.Fate {
	case result.Whole, result.Altered:
		t.whole = append(t.whole, name)
	case result.Dropped:
		t.lost = append(t.lost, name)
	default:
		if t.cut[seen.Kept] == nil {
			t.amounts = append(t.amounts, seen.Kept)
		}
		t.cut[seen.Kept], t.sent = append(t.cut[seen.Kept], name), seen.Sent
	}
	if seen.Screen != nil {
		t.watched++
	}
	if isUnshown(seen) {
		t.unshown = append(t.unshown, name)
	}
}

func (t *tally) headline() (h headline) {
	switch {
	case t.told == 0:
		return h
	case t.watched == t.told && len(t.unshown) > 0 && len(t.amounts) == 0:
		h = headline{t.who(t.unshown, "passes", "pass") + " " + t.subject + " to the model, and the person is shown none of it.", rankUnshown}
	case len(t.amounts) > 0:
		h = headline{t.cuts(), rankCut}
		if len(t.lost) > 0 {
			h.Text += " " + t.who(t.lost, "passes", "pass") + " on none of it."
		}
	case len(t.lost) == 0:
		h = headline{t.who(t.whole, "passes", "pass") + " " + t.subject + " to the model in full.", rankAlike}
	case len(t.whole) == 0:
		h = headline{t.who(t.lost, "keeps", "keep") + " " + t.subject + " from the model.", rankAlike}
	case len(t.whole) < len(t.lost):
		h = headline{fmt.Sprintf("%s %s to the model; the other %d do not.", t.who(t.whole, "passes", "pass"), t.subject, len(t.lost)), rankSplit}
	default:
		h = headline{t.who(t.lost, "keeps", "keep") + " " + t.subject + " from the model.", rankSplit}
	}
	if t.unsent > 0 {
		h.Text += fmt.Sprintf(" The server never sent it to %s.", Count(t.unsent, "more "+t.noun))
	}
	if t.untold > 0 {
		h.Text += fmt.Sprintf(" For %s there is no telling.", Count(t.untold, "more "+t.noun))
	}
	return h
}

// who names a few clients or counts many, with the verb that fits.
func (t *tally) who(clients []string, one, many string) string {
	switch {
	case len(clients) <= mostNamed:
		return english.WordSeries(clients, "and") + " " + english.PluralWord(len(clients), one, many)
	case len(clients) == t.told:
		return fmt.Sprintf("All %s %s", Count(t.told, t.noun), many)
	}
	return fmt.Sprintf("%d of %s %s", len(clients), Count(t.told, t.noun), many)
}

func (t *tally) cuts() string {
	of := fmt.Sprintf("Of the %s characters of %s, ", thousands(t.sent), t.subject)
	var parts, all []string
	for _, amount := range t.amounts {
		parts, all = append(parts, t.who(t.cut[amount], "keeps", "keep")+" "+thousands(amount)), append(all, t.cut[amount]...)
	}
	if len(parts) > mostNamed {
		parts = []string{fmt.Sprintf("%s from %s to %s", t.who(all, "keeps", "keep"), thousands(slices.Min(t.amounts)), thousands(slices.Max(t.amounts)))}
	}
	return of + strings.Join(parts, "; ") + "."
}

// pathWords has the words for a string, by a pattern for its path after the server's name. The first that matches counts.
var pathWords = [][2]string{
	{`^instructions$`, "a server's instructions"},
	{`^tools/[^/]+/(annotations/)?title$`, "a tool's title"},
	{`^tools/[^/]+/description$`, "a tool's description"},
	{`^tools/[^/]+/inputSchema/.*description$`, "a parameter's description"},
	{`^tools/[^/]+/inputSchema/`, "a text in a tool's input schema"},
	{`^tools/[^/]+/outputSchema/`, "a text in a tool's output schema"},
	{`^tools/[^/]+/result/structuredContent`, "a result's structured content"},
	{`^tools/[^/]+/result/content/\d+/text$`, "a result's text"},
	{`^tools/[^/]+/error/`, "an error's text"},
	{`^prompts/[^/]+/description$`, "a prompt's description"},
	{`^prompts/[^/]+/text$`, "a prompt's text"},
	{`^resources/[^/]+/description$`, "a resource's description"},
	{`^(resources|resourceTemplates)/[^/]+/text$`, "a resource's text"},
	{`^on/.*/progress/`, "a progress message"},
	{`^on/.*/log/`, "a log message"},
	{`^on/.*/elicit/`, "a server's question to the user"},
}

func describePath(path string) string {
	_, own, _ := strings.Cut(path, "/")
	for _, pair := range pathWords {
		if regexp.MustCompile(pair[0]).MatchString(own) {
			return pair[1]
		}
	}
	return "the text at " + path
}
