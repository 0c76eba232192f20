package reports

import (
	"github.com/dyetrace/dyetrace/engine/result"
)

// rateChart is one expectation's rates, by agent.
type rateChart struct {
	Scenario, Name, Bound string
	Rows                  []rateRow
}

type rateRow struct {
	Agent   string
	Verdict result.Verdict
	// Arms are the expectation's own rate and, in a comparison, the other scenario's.
	Arms []rateArm
	Test string
}

type rateArm struct{ Scenario, Phrase, Low, Point, High string }

func newRateArm(scenario string, rate result.Rate) rateArm {
	return rateArm{scenario, ratePhrase(rate), percent(rate.Interval[0], 1), percent(float64(rate.Held), float64(rate.Valid)), percent(rate.Interval[1], 1)}
}

// rateCharts are for the expectations that rest on repeats, a bound or a comparison.
func rateCharts(results *result.Results) (charts []rateChart) {
	index := map[[2]string]int{}
	for _, e := range results.Expectations {
		if e.Valid == 0 || e.Valid == 1 && e.Bound == "" && e.Comparison == nil || isArm(results, e) {
			continue
		}
		key := [2]string{e.Scenario, e.Name}
		if _, known := index[key]; !known {
			index[key], charts = len(charts), append(charts, rateChart{Scenario: e.Scenario, Name: e.Name, Bound: e.Bound})
		}
		row := rateRow{Agent: e.Agent, Verdict: e.Verdict, Arms: []rateArm{newRateArm(e.Scenario, e.Rate)}}
		if c := e.Comparison; c != nil && c.Valid > 0 {
			row.Arms, row.Test = append(row.Arms, newRateArm(c.Scenario, c.Rate)), testPhrase(c)
		}
		for _, m := range e.Models {
			arm := newRateArm(e.Scenario, m.Rate)
			arm.Phrase = "with " + m.Model + ", " + arm.Phrase
			row.Arms = append(row.Arms, arm)
		}
		charts[index[key]].Rows = append(charts[index[key]].Rows, row)
	}
	return charts
}
