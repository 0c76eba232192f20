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
		return !s.Verbose && g.Verdict == result.Pass && details(g.Expectation, dir) == nil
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

// Plan lists a study's runs and counts them.
func (s Screen) Plan(plan *result.Plan) {
	widest := 0
	counts := map[result.Mode]int{}
	skipped := 0
	for _, run := range plan.Runs {
		widest, counts[run.Mode] = max(widest, len(run.ID)), counts[run.Mode]+1
		if run.Skipped {
			skipped++
		}
	}
	for _, run := range plan.Runs {
		s.line(fmt.Sprintf("%-*s  %-8s  %s %s", widest, run.ID, run.Mode, Clean(run.App), run.Version))
	}
	total := fmt.Sprintf("%s: %s scripted, %s live", Count(len(plan.Runs), "run"), thousands(counts[result.Scripted]), thousands(counts[result.Live]))
	if skipped > 0 {
		total += " (skipped without --live)"
	}
	s.line(total + "; " + Count(plan.Expectations, "expectation") + ".")
}
