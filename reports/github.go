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
	var all []annotation
	levels := map[result.Verdict]string{result.Fail: "error", result.Inconclusive: "warning"}
	libraries := libraryDetails(results)
	for _, group := range worstFirst(groups(results)) {
		if level := levels[group.Verdict]; level != "" {
			place := ""
			if group.File != "" {
				place = fmt.Sprintf("file=%s,line=%d,", commandProperty.Replace(Clean(filepath.ToSlash(group.File))), group.Line)
			}
			all = append(all, annotation{level, place, group.Title() + " (" + group.Agent + ")", detailLines(append(details(group.Expectation, dir), libraries[group.Agent]...))})
		}
	}
	for _, f := range failures(results) {
		all = append(all, annotation{"warning", "", "A run of " + f.Agent + " had an error", Clean(f.String())})
	}
	return writeAnnotations(w, all)
}

// AuditGitHub writes a workflow command for each cause of an audit's new losses, and for its broken budgets, errors, warnings and hints.
func AuditGitHub(w io.Writer, audit *result.Audit) error {
	var all []annotation
	for _, group := range lossGroups(audit, audit.Losses) {
		if !group.Accepted {
			all = append(all, annotation{"error", "", group.Title(), detailLines(group.details())})
		}
	}
	if lines := overspending(audit); len(lines) > 0 {
		all = append(all, annotation{"error", "", "A token budget is broken", CleanLines(strings.Join(lines, "\n"))})
	}
	for _, line := range append(auditErrors(audit), leftOutFiles(audit)...) {
		all = append(all, annotation{"warning", "", "There is no telling", Clean(line)})
	}
	levels := map[result.Severity]string{result.Loss: "error", result.Warning: "warning", result.Hint: "notice"}
	for _, finding := range advice(audit) {
		if level := levels[finding.Severity]; level != "" {
			all = append(all, annotation{level, "", finding.Rule, Clean(finding.Summary) + "\n" + detailLines(findingDetails(finding))})
		}
	}
	return writeAnnotations(w, all)
}

// annotation is one command. place is "" or escaped properties, and the message is clean already.
type annotation struct{ level, place, title, message string }

// GitHub shows this many annotations of each level for a step, and this many characters of each. It drops the rest silently.
const (
	mostAnnotations   = 10
	longestAnnotation = 4096
)

// writeAnnotations keeps within GitHub's limits. The last annotation of a level names those that have no room.
func writeAnnotations(w io.Writer, all []annotation) error {
	const seeSummary = "The job summary has more."
	var out strings.Builder
	for _, ofLevel := range groupBy(all, func(a annotation) string { return a.level }) {
		if len(ofLevel) > mostAnnotations {
			rest := ofLevel[mostAnnotations-1:]
			last := annotation{level: rest[0].level, title: "And " + Count(len(rest), "more "+rest[0].level), message: seeSummary}
			for _, a := range rest {
				last.message += "\n" + Clean(a.title)
			}
			ofLevel = append(ofLevel[:mostAnnotations-1], last)
		}
		for _, a := range ofLevel {
			if len(a.message) > longestAnnotation {
				a.message = strings.ToValidUTF8(a.message[:longestAnnotation-100], "") + "...\n" + seeSummary
			}
			fmt.Fprintf(&out, "::%s %stitle=%s::%s\n", a.level, a.place, commandProperty.Replace(Clean(a.title)), commandData.Replace(a.message))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}
