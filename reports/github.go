package reports

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/dyetrace/dyetrace/engine/result"
)

// The escapes of GitHub's workflow commands.
var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHub writes workflow commands: an error on the CUE line of each failure, and a
// warning for what is inconclusive and for runs with errors. dir is the results folder.
func GitHub(w io.Writer, results *result.Results, dir string) error {
	var out strings.Builder
	levels := map[result.Verdict]string{result.Fail: "error", result.Inconclusive: "warning"}
	for _, group := range worstFirst(groups(results)) {
		if level := levels[group.Verdict]; level != "" {
			place := ""
			if group.File != "" {
				place = fmt.Sprintf("file=%s,line=%d,", commandProperty.Replace(Clean(filepath.ToSlash(group.File))), group.Line)
			}
			out.WriteString(annotation(level, place, group.Title()+" ("+group.Agent+")", detailLines(details(group.Expectation, dir))))
		}
	}
	for _, f := range failures(results) {
		out.WriteString(annotation("warning", "", "A run of "+f.Agent+" had an error", Clean(f.String())))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// AuditGitHub writes a workflow command for each of an audit's losses, warnings, hints and errors.
func AuditGitHub(w io.Writer, audit *result.Audit) error {
	var out strings.Builder
	levels := map[result.Severity]string{result.Loss: "error", result.Warning: "warning", result.Hint: "notice"}
	for _, finding := range audit.Findings {
		if level := levels[finding.Severity]; level != "" {
			out.WriteString(annotation(level, "", finding.Rule, Clean(finding.Summary)+"\n"+detailLines(findingDetails(finding))))
		}
	}
	for _, agent := range audit.Agents {
		if agent.Status != result.OK {
			out.WriteString(annotation("warning", "", "A run of "+agent.App+" had an error", Clean(agent.Cause)))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// annotation is one command. place is "" or escaped properties, and the message is clean already.
func annotation(level, place, title, message string) string {
	return fmt.Sprintf("::%s %stitle=%s::%s\n", level, place, commandProperty.Replace(Clean(title)), commandData.Replace(message))
}
