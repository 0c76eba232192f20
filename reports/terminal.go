package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/result"
)

// Results writes the answers, the tables and the verdicts. dir is the results folder.
func (s Screen) Results(results *result.Results, dir string) {
	s.paragraph(bold, "", results.Title)
	if results.Question != "" {
		s.paragraph(plainStyle, "", results.Question)
	}
	s.answers(results.Tallies())
	all := matrices(results)
	for _, m := range all {
		s.line("")
		s.grid(m.grid())
		for _, r := range m.replies() {
			s.paragraph(faint, "got   ", r.Who()+": "+r.Text)
		}
	}
	s.legend(all)
	if hasDifferences(all) {
		s.line("")
		s.paragraph(faint, "", differencesLegend)
	}
	listed := slices.DeleteFunc(groups(results), func(g verdictGroup) bool {
		return !s.Verbose && (g.Verdict == result.Pass && details(g.Expectation, dir) == nil || isSettled(g.Verdict) && isArm(results, g.Expectation))
	})
	if len(listed)+len(failures(results)) > 0 {
		s.line("")
	}
	for _, group := range listed {
		s.paragraph(verdictStyles[group.Verdict], fmt.Sprintf("%-4s  ", group.Verdict), group.Title()+" ("+strings.Join(group.Agents, ", ")+")")
		s.details(details(group.Expectation, dir))
	}
	for _, f := range failures(results) {
		s.paragraph(yellow, "error ", f.String())
	}
	s.contests(results)
	s.line("")
	s.paragraph(verdictStyles[results.Overall()], "", summary(results))
	for _, note := range caveats(results) {
		s.paragraph(faint, "", note)
	}
}

func (s Screen) details(lines []detail) {
	for _, d := range lines {
		lead := fmt.Sprintf("      %-4s  ", d.Label)
		if d.ToCopy {
			s.line(s.paint(faint, lead) + Clean(d.Text))
		} else {
			s.paragraph(faint, lead, d.Text)
		}
	}
}
