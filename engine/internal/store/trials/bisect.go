package trials

import (
	"maps"
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/store/findings"
)

// A bisection asks less than a history: only where the verdicts first differ from those of the oldest release.

// NextToBisect names the release to run on the way to the first change of verdicts. It is "" once that is found.
func (h *History) NextToBisect() string {
	for _, end := range []string{h.Releases[0], h.Releases[len(h.Releases)-1]} {
		if !h.tried(end) {
			return end
		}
	}
	// Broken releases tend to be neighbours, so the middle of the longest untried stretch is the best next try.
	start, after := h.FirstChange()
	next, longest := "", 0
	for i := start + 1; i <= after; i++ {
		if !h.tried(h.Releases[i]) {
			continue
		}
		if untried := i - start - 1; untried > longest {
			next, longest = h.Releases[(start+i)/2], untried
		}
		start = i
	}
	return next
}

// FirstChange gives the places of two usable releases: the first whose verdicts differ
// from the oldest one's, and the last before it. after is -1 if there is no such release.
func (h *History) FirstChange() (before, after int) {
	for i, release := range h.Releases {
		if slices.ContainsFunc(h.Scenarios, func(s *Scenario) bool { return !s.Trials[release].usable() }) {
			continue
		}
		if !h.SameVerdicts(h.Releases[0], release) {
			return before, i
		}
		before = i
	}
	return before, -1
}

// SameVerdicts compares two usable releases.
func (h *History) SameVerdicts(a, b string) bool {
	return !slices.ContainsFunc(h.Scenarios, func(s *Scenario) bool {
		return !maps.Equal(findings.VerdictsIn(s.Trials[a].Findings), findings.VerdictsIn(s.Trials[b].Findings))
	})
}

func (h *History) tried(release string) bool { return h.Scenarios[0].Trials[release] != nil }
