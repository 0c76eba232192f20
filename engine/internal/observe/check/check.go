// Package check judges a study's expectations against its runs.
package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/observe/stats"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/study/want"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Judge gives a verdict on each expectation, for each of its agents that has runs.
func Judge(s *study.Study, results *result.Results) []result.Expectation {
	cells := map[[2]string][]*result.Run{}
	for _, cell := range results.Cells() {
		cells[[2]string{cell.Scenario, cell.Agent}] = cell.Runs
	}
	verdicts := []result.Expectation{}
	for _, scenario := range s.Scenarios {
		for _, e := range scenario.Expectations {
			var w *want.Want
			for _, agent := range e.Agents {
				runs := cells[[2]string{scenario.Name, agent.Name}]
				if len(runs) == 0 {
					continue
				}
				if w == nil {
					w = want.New(e.Want)
				}
				counted := tally(w, e, runs)
				v, rivals := counted.Expectation, []*result.Run(nil)
				if e.Beats != nil {
					v.Beats, rivals = e.Beats.Name, cells[[2]string{e.Beats.Name, agent.Name}]
				}
				if routed(slices.Concat(runs, rivals)) {
					v.Models = byModel(counted.held, counted.missed)
				}
				if scenario.Hint != "" && v.Valid > 0 && runs[0].Mode == result.Live {
					v.Misses = sortMisses(w, counted.missed, scenario.Hint, results.Deliveries[scenario.Name][agent.Name])
				}
				v.Scenario, v.Name, v.Agent, v.File, v.Line = scenario.Name, e.Name, agent.Name, e.File, e.Line
				switch {
				case !slices.ContainsFunc(runs, isDue):
					v.Verdict, v.Reason = result.Skipped, runs[0].Cause
				case v.Valid == 0:
					v.Verdict = result.Inconclusive
				case e.Beats != nil:
					compare(&v, w, e, runs, rivals)
				case e.Rate.Exists():
					bound(&v, e, runs[0].Mode)
				default:
					all(&v)
				}
				if v.Verdict == result.Pass {
					v.Run, v.Mismatches, v.Reason = "", nil, untried(w, runs)
				}
				verdicts = append(verdicts, v)
			}
		}
	}
	return verdicts
}

func isDue(run *result.Run) bool { return run.Status != result.NotLive }

// untried says which of the absences that a want looks at were never put to the test, or "".
// It leaves out a text that the app chose not to ask for, one that a gateway held back, and one whose fate the want states.
func untried(w *want.Want, runs []*result.Run) string {
	var names []string
	note := func(kind, name string, reason result.UnsentReason) {
		isStated := func(field string) bool { return w.Names(kind, name, field) }
		if reason != "" && reason != result.NeverAsked && reason != result.HeldBack && w.Reaches(kind, name) && !slices.ContainsFunc([]string{"untried", "fate", "unsent"}, isStated) {
			names = append(names, name)
		}
	}
	for _, run := range (result.Cell{Runs: runs}).Valid() {
		for name, seen := range run.Observed.Markers {
			note("markers", name, seen.Unsent)
		}
		for path, seen := range run.Observed.Texts {
			note("texts", path, seen.Unsent)
		}
		for path, seen := range run.Observed.Media {
			note("media", path, seen.Unsent)
		}
	}
	if len(names) == 0 {
		return ""
	}
	slices.Sort(names)
	return "not tried: the app was never given " + strings.Join(slices.Compact(names), ", ")
}

// counted is a verdict in the making, with the runs that hold and those that miss.
type counted struct {
	result.Expectation
	held, missed []*result.Run
}

// tally counts the runs that hold, and notes the first that does not.
func tally(w *want.Want, e *study.Expectation, runs []*result.Run) (v counted) {
	view := viewFor(w)
	for _, run := range runs {
		var mismatches []result.Mismatch
		if run.Status == result.OK {
			mismatches = w.Check(view(run.Observed))
		}
		switch cause := unjudged(w, e, run, mismatches); {
		case run.Status == result.NotLive:
		case cause != "":
			v.Errors, v.Reason = v.Errors+1, cmp.Or(v.Reason, cause)
			if run.Failure != result.NotRun {
				v.Run = cmp.Or(v.Run, run.ID)
			}
		case len(mismatches) == 0:
			v.held = append(v.held, run)
		default:
			if v.missed = append(v.missed, run); v.Mismatches == nil {
				v.Run, v.Mismatches = run.ID, mismatches
			}
		}
	}
	v.Rate = rateOf(len(v.held), len(v.held)+len(v.missed))
	return v
}

func rateOf(held, valid int) result.Rate {
	low, high := stats.Wilson(held, valid)
	return result.Rate{Held: held, Valid: valid, Interval: [2]float64{round(low), round(high)}}
}

// unjudged says why a run can neither hold nor miss an expectation, or is "".
func unjudged(w *want.Want, e *study.Expectation, run *result.Run, mismatches []result.Mismatch) string {
	switch {
	case run.Status != result.OK:
		return run.Cause
	case run.Observed.Crash != nil && !e.NamesCrash:
		return fmt.Sprintf("the app crashed at step %q, and this want does not name crash", run.Observed.Crash.Step)
	case run.Observed.Rejected == nil && len(mismatches) == 1 && mismatches[0].Path == "rejected":
		return "the requests were not checked, since their provider's limits are not known"
	}
	return cutShort(w, run)
}

// round keeps four significant digits, so that results are the same on every processor.
func round(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 4, 64), 64)
	return rounded
}

// all is the default: every run must hold. A run with an error might have missed, so it makes the verdict inconclusive.
func all(v *result.Expectation) {
	switch {
	case v.Held < v.Valid:
		v.Verdict, v.Reason = result.Fail, ""
	case v.Errors > 0:
		v.Verdict = result.Inconclusive
	default:
		v.Verdict = result.Pass
	}
}

// bound judges a rate. The share of scripted runs is taken as it is. Live runs are a sample, so their whole interval must fit.
func bound(v *result.Expectation, e *study.Expectation, mode result.Mode) {
	const steps = 100
	share := float64(v.Held) / float64(v.Valid)
	v.Verdict, v.Bound = result.Fail, want.Show(e.Rate)
	v.Reason = fmt.Sprintf("the rate is %.2f, and must be %s", share, v.Bound)
	if minimum, err := e.Rate.Float64(); err == nil {
		v.Reason += " or more"
		if share >= minimum-1e-12 {
			v.Verdict = result.Pass
		}
		return
	}
	low, high := share, share
	if mode == result.Live {
		low, high = stats.Wilson(v.Held, v.Valid)
	}
	switch allowed := want.Allowed(e.Rate, low, high, steps); {
	case allowed > steps:
		v.Verdict = result.Pass
	case allowed > 0 || want.Allows(e.Rate, share):
		v.Verdict, v.Reason = result.Inconclusive, fmt.Sprintf("too few runs to tell whether the rate is %s", v.Bound)
	}
}
