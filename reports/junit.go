package reports

import (
	"cmp"
	"encoding/xml"
	"io"
	"slices"

	"github.com/dyetrace/dyetrace/engine/result"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes a suite for each scenario, and a case for each expectation and agent. What is
// inconclusive is an error, and so is an agent with no valid run. dir is the results folder.
func JUnit(w io.Writer, results *result.Results, dir string) error {
	report, libraries := junitReport{Name: Clean(results.Title)}, libraryDetails(results)
	for _, e := range results.Expectations {
		c := junitCase{Name: Clean(e.Name + " (" + e.Agent + ")"), Class: Clean(e.Scenario + "." + e.Agent), File: Clean(e.File), Line: e.Line}
		problem := &junitProblem{Clean(junitMessage(e)), detailLines(append(details(e, dir), libraries[e.Agent]...))}
		switch e.Verdict {
		case result.Fail:
			c.Failure = problem
		case result.Inconclusive:
			c.Error = problem
		case result.Skipped:
			c.Skipped = problem
		default:
			c.Output = problem.Text
		}
		report.add(e.Scenario, c)
	}
	report.addBrokenCells(results)
	return report.writeTo(w)
}

// AuditJUnit writes a case for each of an audit's runs, causes of losses and other findings. A new loss or a broken budget is a failure.
func AuditJUnit(w io.Writer, audit *result.Audit) error {
	report, subject := junitReport{Name: Clean(auditTitle(audit))}, auditSubject(audit)
	for _, agent := range audit.Agents {
		c := junitCase{Name: Clean("runs in " + agent.App + " " + agent.Version), Class: Clean(subject), Output: Clean(packagesNote(result.Facts{Library: agent.Library}))}
		if slices.Contains(audit.Untold(), agent) {
			c.Error = &junitProblem{Message: Clean(agent.Cause)}
		}
		report.add(subject, c)
	}
	for _, server := range audit.Skipped {
		report.add(subject, junitCase{Name: Clean("records " + server.Name), Class: Clean(subject), Error: &junitProblem{Message: Clean(server.Cause)}})
	}
	for _, group := range lossGroups(audit, audit.Losses) {
		c, text := junitCase{Name: Clean(group.Rule + ": " + group.Cause), Class: Clean(subject)}, detailLines(group.details())
		if group.Accepted {
			c.Name, c.Output = c.Name+" (accepted)", text
		} else {
			c.Failure = &junitProblem{Clean(group.Title()), text}
		}
		report.add(subject, c)
	}
	for _, line := range overspending(audit) {
		report.add(subject, junitCase{Name: "token budget", Class: Clean(subject), Failure: &junitProblem{Message: Clean(line)}})
	}
	for _, finding := range advice(audit) {
		c, text := junitCase{Name: Clean(finding.Rule), Class: Clean(subject)}, detailLines(findingDetails(finding))
		if finding.Severity == result.Loss {
			c.Failure = &junitProblem{Clean(finding.Summary), text}
		} else {
			c.Output = Clean(finding.Summary) + "\n" + text
		}
		report.add(subject, c)
	}
	return report.writeTo(w)
}

// junitMessage is the shortest explanation of a verdict.
func junitMessage(e result.Expectation) string {
	if e.Reason == "" && len(e.Mismatches) > 0 {
		m := e.Mismatches[0]
		return shorten(m.Path, 200) + ": want " + shorten(m.Want, 200) + ", got " + shorten(m.Got, 200)
	}
	return cmp.Or(e.Reason, string(e.Verdict))
}

func (r *junitReport) addBrokenCells(results *result.Results) {
	for _, cell := range results.Cells() {
		if run := cell.Representative(); run.Status == result.Error {
			r.add(cell.Scenario, junitCase{
				Name: Clean("has a valid run (" + cell.Agent + ")"), Class: Clean(cell.Scenario + "." + cell.Agent),
				Error: &junitProblem{Message: Clean(run.ID + ": " + run.Cause)},
			})
		}
	}
}

func (r *junitReport) add(suite string, c junitCase) {
	suite = Clean(suite)
	at := slices.IndexFunc(r.Suites, func(s junitSuite) bool { return s.Name == suite })
	if at < 0 {
		at, r.Suites = len(r.Suites), append(r.Suites, junitSuite{Name: suite})
	}
	r.Suites[at].Cases = append(r.Suites[at].Cases, c)
	r.Suites[at].count(c)
	r.count(c)
}

func (n *junitCounts) count(c junitCase) {
	n.Tests++
	switch {
	case c.Failure != nil:
		n.Failures++
	case c.Error != nil:
		n.Errors++
	case c.Skipped != nil:
		n.Skipped++
	}
}

func (r *junitReport) writeTo(w io.Writer) error {
	document, err := xml.MarshalIndent(r, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(document)+"\n")
	}
	return err
}
