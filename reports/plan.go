package reports

import (
	"fmt"
	"slices"

	"github.com/dyetrace/dyetrace/engine/result"
)

// Plan lists a study's runs and counts them.
func (s Screen) Plan(plan *result.Plan) {
	widest := 0
	counts := map[result.Mode]int{}
	skipped := 0
	for _, run := range plan.Runs {
		widest, counts[run.Mode] = max(widest, len(run.ID)), counts[run.Mode]+1
		if run.Skipped {
			skipped++
		}
	}
	for _, run := range plan.Runs {
		s.line(fmt.Sprintf("%-*s  %-8s  %s %s", widest, run.ID, run.Mode, Clean(run.App), run.Version))
	}
	total := fmt.Sprintf("%s: %s scripted, %s live", Count(len(plan.Runs), "run"), thousands(counts[result.Scripted]), thousands(counts[result.Live]))
	if skipped > 0 {
		total += " (skipped without --live)"
	}
	s.line(total + "; " + Count(plan.Expectations, "expectation") + ".")
	for _, problem := range plan.Hopeless {
		s.paragraph(yellow, "note  ", problem)
	}
}

var deliveryWords = map[result.Delivery]string{
	result.DeliveredAtStart: "at the start", result.DeliveredOnSearch: "after a search", result.Undelivered: "undelivered",
	result.Untriable: "cannot be tried",
}

// Estimate says what live runs will cost. prices are by provider, and may lack some.
func (s Screen) Estimate(estimate result.Estimate, prices map[string]result.Price) {
	var rows, sums [][]string
	var providers []string
	for _, r := range estimate {
		if r.Cause == "" {
			rows = append(rows, []string{r.Scenario, r.Agent, deliveryWords[r.Delivery], thousands(r.Runs), thousands(r.Requests), thousands(r.Usage.Input + r.Usage.Output)})
			providers = append(providers, r.Provider)
		}
	}
	for _, provider := range slices.Compact(slices.Sorted(slices.Values(providers))) {
		var runs, requests, input, output int
		for _, r := range estimate {
			if r.Provider == provider && r.Cause == "" {
				runs, requests, input, output = runs+r.Runs, requests+r.Runs*r.Requests, input+r.Runs*r.Usage.Input, output+r.Runs*r.Usage.Output
			}
		}
		cost := "no --price"
		if price, has := prices[provider]; has {
			cost = fmt.Sprintf("%.2f", (float64(input)*price.Input+float64(output)*price.Output)/1e6)
		}
		sums = append(sums, []string{provider, thousands(runs), thousands(requests), thousands(input), thousands(output), cost})
	}
	if rows != nil {
		s.line("")
		s.Table([]string{"scenario", "agent", "hint", "runs", "requests each", "tokens each"}, rows)
		s.line("")
		s.Table([]string{"provider", "runs", "requests", "input tokens", "output tokens", "cost"}, sums)
		s.line("")
		s.paragraph(plainStyle, "", fmt.Sprintf("The estimate is %s tokens, so a run with --live stops at about %s unless --max-tokens sets another cap.",
			thousands(estimate.Tokens()), thousands(result.CapMultiple*estimate.Tokens())))
		s.paragraph(faint, "", "It is for all repeats, each going as its script does, with o200k counts and a guess at the replies. Early stops and a provider's cache lower it.")
	}
	if slices.ContainsFunc(estimate, func(r result.Rehearsal) bool { return r.Delivery.CannotCome() && r.Runs == 0 }) {
		s.paragraph(faint, "", "A hint that is undelivered or cannot be tried never reached the scripted model, so its runs are not made unless you pass --undelivered.")
	}
	for _, r := range estimate {
		if r.Cause != "" {
			s.paragraph(yellow, "error ", fmt.Sprintf("%s on %s has no estimate: %s", r.Scenario, r.Agent, r.Cause))
		}
	}
}
