package reports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/result"
)

// lossView is the losses of one cause, each with a link to its evidence in each app.
type lossView struct {
	lossGroup
	Rows []lossRow
}

type lossRow struct {
	Path, Evidence string
	Apps           []linkedText
}

// auditTraces finds a string's trace by its run and its path in the study.
type auditTraces map[[2]string]*result.Traced

func newAuditTraces(runs []*runPanel) auditTraces {
	traces := auditTraces{}
	for _, run := range runs {
		for i := range run.Strings {
			traces[[2]string{run.ID, run.Strings[i].Path}] = &run.Strings[i]
		}
	}
	return traces
}

// lossViews makes a panel for every loss, however many there are.
func lossViews(audit *result.Audit, traces auditTraces, p *panels) (views []lossView) {
	for _, group := range lossGroups(audit, audit.Losses) {
		view := lossView{lossGroup: group}
		for _, section := range group.Sections {
			for _, entry := range section.Entries {
				row := lossRow{Path: entry.Path, Evidence: entry.Evidence}
				for _, l := range entry.losses {
					row.Apps = append(row.Apps, linkedText{audit.Label(l.App, l.Version), lossPanel(audit, l, entry.Evidence, traces, p)})
				}
				view.Rows = append(view.Rows, row)
			}
		}
		views = append(views, view)
	}
	return views
}

func lossPanel(audit *result.Audit, l result.AuditLoss, evidence string, traces auditTraces, p *panels) string {
	if l.Kind == result.EndsApp {
		return p.forRun(l.Run)
	}
	at := slices.IndexFunc(audit.Agents, func(agent result.AuditAgent) bool { return agent.App == l.App && agent.Version == l.Version })
	if at < 0 || p.runs[audit.Agents[at].Run] == nil {
		return ""
	}
	run, path := cmp.Or(p.runs[l.Run], p.runs[audit.Agents[at].Run]), studyPath(audit, l.Path)
	if traced := traces[[2]string{run.ID, path}]; traced != nil && run.Observed != nil {
		return p.addString(run, traced)
	}
	if l.Kind == result.LostArgument || l.Kind == result.ChangedSchema {
		return cmp.Or(p.forArgument(run, path, strings.TrimSuffix(l.Path+": "+evidence, ": ")), run.Panel)
	}
	return cmp.Or(p.forTool(run, path), run.Panel)
}
