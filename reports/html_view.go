package reports

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dyetrace/dyetrace/engine/result"
)

// pageView is a Page as the templates need it.
type pageView struct {
	Title, Question string
	Overall         result.Verdict
	Summary         string
	Audit           *auditView
	// Open are the verdicts that need a reader, and Settled those that passed or were skipped.
	Open, Settled []verdictView
	Errors        []linkedText
	Scenarios     []scenarioView
	Rates         []rateChart
	Method        methodView
	Panels        *panels
}

// linkedText is a text, and the ID of the panel behind it or "".
type linkedText struct{ Text, Panel string }

type verdictView struct {
	verdictGroup
	Details []detail
	Panel   string
}

type scenarioView struct {
	ID, Name, Prompt string
	Steps            []string
	Table            tableView
	Replies          []reply
	// Legend says that the table has cells about markers.
	Legend    bool
	Texts     []textFigure
	MoreTexts int
	Timelines []*runPanel
}

func newPageView(page *result.Page) *pageView {
	results := page.Results
	v := &pageView{
		Title: cmp.Or(results.Title, "Results"), Question: results.Question, Overall: results.Overall(), Summary: summary(results),
		Method: newMethodView(page), Panels: newPanels(page.Evidence),
	}
	for _, f := range failures(results) {
		// An app that could reach no server has a loss, not an error.
		if page.Audit != nil && !slices.ContainsFunc(page.Audit.Untold(), func(agent result.AuditAgent) bool { return slices.Contains(f.IDs, agent.Run) }) {
			continue
		}
		v.Errors = append(v.Errors, linkedText{f.String(), v.Panels.forRun(f.IDs[0])})
	}
	if page.Audit != nil {
		v.Audit = newAuditView(page.Audit, v.Panels)
		v.Title, v.Question = auditTitle(page.Audit), auditQuestion(page.Audit)
		v.Overall, v.Summary = page.Audit.Overall(), auditSummary(page.Audit)
		return v
	}
	v.addVerdicts(results)
	for i, m := range matrices(results) {
		scenario := scenarioView{ID: fmt.Sprint("scenario-", i+1), Name: m.Name, Prompt: m.Prompt, Steps: m.Steps, Legend: len(m.Markers) > 0}
		scenario.Table, scenario.Replies = matrixTable(m, v.Panels), m.replies()
		scenario.Texts, scenario.MoreTexts = first(scenarioTexts(m, v.Panels), mostTexts)
		for _, column := range m.Columns {
			if run := v.Panels.runs[column.Representative().ID]; run != nil {
				scenario.Timelines = append(scenario.Timelines, run)
			}
		}
		v.Scenarios = append(v.Scenarios, scenario)
	}
	v.Rates = rateCharts(results)
	return v
}

func (v *pageView) addVerdicts(results *result.Results) {
	for _, group := range worstFirst(groups(results)) {
		verdict := verdictView{verdictGroup: group, Details: details(group.Expectation, ""), Panel: v.Panels.forRun(group.Run)}
		if len(group.Mismatches) > 0 {
			verdict.Panel = v.Panels.forMarker(group.Run, group.Mismatches[0].Marker)
		}
		if isSettled(group.Verdict) {
			v.Settled = append(v.Settled, verdict)
		} else {
			v.Open = append(v.Open, verdict)
		}
	}
}
