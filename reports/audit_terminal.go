package reports

import (
	"fmt"

	"github.com/dyetrace/dyetrace/engine/result"
)

var severityStyles = map[result.Severity]string{result.Loss: red, result.Warning: yellow, result.Hint: plainStyle, result.Info: faint}

var workingStyles = map[result.Working]string{result.ToolIsBroken: red, result.WorksWithLess: yellow, result.ToolIsUntold: yellow, result.ToolWorks: green}

// margin is as wide as the column of words such as "loss" and "warning".
const margin = "        "

func badged(word string) string { return fmt.Sprintf("%-*s", len(margin), word) }

// Audit writes an audit: whether each tool works, a table of what became of the server in each app, every loss by its
// cause, and then the other advice.
func (s Screen) Audit(audit *result.Audit) {
	title := "What each app makes of " + auditSubject(audit)
	if hasServers(audit) {
		title += fmt.Sprintf(": %s, started in %s ms", Count(audit.ToolCount, "tool"), thousands(int(audit.StartupMillis)))
	}
	s.paragraph(bold, "", title)
	s.line("")
	if summary := outcomeSummary(audit); summary != "" {
		s.paragraph(plainStyle, "", summary)
		for _, line := range outcomeLines(audit) {
			s.paragraph(workingStyles[line.Working], badged(string(line.Working)), line.Sentence)
		}
		s.line("")
	}
	for _, table := range auditTables(audit) {
		s.grid(table.grid())
		s.line("")
	}
	for _, group := range lossGroups(audit, audit.Losses) {
		s.losses(group)
	}
	for _, line := range overspending(audit) {
		s.paragraph(red, badged("budget"), line)
	}
	for _, finding := range advice(audit) {
		s.paragraph(severityStyles[finding.Severity], badged(string(finding.Severity)), finding.Rule+": "+finding.Summary)
		for _, evidence := range finding.Evidence {
			s.paragraph(faint, margin+"- ", evidence)
		}
		if finding.Fix != "" {
			s.paragraph(faint, margin+"fix: ", finding.Fix)
		}
	}
	for _, line := range auditErrors(audit) {
		s.paragraph(yellow, badged("error"), line)
	}
	for _, line := range leftOutFiles(audit) {
		s.paragraph(yellow, badged("omitted"), line)
	}
	s.fixes(newFixesView(audit))
	s.line("")
	s.paragraph(verdictStyles[audit.Overall()], "", auditSummary(audit))
	for _, text := range []string{untriedNote(audit), gateAdvice(audit)} {
		if text != "" {
			s.paragraph(plainStyle, "", text)
		}
	}
	if len(audit.Losses) > 0 {
		s.paragraph(faint, "", "`dyetrace show DIR --text PATH` shows what each app's model got at a path.")
	}
	s.paragraph(faint, "", `"at start", "on search" and "altered" arrive whole. Tokens (~) are o200k estimates. The apps ran offline, with their built-in defaults.`)
	if audit.Workspace != nil {
		s.paragraph(faint, "", filesNote)
	}
	if note := sdkNote(auditedSDKs(audit)); note != "" {
		s.paragraph(faint, "", note)
	}
}

// path writes a line that is for copying, so it is never broken.
func (s Screen) path(path string) { s.line(margin + "  " + Clean(path)) }

func (s Screen) losses(group lossGroup) {
	style := red
	if group.Accepted {
		style = faint
	}
	s.paragraph(style, badged(group.Badge()), group.Title())
	for _, section := range group.Sections {
		s.paragraph(faint, margin+"- ", section.Apps+":")
		for _, entry := range section.Entries {
			s.path(entry.Path)
			if entry.Evidence != "" {
				s.paragraph(faint, margin+"    ", entry.Evidence)
			}
		}
	}
	s.paragraph(faint, margin+"fix: ", group.Fix)
	for _, example := range group.Examples() {
		s.paragraph(faint, margin+"     "+example.Label+": ", example.Text)
	}
}

func (s Screen) fixes(v *fixesView) {
	if v == nil {
		return
	}
	s.line("")
	s.paragraph(bold, "", v.Summary)
	for _, group := range v.Groups {
		s.paragraph(group.style, badged(group.Badge), group.Title)
		for _, edit := range group.Edits {
			s.path(edit.Path)
		}
	}
}
