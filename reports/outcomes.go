package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/dyetrace/dyetrace/engine/result"
)

// outcomeLine says how one tool fares in the apps where it fares alike.
type outcomeLine struct {
	Working  result.Working
	Sentence string
}

var workingPhrases = map[result.Working]string{
	result.ToolIsBroken: "is broken", result.WorksWithLess: "works with less", result.ToolIsUntold: "cannot be judged",
	result.ToolIsWithheld: "is withheld", result.ToolWorks: "works",
}

func byWorking(a, b result.ToolOutcome) int {
	return cmp.Compare(slices.Index(result.Workings(), a.Working), slices.Index(result.Workings(), b.Working))
}

// outcomesByTool has each tool's outcomes, the worst first. The tools with the worst come first too.
func outcomesByTool(audit *result.Audit) [][]result.ToolOutcome {
	tools := groupBy(audit.Outcomes, func(o result.ToolOutcome) string { return o.Tool })
	for _, outcomes := range tools {
		slices.SortStableFunc(outcomes, byWorking)
	}
	slices.SortStableFunc(tools, func(a, b []result.ToolOutcome) int { return byWorking(a[0], b[0]) })
	return tools
}

// outcomeLines has a line for each tool and app. Apps that agree share one, and so do the tools past the fortieth that fare alike.
func outcomeLines(audit *result.Audit) (lines []outcomeLine) {
	const mostAlike = 40
	faring := func(outcomes []result.ToolOutcome) (key string) {
		for _, o := range outcomes {
			key += fmt.Sprintln(o.App, o.Version, o.Working, o.Why)
		}
		return key
	}
	for _, alike := range groupBy(outcomesByTool(audit), faring) {
		listed, more := first(alike, mostAlike)
		for _, outcomes := range listed {
			lines = append(lines, linesOf(audit, outcomes)...)
		}
		if more > 0 {
			lines = append(lines, outcomeLine{alike[0][0].Working, "The same goes for " + Count(more, "more tool") + ", which audit.json lists."})
		}
	}
	return lines
}

func linesOf(audit *result.Audit, outcomes []result.ToolOutcome) (lines []outcomeLine) {
	groups := groupBy(outcomes, func(o result.ToolOutcome) string { return string(o.Working) + o.Why })
	for i, same := range groups {
		var apps []string
		var costs []int
		for _, o := range same {
			if apps = append(apps, audit.Label(o.App, o.Version)); o.Tokens > 0 {
				costs = append(costs, o.Tokens)
			}
		}
		where := strings.Join(apps, ", ")
		if isRest := i == len(groups)-1 && len(outcomes) == len(audit.Agents); isRest && i == 0 && len(apps) > 1 {
			where = "every app"
		} else if isRest && len(apps) > 3 {
			where = fmt.Sprintf("the other %d apps", len(apps))
		}
		sentence := same[0].Tool + " " + workingPhrases[same[0].Working] + " in " + where
		if len(costs) > 0 {
			sentence += " (~" + strings.Join(slices.Compact([]string{thousands(slices.Min(costs)), thousands(slices.Max(costs))}), " to ") + " tokens)"
		}
		lines = append(lines, outcomeLine{same[0].Working, strings.TrimSuffix(sentence+": "+same[0].Why, ": ")})
	}
	return lines
}

// outcomeSummary counts the tools by how they fare in the app that is worst for each. It is "" if the audit has no outcomes.
func outcomeSummary(audit *result.Audit) string {
	tools := outcomesByTool(audit)
	if len(tools) == 0 {
		return ""
	}
	var phrases []string
	for _, same := range groupBy(tools, func(outcomes []result.ToolOutcome) result.Working { return outcomes[0].Working }) {
		working := same[0][0].Working
		phrase := workingPhrases[working]
		if len(same) > 1 {
			phrase = strings.NewReplacer("is ", "are ", "works", "work").Replace(phrase)
		}
		if len(audit.Agents) > 1 {
			phrase += map[bool]string{true: " in every app", false: " in some app"}[working == result.ToolWorks]
		}
		phrases = append(phrases, thousands(len(same))+" "+phrase)
	}
	summary := "Of " + Count(len(tools), "tool") + ", " + english.WordSeries(phrases, "and") + "."
	if at := slices.IndexFunc(audit.Agents, func(agent result.AuditAgent) bool { return agent.Through != nil }); at >= 0 {
		summary += " That and the tables are of a direct connection. What more is lost through " + audit.Agents[at].Through.Gateways + " is among the losses."
	}
	return summary
}

// untriedNote says of which tools no result was tried. It is "" if all were called.
func untriedNote(audit *result.Audit) string {
	tools := outcomesByTool(audit)
	untried := len(slices.DeleteFunc(slices.Clone(tools), func(outcomes []result.ToolOutcome) bool {
		return slices.ContainsFunc(outcomes, func(o result.ToolOutcome) bool { return o.Called })
	}))
	switch {
	case untried == 0:
		return ""
	case audit.WithheldCalls > 0:
		return "The results that were tried are not published, so this is about the tools' definitions alone."
	case untried == len(tools):
		return "No result was tried, so this is about the tools' definitions alone. To try one, pass --call."
	}
	return fmt.Sprintf("No result was tried for %s of the %s. To try one, pass --call.", thousands(untried), Count(len(tools), "tool"))
}
