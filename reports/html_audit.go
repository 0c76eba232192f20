package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/result"
)

type auditView struct {
	Overview tableView
	Losses   []lossView
	// Overspent are the broken budgets, and GateAdvice says what to do about the baseline.
	Overspent  []string
	GateAdvice string
	Fixes      *fixesView
	Findings   []result.Finding
	Skipped    []result.SkippedServer
	// Texts are the strings that an app cuts, and the instructions.
	Texts     []textFigure
	MoreTexts int
	// Groups hold every string, by the tool or list that it belongs to.
	Groups      []*stringGroup
	MoreStrings int
	Timelines   []*runPanel
}

var fateTones = map[result.Fate]tone{
	result.FromStart: toneWhole, result.AfterSearch: toneLater, result.OnRequest: toneLater, result.Altered: toneLater,
	result.Cut: toneCut, result.Never: toneLost,
}

func auditTitle(audit *result.Audit) string {
	return "What each app makes of “" + auditSubject(audit) + "”"
}

func auditQuestion(audit *result.Audit) string {
	if len(audit.Servers) > 0 {
		return fmt.Sprintf("How much of these servers, with their %s, reaches each app's model, and what does it cost?", Count(audit.ToolCount, "tool"))
	}
	return fmt.Sprintf("How much of this server, with its %s, reaches each app's model, and what does it cost?", Count(audit.ToolCount, "tool"))
}

func newAuditView(audit *result.Audit, p *panels) *auditView {
	v := &auditView{
		Overview: auditOverview(audit, p), Findings: advice(audit), Skipped: audit.Skipped,
		Overspent: overspending(audit), GateAdvice: gateAdvice(audit), Fixes: newFixesView(audit),
	}
	for _, agent := range audit.Agents {
		if run := p.runs[agent.Run]; run != nil {
			v.Timelines = append(v.Timelines, run)
		}
	}
	traces := newAuditTraces(v.Timelines)
	v.Losses = lossViews(audit, traces, p)
	sources := textFigures(v.Timelines, func(run *runPanel) string { return run.App + " " + run.Version })
	for _, source := range sources {
		if _, own, _ := strings.Cut(source.path, "/"); source.cuts() == 0 && own != "instructions" {
			continue
		}
		if len(v.Texts) == mostTexts {
			v.MoreTexts++
			continue
		}
		figure := source.figure(p, auditPassageEnd)
		figure.Passages, figure.Unfolded = figure.split(auditPassageEnd), len(v.Texts) < 2
		v.Texts = append(v.Texts, figure)
	}
	v.addGroups(audit, traces, p)
	return v
}

func auditColumns(audit *result.Audit) (all []columnView) {
	for _, agent := range audit.Agents {
		all = append(all, columnView{Name: agent.App, Version: agent.Version})
	}
	return all
}

func auditOverview(audit *result.Audit, p *panels) tableView {
	table := tableView{Label: "What became of the server in each app", Corner: "Part", Columns: auditColumns(audit)}
	for _, row := range auditGrid(audit).rows {
		view := rowView{Label: row[0][0]}
		for i, lines := range row[1:] {
			view.Cells = append(view.Cells, cellView{Lines: lines, Tone: overviewTone(lines), Panel: p.forRun(audit.Agents[i].Run)})
			if len(lines) > 0 && strings.HasPrefix(lines[0], "~") {
				view.Note = "estimated tokens"
			}
		}
		table.Rows = append(table.Rows, view)
	}
	return table
}

func overviewTone(lines []string) tone {
	if slices.ContainsFunc(lines, func(line string) bool { return strings.HasSuffix(line, fateWord(result.Cut)) }) {
		return toneCut
	}
	if len(lines) != 1 {
		return toneMixed
	}
	for fate, tone := range fateTones {
		if fateWord(fate) == lines[0] {
			return tone
		}
	}
	return map[string]tone{result.ToolKept: toneWhole, result.ToolDropped: toneLost, string(result.Error): toneError}[lines[0]]
}

func fateWord(fate result.Fate) string {
	if at := slices.IndexFunc(fateWords, func(words [2]string) bool { return words[0] == string(fate) }); at >= 0 {
		return fateWords[at][1]
	}
	return string(fate)
}
