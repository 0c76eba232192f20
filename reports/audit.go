package reports

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/result"
)

// auditSubject names what was audited.
func auditSubject(audit *result.Audit) string {
	var names []string
	for _, server := range audit.Servers {
		names = append(names, server.Name)
	}
	servers := cmp.Or(strings.Join(names, ", "), audit.Server)
	if audit.Workspace != nil {
		return strings.TrimPrefix(servers+" and the project's files", " and ")
	}
	return servers
}

// An audit's paths and tool names start with their server's name only if it has several servers.

// studyPath is a path with its server's name, and ownPath is one without.
func studyPath(audit *result.Audit, path string) string {
	if len(audit.Servers) > 0 || audit.Workspace != nil && strings.HasPrefix(path, audit.Workspace.Name+"/") {
		return path
	}
	return audit.Server + "/" + path
}

func ownPath(audit *result.Audit, path string) string {
	_, own, _ := strings.Cut(studyPath(audit, path), "/")
	return own
}

// toolPath is the path of a tool in the audit.
func toolPath(audit *result.Audit, tool string) string {
	own := ownPath(audit, tool)
	return strings.TrimSuffix(tool, own) + "tools/" + own
}

// textRows group the strings by their paths. The advice covers the other kinds, which apps leave out by design.
var textRows = [][2]string{
	{"instructions", `^instructions$`},
	{"descriptions", `^tools/[^/]+/description$`},
	{"parameters", `^tools/[^/]+/inputSchema/(.+/)?description$`},
	{"results", `^tools/[^/]+/(result|error|cases)/`},
}

var resultFates = map[result.Fate]result.Fate{result.Whole: result.OnRequest, result.Cut: result.Cut, result.Dropped: result.Never}

// fateWords come worst first.
var fateWords = [][2]string{
	{string(result.EndsApp), "crash"},
	{string(result.Never), "never"}, {string(result.Cut), "cut"}, {string(result.Altered), "altered"}, {string(result.OnRequest), "on use"},
	{string(result.AfterSearch), "on search"}, {string(result.FromStart), "at start"}, {string(result.Unsent), "not sent"},
	{result.ToolDropped, "dropped"}, {result.ToolMerged, "merged"}, {result.ToolFlagged, "flagged"}, {result.ToolWithheld, "withheld"},
	{result.ToolRenamed, "renamed"}, {result.ToolKept, "kept"},
}

// overviewKey names a cell of the overview.
type overviewKey struct{ row, app, version string }

// overviewPaths has, for each cell of the overview, the paths of the tools, texts or results of each fate.
func overviewPaths(audit *result.Audit) map[overviewKey]map[string][]string {
	paths := map[overviewKey]map[string][]string{}
	add := func(key overviewKey, fate, path string) {
		if paths[key] == nil {
			paths[key] = map[string][]string{}
		}
		paths[key][fate] = append(paths[key][fate], path)
	}
	for _, tool := range audit.Tools {
		add(overviewKey{"tools", tool.App, tool.Version}, tool.Fate, toolPath(audit, tool.Tool))
	}
	for _, row := range textRows {
		// An audit of method 1 has only the strings of its results. A later one counts each result once.
		if row[0] == "results" && audit.Outcomes != nil {
			continue
		}
		matches := regexp.MustCompile(row[1])
		for _, text := range audit.Texts {
			if !text.Unneeded && matches.MatchString(ownPath(audit, text.Path)) {
				add(overviewKey{row[0], text.App, text.Version}, string(text.Fate), text.Path)
			}
		}
	}
	for _, answer := range audit.Results {
		add(overviewKey{"results", answer.App, answer.Version}, string(resultFates[answer.Fate]), answer.Path)
	}
	for _, l := range audit.Losses {
		if l.Kind == result.EndsApp {
			add(overviewKey{map[bool]string{true: "results", false: "tools"}[l.OfResult], l.App, l.Version}, string(l.Kind), l.Path)
		}
	}
	return paths
}

// auditOverview says what became of each part of the server in each app.
func auditOverview(audit *result.Audit) tableView {
	paths, labels := overviewPaths(audit), []string{"tools"}
	for _, row := range textRows {
		labels = append(labels, row[0])
	}
	table := tableView{Label: "What became of the server in each app", Corner: "Part", Columns: auditColumns(audit)}
	for _, label := range labels {
		if slices.ContainsFunc(slices.Collect(maps.Keys(paths)), func(key overviewKey) bool { return key.row == label }) {
			table.addAuditRow(audit, rowView{Label: label}, func(agent result.AuditAgent) cellView {
				fates := map[string]int{}
				for fate, its := range paths[overviewKey{label, agent.App, agent.Version}] {
					fates[fate] = len(its)
				}
				return cellView{Lines: fatePhrases(fates), Tone: overviewTone(fates)}
			})
		}
	}
	table.addTokenRows(audit)
	return table
}

// overviewTone is that of a cell with so many texts or tools of each fate.
func overviewTone(counts map[string]int) tone {
	fates := slices.Collect(maps.Keys(counts))
	switch {
	case counts[string(result.Cut)] > 0:
		return toneCut
	case len(fates) != 1:
		return toneMixed
	}
	return cmp.Or(fateTones[result.Fate(fates[0])], map[string]tone{result.ToolKept: toneWhole, result.ToolDropped: toneLost}[fates[0]])
}

// grid lays a page's table out for a terminal or a comment.
func (t tableView) grid() grid {
	g := grid{header: cells("")}
	for _, column := range t.Columns {
		g.header = append(g.header, slices.DeleteFunc([]string{column.Name, column.Version, column.Released}, func(line string) bool { return line == "" }))
	}
	for _, row := range t.Rows {
		texts := cells(row.Label)
		for _, cell := range row.Cells {
			texts = append(texts, cell.Lines)
		}
		g.rows = append(g.rows, texts)
	}
	return g
}

func fatePhrases(counts map[string]int) (phrases []string) {
	for _, fate := range fateWords {
		switch n := counts[fate[0]]; {
		case n > 0 && len(counts) == 1:
			return []string{fate[1]}
		case n > 0:
			phrases = append(phrases, thousands(n)+" "+strings.TrimPrefix(strings.TrimPrefix(fate[1], "on "), "at "))
		}
	}
	return phrases
}

func (t *tableView) addAuditRow(audit *result.Audit, row rowView, cell func(result.AuditAgent) cellView) {
	for _, agent := range audit.Agents {
		switch {
		case agent.Status == result.OK:
			row.Cells = append(row.Cells, cell(agent))
		case slices.Contains(audit.Untold(), agent):
			row.Cells = append(row.Cells, cellView{Lines: []string{string(agent.Status)}, Tone: toneError})
		default:
			row.Cells = append(row.Cells, cellView{Lines: []string{"no server"}})
		}
	}
	t.Rows = append(t.Rows, row)
}

func (t *tableView) addTokenRows(audit *result.Audit) {
	add := func(label string, count func(*result.Tokens) int) {
		t.addAuditRow(audit, rowView{Label: label, Note: "estimated tokens"}, func(agent result.AuditAgent) cellView {
			return cellView{Lines: []string{"~" + thousands(count(agent.Tokens))}}
		})
	}
	upfront := "tokens up front"
	if audit.Workspace != nil {
		upfront += ", with files"
	}
	add(upfront, func(t *result.Tokens) int { return t.Upfront })
	add("+ to find all", func(t *result.Tokens) int { return t.Found })
	if at := slices.IndexFunc(audit.Agents, func(agent result.AuditAgent) bool { return agent.Tokens != nil }); at >= 0 {
		for _, tool := range slices.Sorted(maps.Keys(audit.Agents[at].Tokens.Results)) {
			add("+ a turn: "+shorten(tool, 12), func(t *result.Tokens) int { return t.Results[tool] })
		}
	}
}
