package want_test

import (
	"fmt"
	"strings"
	"testing"

	"cuelang.org/go/cue"

	"github.com/dyetrace/dyetrace/engine/internal/study/cueschema"
	"github.com/dyetrace/dyetrace/engine/internal/study/want"
)

const observed = `{"turns": 3, "crash": null, "steps": ["done", "error"],
	"markers": {"a": {"seen": true, "kept": 40, "sent": 40}, "b": {"seen": false, "kept": 0, "sent": 12}},
	"calls": [{"server": "shop", "tool": "lookup", "arguments": {"id": 7}}, {"server": "bank", "tool": "refund", "arguments": {"id": 7, "sum": 5}}]}`

func compile(t *testing.T, source string) cue.Value {
	t.Helper()
	value := cueschema.Context().CompileString("import \"list\"\n_used: list.Max([1])\n#Seen: seen: true\nwant: " + source).LookupPath(cue.ParsePath("want"))
	if !value.Exists() {
		t.Fatalf("%s: %v", source, value.Err())
	}
	return value
}

func TestWhatAWantHolds(t *testing.T) {
	for source, holds := range map[string]bool{
		`turns: >2`:                                   true,
		`turns: 2 | 4`:                                false,
		`crash: null`:                                 true,
		`crash: step: "call"`:                         false,
		`markers: a: {sent: int, kept: sent}`:         true,
		`markers: b: {sent: int, kept: sent}`:         false,
		`markers: [string]: sent: >10`:                true,
		`markers: [string]: seen: true`:               false,
		`markers: a: #Seen`:                           true,
		`markers: b: #Seen`:                           false,
		`markers: c: seen: false`:                     false, // a want cannot supply what was not observed
		`markers: a: matchN(0, [{kept: 0, ...}])`:     true,
		`{turns: 9} | {markers: a: seen: true}`:       true,
		`steps: ["done", ...]`:                        true,
		`steps: ["done"]`:                             false,
		`steps: list.Contains("error")`:               true,
		`calls: [{tool: "lookup"}, {tool: "refund"}]`: true,

		`calls: list.Contains({tool: "refund"})`:                                    true,
		`calls: list.Contains({tool: "refund", server: "shop"})`:                    false,
		`calls: list.Contains({tool: "refund"}) & list.Contains({server: "shop"})`:  true,
		`calls: list.Contains({tool: "refund"}) & list.Contains({server: "depot"})`: false,
		`calls: list.Contains({arguments: id: 7, server: "shop"})`:                  true,
		`calls: list.Contains({arguments: id: 7, server: "bank"})`:                  false, // a named field is compared whole
	} {
		if mismatches := want.New(compile(t, source)).Check(observed); (len(mismatches) == 0) != holds {
			t.Errorf("%s: got the mismatches %+v, want it to hold: %v", source, mismatches, holds)
		}
	}
}

func TestAMismatchNamesTheValueAtFault(t *testing.T) {
	got := fmt.Sprintf("%+v", want.New(compile(t, `{turns: 3, markers: {[string]: kept: >=10, c: seen: true}}`)).Check(observed))
	const expected = "[{Path:markers.c Want:{kept: >=10, seen: true} Got:nothing Marker:c} {Path:markers.b.kept Want:>=10 Got:0 Marker:b}]"
	if got != expected {
		t.Errorf("got %s", got)
	}
}

func TestWhatAWantLooksAt(t *testing.T) {
	w := want.New(compile(t, `{markers: {a: seen: true, [=~"^x"]: kept: 1}, tools: matchN(1, [{...}])}`))
	for path, expected := range map[string][2]bool{
		"markers/a/seen":  {true, true},
		"markers/a/kept":  {false, false},
		"markers/x1/kept": {true, true},
		"markers/b":       {false, false},
		"tools/t/name":    {true, false},
		"texts":           {false, false},
	} {
		if names := strings.Split(path, "/"); [2]bool{w.Reaches(names...), w.Names(names...)} != expected {
			t.Errorf("%s: want it reached and named: %v", path, expected)
		}
	}
}

func TestWhatCouldNeverBeObserved(t *testing.T) {
	for source, cause := range map[string]string{
		`markers: m: fate: "cut"`:                "",
		`markers: m: fate: "lost"`:               "can never be observed",
		`markers: m: fat: "cut"`:                 `did you mean "fate"`,
		`turns: "3"`:                             "observed as int",
		`calls: list.Contains({tool: "lookup"})`: "",
		`calls: list.Contains({tol: "lookup"})`:  `did you mean "tool"`,
		`calls: list.Contains({tool: "lookup"}) & [{server: "shop"}, ...]`: "must name all of theirs",
	} {
		var got string
		want.Conform(compile(t, source), cueschema.Definition("Observed"), func(_ cue.Value, message string) { got += message })
		if !strings.Contains(got, cause) || cause == "" && got != "" {
			t.Errorf("%s: got %q, want %q", source, got, cause)
		}
	}
}
