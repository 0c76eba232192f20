package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/result"
)

type auditView struct {
	Tools *toolsView
	// Overview is nil without a server, and Files without a project.
	Overview, Files *tableView
	LeftOut         []string
	Losses          []lossView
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

func auditTitle(audit *result.Audit) string {
	if audit.Workspace != nil {
		return "What each app makes of " + auditSubject(audit)
	}
	return "What each app makes of “" + auditSubject(audit) + "”"
}

func auditQuestion(audit *result.Audit) string {
	if audit.Workspace != nil {
		return "How much of them reaches each app's model, and what does it cost?"
	}
	if len(audit.Servers) > 0 {
		return fmt.Sprintf("How much of these servers, with their %s, reaches each app's model, and what does it cost?", Count(audit.ToolCount, "tool"))
	}
	return fmt.Sprintf("How much of this server, with its %s, reaches each app's model, and what does it cost?", Count(audit.ToolCount, "tool"))
}

func newAuditView(audit *result.Audit, p *panels) *auditView {
	v := &auditView{
		Tools: newToolsView(audit, p), LeftOut: leftOutFiles(audit), Findings: advice(audit), Skipped: audit.Skipped,
		Overspent: overspending(audit), GateAdvice: gateAdvice(audit), Fixes: newFixesView(audit),
	}
	var ids []string
	for _, agent := range audit.Agents {
		ids = append(ids, agent.Run)
	}
	for _, file := range cmp.Or(audit.Workspace, &result.AuditWorkspace{}).Files {
		ids = appendNew(ids, file.Run)
	}
	for _, id := range ids {
		if run := p.runs[id]; run != nil {
			v.Timelines = append(v.Timelines, run)
		}
	}
	traces := newAuditTraces(v.Timelines)
	v.Losses = lossViews(audit, traces, p)
	sources := textFigures(v.Timelines, func(run *runPanel) string { return audit.Release(run.App, run.Version) })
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
	if hasServers(audit) {
		v.Overview = new(auditOverview(audit))
		v.linkOverview(audit, traces, p)
	}
	if audit.Workspace != nil {
		v.Files = new(auditFiles(audit, func(run, path string) string {
			if traced := traces[[2]string{run, path}]; traced != nil {
				return p.addString(p.runs[run], traced)
			}
			return p.forRun(run)
		}))
	}
	return v
}

// listPanel has the tools or texts that a cell of the overview counts, the worst fate first.
type listPanel struct {
	Panel, Title string
	Run          *runPanel
	Fates        []fateList
}

// fateList is the paths of one fate, of which More are left out.
type fateList struct {
	Heading string
	Paths   []linkedText
	More    int
}

// linkOverview leads from each cell to what it counts, and from a cell of tokens to its run.
func (v *auditView) linkOverview(audit *result.Audit, traces auditTraces, p *panels) {
	const mostPaths = 100
	paths := overviewPaths(audit)
	for i, agent := range audit.Agents {
		run := p.runs[agent.Run]
		for _, row := range v.Overview.Rows {
			byFate := paths[overviewKey{row.Label, agent.App, agent.Version}]
			if row.Cells[i].Panel = p.forRun(agent.Run); run == nil || byFate == nil {
				continue
			}
			panel := listPanel{Panel: elementID(run.ID, "all", row.Label), Title: "The " + row.Label, Run: run}
			for _, words := range fateWords {
				list := fateList{Heading: fmt.Sprintf("%s: %s", words[1], thousands(len(byFate[words[0]])))}
				var listed []string
				listed, list.More = first(byFate[words[0]], mostPaths)
				for _, path := range listed {
					list.Paths = append(list.Paths, linkedText{path, p.known(run, traces, studyPath(audit, path))})
				}
				if list.Paths != nil {
					panel.Fates = append(panel.Fates, list)
				}
			}
			p.Lists, row.Cells[i].Panel = append(p.Lists, panel), panel.Panel
		}
	}
}

// known is the ID of the panel that the page has for a string or else for its tool, or "". It makes none.
func (p *panels) known(run *runPanel, traces auditTraces, path string) string {
	if id := p.ids[traces[[2]string{run.ID, path}]]; id != "" {
		return id
	}
	if id := elementID(run.ID, "tool", run.ToolAt(path)); p.taken[id] {
		return id
	}
	return ""
}

func auditColumns(audit *result.Audit) (all []columnView) {
	for _, agent := range audit.Agents {
		all = append(all, columnView{Name: audit.Name(agent.App), Version: agent.Version, Released: agent.Released})
	}
	return all
}

func fateWord(fate result.Fate) string {
	if at := slices.IndexFunc(fateWords, func(words [2]string) bool { return words[0] == string(fate) }); at >= 0 {
		return fateWords[at][1]
	}
	return string(fate)
}
