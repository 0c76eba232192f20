package check

import (
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/study/want"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// cutShort says why a want cannot be judged on a run that ended at a call which the recording lacks, or is "".
// What came before that is settled: the first call, and the arrival of a marker that had been seen.
func cutShort(w *want.Want, run *result.Run) string {
	if run.Live == nil || run.Live.Unrecorded == "" {
		return ""
	}
	reachesOnly := func(value any, path []string, settled ...string) bool {
		for name := range jsondoc.Of(value).Parse().Map() {
			if !slices.Contains(settled, name) && w.Reaches(append(path, name)...) {
				return false
			}
		}
		return true
	}
	isSettled := reachesOnly(run.Observed, nil, "firstCall", "markers")
	for name, seen := range run.Observed.Markers {
		if w.Reaches("markers", name) {
			isSettled = isSettled && seenBy(seen, run.Live.UnrecordedIn) && reachesOnly(seen, []string{"markers", name}, "seen", "request", "after", "place", "path", "late")
		}
	}
	if isSettled {
		return ""
	}
	return "the run ended at the call " + run.Live.Unrecorded + ", which the recording cannot answer"
}

func seenBy(seen result.MarkerSeen, request int) bool {
	return seen.Request != nil && *seen.Request <= request
}

// sortMisses goes by what the model had seen when it chose: at its first call if the want is about that, and else at the end.
func sortMisses(w *want.Want, missed []*result.Run, hint string, delivery result.Delivery) *result.Misses {
	misses := &result.Misses{}
	for _, run := range missed {
		chosenIn := run.Observed.Turns
		if w.Reaches("firstCall") && run.Live.FirstCallIn > 0 {
			chosenIn = run.Live.FirstCallIn
		}
		switch {
		case seenBy(run.Observed.Markers[hint], chosenIn):
			misses.Unchosen++
		case delivery == result.DeliveredOnSearch:
			misses.Unsearched++
		case delivery == "" || delivery == result.Untriable:
			misses.Untold++
		default:
			misses.Undelivered++
		}
	}
	return misses
}

// byModel splits a rate by the models that answered.
func byModel(held, missed []*result.Run) (rates []result.ModelRate) {
	for i, run := range slices.Concat(held, missed) {
		if run.Live == nil {
			continue
		}
		model := strings.Join(run.Live.Models, " and ")
		at := slices.IndexFunc(rates, func(rate result.ModelRate) bool { return rate.Model == model })
		if at < 0 {
			at, rates = len(rates), append(rates, result.ModelRate{Model: model})
		}
		hits := rates[at].Held
		if i < len(held) {
			hits++
		}
		rates[at].Rate = rateOf(hits, rates[at].Valid+1)
	}
	slices.SortFunc(rates, func(a, b result.ModelRate) int { return strings.Compare(a.Model, b.Model) })
	return rates
}

// routed reports whether the runs were not all answered by the same models.
func routed(runs []*result.Run) bool { return len(byModel(nil, runs)) > 1 }
