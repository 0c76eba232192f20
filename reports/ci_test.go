package reports

import (
	"encoding/xml"
	"io"
	"strings"
	"testing"
)

func TestJUnitParsesAndCounts(t *testing.T) {
	for name, c := range map[string]struct {
		write func(io.Writer) error
		want  junitCounts
	}{
		"study": {func(w io.Writer) error { return JUnit(w, studyPage(hostile).Results, "results") }, junitCounts{Tests: 5, Failures: 1, Errors: 2, Skipped: 1}},
		"audit": {func(w io.Writer) error { return AuditJUnit(w, auditPage(2, hostile).Audit) }, junitCounts{Tests: 5, Failures: 1, Errors: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			var report junitReport
			if err := xml.Unmarshal([]byte(rendered(t, c.write)), &report); err != nil {
				t.Fatal(err)
			}
			if report.junitCounts != c.want || len(report.Suites) != 1 || len(report.Suites[0].Cases) != c.want.Tests {
				t.Fatalf("got %+v, want %+v in one suite", report, c.want)
			}
			for _, testCase := range report.Suites[0].Cases {
				if testCase.Failure != nil {
					mustHold(t, testCase.Failure.Text, "<script>", "]]>")
				}
			}
		})
	}
}

func TestAnnotationsPointAtTheStudy(t *testing.T) {
	results := studyPage("").Results
	results.Expectations[1].Mismatches[0].Got = "100%0A"
	lines := strings.Split(rendered(t, func(w io.Writer) error { return GitHub(w, results, "") }), "\n")
	want := "::error file=my%2Cstudy.cue,line=18,title=tour%3A the tail arrives (alpha)::at    my,study.cue:18%0Awant  markers.tail.seen: true%0Agot   100%250A"
	if lines[0] != want {
		t.Errorf("got  %s\nwant %s", lines[0], want)
	}
	mustHold(t, lines[1], "::warning file=my%2Cstudy.cue,line=18,", "no valid run")
	mustHold(t, lines[2], "::warning title=", "exited with status 1")
}
