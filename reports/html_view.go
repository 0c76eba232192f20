package reports

import (
	"cmp"
	"slices"

	"github.com/dyetrace/dyetrace/engine/result"
)

// pageView is a Page as the templates need it.
type pageView struct {
	frame
	Answers []answerView
	Overall result.Verdict
	Summary string
	Audit   *auditView
	// Open are the verdicts that need a reader, and Settled those that passed or were skipped.
	Open, Settled []verdictView
	Errors        []linkedText
	Scenarios     []scenarioView
	Rates         []rateChart
	Contests      []contestView
	Advice        string
	Method        methodView
	Panels        *panels
}

// linkedText is a text, and the ID of the panel behind it or "".
type linkedText struct{ Text, Panel string }

// link is a text, and the address that it leads to or "".
type link struct{ Text, URL string }

type verdictView struct {
	verdictGroup
	Details []detail
	Panel   string
	// Clients are its agents, each with its run.
	Clients []linkedText
}

type scenarioView struct {
	result.Scenario
	ID string
	// Table is about the model, and Shown about the person.
	Table, Shown tableView
	Replies      []reply
	// Legend says that the table has cells about markers.
	Legend    bool
	Texts     []textFigure
	MoreTexts int
	Timelines []*runPanel
}

// AllInTerminal says that every agent has a column about the person, so that this table comes first.
func (s scenarioView) AllInTerminal() bool {
	return len(s.Shown.Rows) > 0 && len(s.Shown.Columns) == len(s.Table.Columns)
}

// newPageView takes the path from the page to its site's files.
func newPageView(page *result.Page, base string) *pageView {
	results := page.Results
	v := &pageView{
		frame:   frame{Title: cmp.Or(results.Title, "Results"), Question: results.Question, Generator: page.Generator},
		Overall: results.Overall(), Summary: summary(results), Method: newMethodView(page, base), Panels: newPanels(page, base),
	}
	for _, f := range failures(results) {
		// An app that could reach no server has a loss, not an error.
		if page.Audit != nil && !slices.ContainsFunc(page.Audit.Untold(), func(agent result.AuditAgent) bool { return slices.Contains(f.IDs, agent.Run) }) {
			continue
		}
		v.Errors = append(v.Errors, linkedText{f.String(), v.Panels.forRun(f.IDs[0])})
	}
	if page.Audit != nil {
		titled := *page.Audit
		titled.Titles = page.Titles
		v.Audit = newAuditView(&titled, v.Panels)
		v.Title, v.Question = auditTitle(page.Audit), auditQuestion(page.Audit)
		v.Overall, v.Summary = page.Audit.Overall(), auditSummary(page.Audit)
		return v
	}
	v.addVerdicts(results)
	v.addScenarios(results)
	for _, t := range results.Tallies() {
		v.Answers = append(v.Answers, newAnswerView(t, func(reading result.Reading) string { return v.Panels.forAnswer(reading.Run, t.Ask) }))
	}
	v.Rates, v.Contests, v.Advice = rateCharts(results), contestViews(results), overallAdvice(results)
	return v
}

func (v *pageView) addScenarios(results *result.Results) {
	all := matrices(results)
	v.Scenarios = make([]scenarioView, len(all))
	for i, m := range all {
		scenario := &v.Scenarios[i]
		*scenario = scenarioView{Scenario: m.Scenario, ID: elementID("scenario", m.Name), Legend: len(m.Markers) > 0}
		scenario.Table, scenario.Shown, scenario.Replies = matrixTable(m, v.Panels, false), matrixTable(m, v.Panels, true), m.replies()
		for _, r := range scenario.Replies {
			for i, agent := range r.Agents {
				r.Agents[i] = cmp.Or(v.Panels.names[agent].Short, agent)
			}
		}
		scenario.Texts, scenario.MoreTexts = first(scenarioTexts(m, v.Panels), mostTexts)
		for _, column := range m.Columns {
			if run := v.Panels.runs[column.Representative().ID]; run != nil {
				scenario.Timelines = append(scenario.Timelines, run)
			}
		}
	}
}

func (v *pageView) addVerdicts(results *result.Results) {
	runs := map[[2]string]string{}
	for _, cell := range results.Cells() {
		runs[[2]string{cell.Scenario, cell.Agent}] = cell.Representative().ID
	}
	for _, group := range worstFirst(groups(results)) {
		verdict := verdictView{verdictGroup: group, Details: details(group.Expectation, ""), Panel: v.Panels.forRun(group.Run)}
		if len(group.Mismatches) > 0 {
			verdict.Panel = v.Panels.forMarker(group.Run, group.Mismatches[0].Marker)
		}
		for _, agent := range group.Agents {
			run := cmp.Or(group.Run, runs[[2]string{group.Scenario, agent}])
			verdict.Clients = append(verdict.Clients, linkedText{cmp.Or(v.Panels.names[agent].Short, agent), v.Panels.forRun(run)})
		}
		if isSettled(group.Verdict) {
			v.Settled = append(v.Settled, verdict)
		} else {
			v.Open = append(v.Open, verdict)
		}
	}
}
