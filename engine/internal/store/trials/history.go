// Package trials keeps what one agent was found to do in release after release. Only some releases
// are run. Those between two that agree are inferred to do the same, which is a guess that reports name as one.
package trials

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/dyetrace/dyetrace/engine/internal/store/findings"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// History is one agent's findings through its app's releases.
type History struct {
	// Study is the study's name as a command takes it, and Title its title.
	Study, Title         string
	Agent, App, AppTitle string
	// OfGateway says that App is one of the agent's gateways.
	OfGateway bool
	Setup     result.Setup
	Method    int
	// Shard is "I/N" if these are the releases of one shard.
	Shard string
	// Range is the first and the last release of all shards together. A whole history has none, nor has an old shard.
	Range []string
	// Releases are all of the range, oldest first.
	Releases []string
	// Packages has those of the releases that were installed.
	Packages  map[string]result.Package
	Scenarios []*Scenario
}

// Scenario is one scenario's trials, by release.
type Scenario struct {
	result.Scenario
	// Inputs is a digest of all that decides its findings, except the app's version.
	Inputs string
	Trials map[string]*Trial
}

// Trial is the runs of one scenario on one release.
type Trial struct {
	Valid, Errors int
	// Findings are those of the valid runs, by subject.
	Findings map[string]jsondoc.Doc
}

// usable is false of a nil Trial too.
func (t *Trial) usable() bool { return t != nil && t.Valid > 0 }

// Enter adds the runs of one release.
func (h *History) Enter(release string, results *result.Results) {
	found := findings.From(results)
	for _, cell := range results.Cells() {
		if h.Scenario(cell.Scenario) == nil {
			continue // it needs a live model
		}
		valid := len(cell.Valid())
		trial := &Trial{Valid: valid, Errors: len(cell.Runs) - valid}
		// A verdict on a part of the repeats would not be the study's.
		if trial.Errors > 0 {
			trial.Valid = 0
		} else {
			trial.Findings = found.Cell(cell.Scenario, cell.Agent)
		}
		h.Scenario(cell.Scenario).add(release, trial)
		if installed := h.packageIn(cell.Runs[0]); installed.Integrity != "" {
			h.Packages[release] = installed
		}
	}
}

func (h *History) packageIn(run *result.Run) result.Package {
	for _, g := range run.Gateways {
		if h.OfGateway && g.Name == h.App {
			return result.Package{Name: g.Package, Integrity: g.Integrity, Date: run.Date, Released: g.Released, AsOf: g.AsOf, Library: g.Library}
		}
	}
	return result.Package{Name: run.Package, Integrity: run.Integrity, Date: run.Date, Released: run.Released, AsOf: run.AsOf, Library: run.Library}
}

// Scenario is nil if the history has none of that name.
func (h *History) Scenario(name string) *Scenario {
	if at := slices.IndexFunc(h.Scenarios, func(s *Scenario) bool { return s.Name == name }); at >= 0 {
		return h.Scenarios[at]
	}
	return nil
}

func (s *Scenario) add(release string, more *Trial) {
	sum := *more
	if earlier := s.Trials[release]; earlier != nil {
		sum = Trial{earlier.Valid + more.Valid, earlier.Errors + more.Errors, findings.Join(earlier.Findings, more.Findings)}
	}
	s.Trials[release] = &sum
}

// Absorb takes in another history's releases, and the trials of those of its scenarios that are the same.
func (h *History) Absorb(other *History) {
	h.Releases = slices.Concat(h.Releases, other.Releases)
	slices.SortFunc(h.Releases, func(a, b string) int { return semver.MustParse(a).Compare(semver.MustParse(b)) })
	h.Releases = slices.Compact(h.Releases)
	maps.Copy(h.Packages, other.Packages)
	for _, theirs := range other.Scenarios {
		if own := h.Scenario(theirs.Name); own != nil && own.Inputs == theirs.Inputs && h.Method == other.Method {
			for release, trial := range theirs.Trials {
				own.add(release, trial)
			}
		}
	}
}

// ForgetErrors makes the releases that gave no valid run count as not tried.
func (h *History) ForgetErrors() {
	for _, s := range h.Scenarios {
		maps.DeleteFunc(s.Trials, func(_ string, trial *Trial) bool { return !trial.usable() })
	}
}

// Narrow keeps shard i of n, from 1. Neighbouring shards share a release, so each can confirm its own changes.
func (h *History) Narrow(i, n int) {
	last := len(h.Releases) - 1
	h.Shard, h.Range = fmt.Sprintf("%d/%d", i, n), []string{h.Releases[0], h.Releases[last]}
	h.Releases = h.Releases[(i-1)*last/n : i*last/n+1]
}

// Append takes in the next shard. Its error says what the two shards are, if they do not belong together.
func (h *History) Append(next *History) error {
	sameScenario := func(a, b *Scenario) bool { return a.Inputs == b.Inputs }
	switch end := h.Releases[len(h.Releases)-1]; {
	case next.Agent != h.Agent || next.App != h.App || next.Method != h.Method || !slices.EqualFunc(next.Scenarios, h.Scenarios, sameScenario):
		return errors.New("are histories of different studies, agents or scenarios")
	case h.Range != nil && next.Range != nil && !slices.Equal(h.Range, next.Range):
		return fmt.Errorf("are shards of different ranges, %s and %s", strings.Join(h.Range, " to "), strings.Join(next.Range, " to "))
	case end != next.Releases[0]:
		return fmt.Errorf("are shards of different ranges: one ends at %s, and the next starts at %s", end, next.Releases[0])
	}
	h.Absorb(next)
	return nil
}
