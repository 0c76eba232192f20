package check

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/dyetrace/dyetrace/engine/internal/observe/stats"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/study/want"
	"github.com/dyetrace/dyetrace/engine/result"
)

// negligibleLead is for comparisons: one fails if the scenario's rate is surely less than this much above its rival's.
const negligibleLead = 0.2

// compare judges whether the want holds more often than in a rival scenario.
func compare(v *result.Expectation, w *want.Want, e *study.Expectation, own, runs []*result.Run) {
	rival, other := e.Beats.Name, tally(w, e, runs)
	v.Verdict, v.Mismatches = result.Inconclusive, nil
	if other.Valid == 0 {
		v.Reason = fmt.Sprintf("scenario %q has no valid run", rival)
		if len(runs) > 0 && !slices.ContainsFunc(runs, isDue) {
			v.Verdict = result.Skipped
		}
		return
	}
	p, ahead, isOver := stats.Fisher(v.Held, v.Valid, other.Held, other.Valid), v.Held*other.Valid > other.Held*v.Valid, true
	if e.Sequential {
		p, ahead, isOver = sequence(w, e, [2][]*result.Run{own, runs})
	}
	v.Comparison = &result.Comparison{Scenario: rival, Rate: other.Rate, P: round(p), Sequential: e.Sequential}
	if routed(slices.Concat(own, runs)) {
		v.Comparison.Models = byModel(other.held, other.missed)
	}
	switch _, lead := stats.Lead(v.Held, v.Valid, other.Held, other.Valid); {
	case p <= result.Significance && ahead:
		v.Verdict = result.Pass
	case p <= result.Significance:
		v.Verdict, v.Reason = result.Fail, fmt.Sprintf("scenario %q does better", rival)
	case lead < negligibleLead && isOver:
		v.Verdict, v.Reason = result.Fail, fmt.Sprintf("any lead over scenario %q is under %.0f points", rival, math.Ceil(100*max(lead, 0.001)))
	default:
		v.Reason = "too few runs to tell the scenarios apart"
	}
}

// sequence tests the pairs of runs in the order of their repeats, until that decides. It ends at a run that has not been made,
// so that the quicker runs do not decide alone. isOver says that it came to the last repeat.
func sequence(w *want.Want, e *study.Expectation, sides [2][]*result.Run) (p float64, ahead, isOver bool) {
	var s stats.Sequence
	for repeat := range min(len(sides[0]), len(sides[1])) {
		var outcomes [2]bool
		isValid := true
		for side, runs := range sides {
			run := runs[repeat]
			if run.Repeat != repeat+1 || run.Failure == result.NotRun || !isDue(run) {
				return sharedP(&s, e), s.Ahead(), false
			}
			one := tally(w, e, []*result.Run{run})
			outcomes[side], isValid = one.Held == 1, isValid && one.Valid == 1
		}
		if isValid {
			s.Add(outcomes)
		}
		if sharedP(&s, e) <= result.Significance {
			break
		}
	}
	return sharedP(&s, e), s.Ahead(), true
}

// sharedP allows for the other sequential comparisons with the same rival.
func sharedP(s *stats.Sequence, e *study.Expectation) float64 {
	return min(1, s.P()*float64(e.Beats.Challengers))
}

// Stopper says which runs no verdict needs any more. It is not safe for concurrent use.
type Stopper struct {
	Study *study.Study
	// Runs has the selected runs of each scenario and agent in order, under a job with no repeat.
	Runs map[study.Job][]*result.Run
	// IsDropped reports whether those will not be made.
	IsDropped func(study.Job) bool
	wants     map[*study.Expectation]*want.Want
}

// Decided reports whether a scenario's runs on an agent serve only sequential comparisons, all of which are decided or dropped.
func (s *Stopper) Decided(scenario *study.Scenario, agent *study.Agent) (isDecided bool) {
	if s.wants == nil {
		s.wants = map[*study.Expectation]*want.Want{}
	}
	for _, owner := range s.Study.Scenarios {
		for _, e := range owner.Expectations {
			own, rival := study.Job{Scenario: owner, Agent: agent}, study.Job{Scenario: e.Beats, Agent: agent}
			if owner != scenario && e.Beats != scenario || !slices.Contains(e.Agents, agent) || s.Runs[own] == nil {
				continue
			}
			if !e.Sequential {
				return false
			}
			if s.wants[e] == nil {
				s.wants[e] = want.New(e.Want)
			}
			if p, _, _ := sequence(s.wants[e], e, [2][]*result.Run{s.Runs[own], s.Runs[rival]}); p > result.Significance && !s.IsDropped(own) {
				return false
			}
			isDecided = true
		}
	}
	return isDecided
}

// TooFewRepeats says why no outcome of an expectation's live runs could make it pass, or is "".
func TooFewRepeats(scenario *study.Scenario, e *study.Expectation) string {
	const most, shares = 400, 20
	canPass := func(own, rivals int) bool {
		if e.Beats == nil {
			for step := range shares + 1 {
				v := result.Expectation{Rate: rateOf(own*step/shares, own)}
				if bound(&v, e, result.Live); v.Verdict == result.Pass {
					return true
				}
			}
			return false
		}
		if !e.Sequential {
			return stats.Fisher(own, own, 0, rivals) <= result.Significance
		}
		var s stats.Sequence
		for range min(own, rivals) {
			s.Add([2]bool{true, false})
		}
		return sharedP(&s, e) <= result.Significance
	}
	rivals := 0
	if e.Beats != nil {
		rivals = e.Beats.Repeats
	}
	if e.Beats == nil && (!e.Rate.Exists() || e.Rate.IsConcrete()) || canPass(scenario.Repeats, rivals) {
		return ""
	}
	problem := fmt.Sprintf("%s:%d: the repeats are too few for %q ever to pass in scenario %q", e.File, e.Line, e.Name, scenario.Name)
	if needed := sort.Search(most, func(n int) bool { return n > 0 && canPass(n, n) }); needed < most {
		problem += fmt.Sprintf("; even the clearest outcome takes %d", needed)
	}
	return problem
}
