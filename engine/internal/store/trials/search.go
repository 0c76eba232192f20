package trials

import (
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/store/findings"
)

// Stride is how far apart two releases that were run may be, where they agree.
const Stride = 16

// blindStride takes the place of Stride between two releases that both failed to run, since those between them may still work.
const blindStride = 4

// confirmations is how many runs each side of a change needs.
const confirmations = 3

// Next names a release to run, and the scenarios that need it. There are none once the history is complete.
func (h *History) Next(stride int) (release string, scenarios []string) {
	earliest := len(h.Releases)
	for _, s := range h.Scenarios {
		at, wanted := s.line(h.Releases).next(stride)
		if wanted && at < earliest {
			earliest, release, scenarios = at, h.Releases[at], nil
		}
		if wanted && at == earliest {
			scenarios = append(scenarios, s.Name)
		}
	}
	return release, scenarios
}

// line has a scenario's trial for each release, and nil for one that was not tried.
type line []*Trial

func (s *Scenario) line(releases []string) line {
	trials := make(line, len(releases))
	for i, release := range releases {
		trials[i] = s.Trials[release]
	}
	return trials
}

// next is the release to run, working from the oldest to the newest.
func (l line) next(stride int) (at int, wanted bool) {
	last := len(l) - 1
	for _, end := range []int{0, last} {
		if l[end] == nil {
			return end, true
		}
	}
	for from := 0; from < last; {
		to := from + 1 + slices.IndexFunc(l[from+1:], func(t *Trial) bool { return t != nil })
		if to-from > stride || to-from > blindStride && !l[from].usable() && !l[to].usable() || to-from > 1 && l.hidesEdge(from, to) {
			return (from + to) / 2, true
		}
		if before := l.usableFrom(from, -1); l[to].usable() && l.changes(before, to) {
			for _, side := range []int{before, to} {
				if l[side].Valid < confirmations && l[side].Errors < confirmations {
					return side, true
				}
			}
		}
		from = to
	}
	return 0, false
}

// hidesEdge reports whether the untried releases between two tried ones could hold a change,
// or the point at which releases start or stop running.
func (l line) hidesEdge(from, to int) bool {
	return l[from].usable() != l[to].usable() || l.changes(l.usableFrom(from, -1), l.usableFrom(to, +1))
}

// usableFrom is the nearest release with a valid run in a direction, or -1.
func (l line) usableFrom(at, step int) int {
	for ; at >= 0 && at < len(l); at += step {
		if l[at].usable() {
			return at
		}
	}
	return -1
}

// changes reports whether two releases, if both exist, have a finding on which none of their runs agree.
func (l line) changes(before, after int) bool {
	return before >= 0 && after >= 0 && findings.Disagree(l[before].Findings, l[after].Findings)
}
