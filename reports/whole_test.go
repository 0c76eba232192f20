package reports

import (
	"flag"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dyetrace/dyetrace/engine/result"
)

var update = flag.Bool("update", false, "write the reports in testdata anew")

// fatesResults has a marker of each fate, and one for each reason why a text is unsent.
func fatesResults() *result.Results {
	run := evidenceOf("alpha", "", 0, "").Run
	run.Observed.Markers = map[string]result.MarkerSeen{}
	scenario := result.Scenario{Name: run.Scenario, Prompt: "Hello."}
	add := func(name string, seen result.TextSeen) {
		scenario.Markers = append(scenario.Markers, result.Marker{Name: name, In: "shop/tools/" + name + "/description"})
		run.Observed.Markers[name] = result.MarkerSeen{TextSeen: seen}
	}
	altered := whole(40, "call")
	altered.Fate, altered.Altered = result.Altered, true
	add("whole", whole(40, "find"))
	add("altered", altered)
	add("cut", cut(4000, 1200))
	add("dropped", result.TextSeen{Fate: result.Dropped, Sent: 40})
	for _, reason := range []result.UnsentReason{result.NoStep, result.Unsupported, result.NeverAsked, result.CallFailed, result.NotListed} {
		add(string(reason), result.TextSeen{Fate: result.Unsent, Unsent: reason, Untried: true, Sent: 40})
	}
	return &result.Results{Title: "Every fate", Scenarios: []result.Scenario{scenario}, Runs: []result.Run{run}}
}

// Each file in testdata is a report as its reader gets it. After a change, run `go test ./reports -update` and read the diff.
func TestWholeReports(t *testing.T) {
	study, audit := studyPage("").Results, lossyPage(3, 2, "").Audit
	drift := []result.Change{{Agent: "alpha", Subject: "version", Before: "1.2.2", After: "1.2.3"}, {Scenario: "tour", Agent: "alpha", Subject: "head kept", Before: "4,096", After: "2,048"}}
	onScreen := func(show func(Screen)) func(io.Writer) error {
		return func(w io.Writer) error {
			show(Screen{Writer: w})
			return nil
		}
	}
	for name, write := range map[string]func(io.Writer) error{
		"study.txt":    onScreen(func(s Screen) { s.Results(study, "results") }),
		"study.md":     func(w io.Writer) error { return Markdown(w, study, "results", drift) },
		"study.xml":    func(w io.Writer) error { return JUnit(w, study, "results") },
		"study.github": func(w io.Writer) error { return GitHub(w, study, "results") },
		"fates.txt":    onScreen(func(s Screen) { s.Results(fatesResults(), "results") }),
		"audit.txt":    onScreen(func(s Screen) { s.Audit(audit) }),
		"audit.md":     func(w io.Writer) error { return AuditMarkdown(w, audit) },
		"audit.xml":    func(w io.Writer) error { return AuditJUnit(w, audit) },
		"audit.github": func(w io.Writer) error { return AuditGitHub(w, audit) },
	} {
		path, got := filepath.Join("testdata", name), rendered(t, write)
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(path)
		if diff := cmp.Diff(string(want), got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}
