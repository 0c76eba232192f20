package reports

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dyetrace/dyetrace/engine/result"
)

// filesNote explains the cells of auditFiles.
const filesNote = `A file "on use" arrives once the model reads in its folder. An "altered" one lacks only comments, imports or invisible characters. Files with the same text count alike.`

var listedWords = []struct {
	listed result.Listed
	words  string
}{
	{result.SkillMissing, "missing"}, {result.SkillUnknown, "unknown"}, {result.SkillNamed, "name only"}, {result.SkillCut, "cut"}, {result.SkillDescribed, "described"},
}

// hasServers is false of an audit that is about a project alone.
func hasServers(audit *result.Audit) bool { return audit.Server != "" || len(audit.Servers) > 0 }

// auditTables has one for the servers and one for the project, as far as the audit has those.
func auditTables(audit *result.Audit) (tables []tableView) {
	if hasServers(audit) {
		tables = append(tables, auditOverview(audit))
	}
	if audit.Workspace != nil {
		tables = append(tables, auditFiles(audit, func(string, string) string { return "" }))
	}
	return tables
}

// auditFiles says what became of the project's instruction files and skills in each app. panel gives the ID of a text's evidence or, without a path, a run's.
func auditFiles(audit *result.Audit, panel func(run, path string) string) tableView {
	const mostFiles = 30
	w := audit.Workspace
	table := tableView{Label: "What became of the project's files in each app", Corner: "File", Columns: auditColumns(audit)}
	add := func(row rowView, files []result.AuditFile, cell func(run result.WorkspaceRun, own []result.AuditFile) cellView) {
		for _, agent := range audit.Agents {
			view := cellView{Lines: []string{string(result.Error)}, Tone: toneError, Panel: panel(agent.Run, "")}
			if at := slices.IndexFunc(w.Runs, func(run result.WorkspaceRun) bool { return run.App == agent.App && run.Version == agent.Version }); at >= 0 {
				view = cell(w.Runs[at], slices.DeleteFunc(slices.Clone(files), func(f result.AuditFile) bool { return f.App != agent.App || f.Version != agent.Version }))
				view.Panel = cmp.Or(view.Panel, panel(w.Runs[at].Run, ""))
			}
			row.Cells = append(row.Cells, view)
		}
		table.Rows = append(table.Rows, row)
	}
	skills := slices.DeleteFunc(slices.Clone(w.Files), func(f result.AuditFile) bool { return !f.IsSkill })
	files := groupBy(slices.DeleteFunc(slices.Clone(w.Files), func(f result.AuditFile) bool { return f.IsSkill }), func(f result.AuditFile) string { return f.File })
	shown, more := first(files, mostFiles)
	for _, same := range shown {
		add(rowView{Label: same[0].File}, same, func(_ result.WorkspaceRun, own []result.AuditFile) cellView {
			return cellView{Lines: filePhrases(own[0]), Tone: fileTone(own[0].Fate), Panel: panel(own[0].Run, own[0].Path)}
		})
	}
	if more > 0 {
		add(rowView{Label: Count(more, "more file")}, slices.Concat(files[mostFiles:]...), fateCounts)
	}
	if len(skills) > 0 {
		add(rowView{Label: "skills listed"}, skills, listedCounts)
		add(rowView{Label: "skills loaded"}, skills, fateCounts)
	}
	add(rowView{Label: "tokens up front", Note: "estimated tokens"}, nil, func(run result.WorkspaceRun, _ []result.AuditFile) cellView {
		return cellView{Lines: []string{"~" + thousands(run.Upfront)}}
	})
	if len(skills) > 0 {
		add(rowView{Label: "+ to load all", Note: "estimated tokens"}, skills, loadingCost)
	}
	return table
}

func fileTone(fate result.Fate) tone {
	if fate == result.Altered {
		return toneWhole
	}
	return fateTones[fate]
}

func filePhrases(file result.AuditFile) []string {
	switch file.Fate {
	case result.Never:
		return []string{"never"}
	case result.Unsent:
		return []string{"not tried"}
	case result.Cut:
		return []string{fmt.Sprintf("cut to %d%%", 100*file.Kept/file.Sent), "~" + thousands(file.Tokens)}
	}
	return []string{fateWord(file.Fate), "~" + thousands(file.Tokens)}
}

func fateCounts(_ result.WorkspaceRun, files []result.AuditFile) (cell cellView) {
	words := map[result.Fate]string{result.Never: "never", result.Cut: "cut", result.Unsent: "not tried"}
	counts := map[string]int{}
	for _, file := range files {
		counts[cmp.Or(words[file.Fate], "whole")]++
	}
	for _, word := range []string{"never", "cut", "not tried", "whole"} {
		if counts[word] > 0 {
			cell.Lines = append(cell.Lines, thousands(counts[word])+" "+word)
		}
	}
	cell.Tone = countTone(counts["whole"], counts["cut"], counts["never"])
	return cell
}

func listedCounts(_ result.WorkspaceRun, skills []result.AuditFile) (cell cellView) {
	counts := map[result.Listed]int{}
	for _, skill := range skills {
		counts[skill.Listed]++
	}
	for _, way := range listedWords {
		if counts[way.listed] > 0 {
			cell.Lines = append(cell.Lines, thousands(counts[way.listed])+" "+way.words)
		}
	}
	if counts[""] > 0 {
		cell.Lines = append(cell.Lines, thousands(counts[""])+" user's")
	}
	cell.Tone = countTone(counts[result.SkillDescribed], counts[result.SkillCut]+counts[result.SkillNamed], counts[result.SkillMissing])
	return cell
}

// countTone is that of a cell in which so many things arrive whole, in part and not at all.
func countTone(whole, cut, lost int) tone {
	switch {
	case lost > 0 && whole+cut > 0:
		return toneMixed
	case lost > 0:
		return toneLost
	case cut > 0:
		return toneCut
	case whole > 0:
		return toneWhole
	}
	return ""
}

func loadingCost(_ result.WorkspaceRun, skills []result.AuditFile) cellView {
	total := 0
	for _, skill := range skills {
		total += skill.Tokens
	}
	return cellView{Lines: []string{"~" + thousands(total)}}
}
