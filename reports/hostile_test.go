package reports

import (
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/dyetrace/dyetrace/engine/result"
)

func TestNoFormatPassesOnControlCodesOrWorkflowCommands(t *testing.T) {
	study, audit, lossy := studyPage(hostile), auditPage(2, hostile), lossyPage(3, 1, hostile)
	drift := []result.Change{{Subject: hostile, Before: hostile, After: hostile}}
	for name, c := range map[string]struct {
		write    func(io.Writer) error
		commands int
	}{
		"terminal": {func(w io.Writer) error {
			screen := Screen{Writer: w}
			screen.Results(study.Results, hostile)
			screen.Changes(hostile, drift)
			screen.Evidence(study.Evidence[0])
			screen.Traced(study.Evidence[0], study.Evidence[0].Strings[0])
			screen.Audit(audit.Audit)
			screen.Audit(lossy.Audit)
			return nil
		}, 0},
		"markdown":        {func(w io.Writer) error { return Markdown(w, study.Results, hostile, drift) }, 0},
		"junit":           {func(w io.Writer) error { return JUnit(w, study.Results, hostile) }, 0},
		"github":          {func(w io.Writer) error { return GitHub(w, study.Results, hostile) }, 3},
		"html":            {func(w io.Writer) error { return HTML(w, study) }, 0},
		"audit markdown":  {func(w io.Writer) error { return AuditMarkdown(w, audit.Audit) }, 0},
		"audit junit":     {func(w io.Writer) error { return AuditJUnit(w, audit.Audit) }, 0},
		"audit github":    {func(w io.Writer) error { return AuditGitHub(w, audit.Audit) }, 2},
		"audit html":      {func(w io.Writer) error { return HTML(w, audit) }, 0},
		"losses markdown": {func(w io.Writer) error { return AuditMarkdown(w, lossy.Audit) }, 0},
		"losses junit":    {func(w io.Writer) error { return AuditJUnit(w, lossy.Audit) }, 0},
		"losses github":   {func(w io.Writer) error { return AuditGitHub(w, lossy.Audit) }, 2},
		"losses html":     {func(w io.Writer) error { return HTML(w, lossy) }, 0},
	} {
		t.Run(name, func(t *testing.T) {
			out := rendered(t, c.write)
			mustHold(t, out, "forged", `u001b`)
			if !utf8.ValidString(out) || strings.ContainsAny(out, "\x00\x1b\r\u202e") || strings.Contains(out, "##[") {
				t.Error("the output has a raw control code, invalid UTF-8 or a ##[command]")
			}
			commands := 0
			for line := range strings.Lines(out) {
				if strings.HasPrefix(strings.TrimSpace(line), "::") {
					commands++
				}
			}
			if commands != c.commands {
				t.Errorf("%d lines are workflow commands, want %d", commands, c.commands)
			}
		})
	}
}
