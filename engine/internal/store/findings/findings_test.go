package findings_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dyetrace/dyetrace/engine/internal/store/findings"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// file is the findings of one scenario on one agent, as a method wrote them.
func file(t *testing.T, method int, subjects string) *findings.Findings {
	t.Helper()
	const form = `{"format":1,"method":%d,"agents":{"a":{"app":"x","version":"1"}},"observed":{"s":{"a":{"run":{"status":"ok"},%s}}},"verdicts":{}}`
	f, err := findings.Decode("findings.json", fmt.Appendf(nil, form, method, subjects))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func describe(changes []result.Change) string {
	var lines []string
	for _, change := range changes {
		lines = append(lines, fmt.Sprintf("%s %s -> %s", change.Subject, change.Before, change.After))
	}
	return strings.Join(lines, "; ")
}

func TestANewObservationAloneIsNoDrift(t *testing.T) {
	const old = `"marker m":{"seen":true,"after":"call","kept":9,"sent":9}`
	for _, c := range []struct {
		method      int
		today, want string
	}{
		{2, `"marker m":{"fate":"whole","seen":true,"after":"call","kept":9,"sent":9},"limits":"not checked"`, ""},
		{2, `"marker m":{"fate":"whole","seen":true,"after":"find","kept":9,"sent":9}`, ""},
		{2, old + `,"rejected":[{"rule":"media","detail":"no image"}]`, ""},
		{0, old + `,"call ends":["cancelled"],"text t":{"seen":true,"kept":1,"sent":1}`, ""},

		// What the older method could have seen is drift.
		{2, `"marker m":{"fate":"cut","seen":true,"after":"call","kept":4,"sent":9}`, "m kept 9 -> 4"},
		{2, `"marker m":{"fate":"whole","seen":true,"after":"prompt","kept":9,"sent":9}`, "m after call -> prompt"},
		{2, old + `,"call ends":["cancelled"]`, `call ends  -> ["cancelled"]`},
		{2, old + `,"rejected":[{"rule":"name","detail":"a b"}]`, `rejected  -> [{"rule":"name","detail":"a b"}]`},
		{result.Method, `"marker m":{"seen":true,"after":"find","kept":9,"sent":9}`, "m after call -> find"},
	} {
		before, after := file(t, c.method, old), file(t, result.Method, c.today)
		if got := describe(findings.Diff(before, after)); got != c.want {
			t.Errorf("from method %d to %s:\n\tgot  %q\n\twant %q", c.method, c.today, got, c.want)
		}
		if back := findings.Diff(after, before); (len(back) == 0) != (c.want == "") {
			t.Errorf("from %s back to method %d: got %q", c.today, c.method, describe(back))
		}
	}
}

func run(scenario, version string, kept int) result.Run {
	seen := result.TextSeen{Fate: result.Cut, Seen: true, Request: new(kept), Suffix: "the app's own words", Kept: kept, Sent: 9}
	return result.Run{
		Facts:  result.Facts{Scenario: scenario, Agent: "a", App: "x", Version: version, Integrity: "hash of " + version, Mode: result.Scripted},
		Status: result.OK,
		Observed: &result.Observed{
			Markers: map[string]result.MarkerSeen{"m": {TextSeen: seen}}, Rejected: []result.Rejection{}, Crash: &result.Crash{Step: "call", Error: "the app's own words"},
		},
	}
}

func of(runs ...result.Run) *findings.Findings {
	return findings.From(&result.Results{Method: result.Method, Runs: runs})
}

func TestFindingsKeepWhatIsStableAndListWhatVaries(t *testing.T) {
	f := of(run("s", "1", 4), run("s", "1", 4), run("t", "1", 4), run("t", "1", 5))
	const kept4, kept5 = `{"fate":"cut","seen":true,"kept":4,"sent":9}`, `{"fate":"cut","seen":true,"kept":5,"sent":9}`
	got := []jsondoc.Doc{f.Observed["s"]["a"]["marker m"], f.Observed["t"]["a"]["marker m"], f.Observed["s"]["a"]["crash"]}
	if diff := cmp.Diff([]jsondoc.Doc{kept4, `{"varies":[` + kept4 + "," + kept5 + "]}", `{"step":"call"}`}, got); diff != "" {
		t.Error(diff)
	}
	if findings.Disagree(f.Cell("s", "a"), f.Cell("t", "a")) || !findings.Disagree(f.Cell("s", "a"), of(run("s", "1", 5)).Cell("s", "a")) {
		t.Error("two cells disagree if, and only if, none of their repeats agree")
	}
	read, err := findings.Decode("findings.json", f.Text())
	if diff := cmp.Diff(f, read); err != nil || diff != "" {
		t.Errorf("reading the file back: %v\n%s", err, diff)
	}
}

func TestAPartialUpdateRemembersTheInstallBehindTheRest(t *testing.T) {
	f := of(run("s", "1", 4), run("t", "1", 4))
	f.Update(of(run("s", "2", 5)))
	today := of(run("s", "2", 5), run("t", "2", 4))
	if got := findings.Diff(f, today); f.Format != 2 || describe(got) != "version 1 -> 2" || got[0].Scenario != "t" {
		t.Errorf("format %d, changes %+v", f.Format, got)
	}
	f.Update(of(run("t", "2", 4)))
	if diff := cmp.Diff(string(today.Text()), string(f.Text())); diff != "" {
		t.Error(diff)
	}
}
