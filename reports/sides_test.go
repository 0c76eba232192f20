package reports

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/dyetrace/dyetrace/engine/result"
)

func TestTheDifferenceIsMarked(t *testing.T) {
	for _, c := range []struct{ sent, got, wantSent, wantGot string }{
		{`{"n":"4"}`, `{"n":4}`, `{"n":[-"-]4[-"-]}`, `{"n":4}`},
		{"a\nb", "a b", `a[-\n-]b`, "a{+ +}b"},
		{"It has shipped.", "", "[-It has shipped.-]", "(no text)"},
		{"one two", "one three", "one [-two-]", "one {+three+}"},
	} {
		if sent, got := markedSides(result.Pair{Sent: &c.sent, Got: &c.got}); sent != c.wantSent || got != c.wantGot {
			t.Errorf("%q and %q are shown as %q and %q", c.sent, c.got, sent, got)
		}
	}
}

func TestADifferenceAmidALongTextStillShows(t *testing.T) {
	padding := strings.Repeat("word ", 100_000)
	sent, got := markedSides(result.Pair{Sent: new(padding + "red " + padding), Got: new(padding + "blue " + padding)})
	if !strings.Contains(sent, "[-red-]") || !strings.Contains(got, "{+blue+}") || len(sent) > 600 {
		t.Errorf("the sides are %.700q and %.700q", sent, got)
	}
}

func TestBothTextsCanBeReadFromTheirDifferences(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(1, 2)), []string{"a", "bb", " ", "\n", "é", "🙂", "\ue000", `"`, "42"}
	text := func() (text string) {
		for range random.IntN(60) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 500 {
		a, b, differ := text(), text(), diffmatchpatch.New()
		if differences := diffWords(a, b); differ.DiffText1(differences) != a || differ.DiffText2(differences) != b {
			t.Fatalf("%q and %q give %v", a, b, differences)
		}
	}
}

func TestAgentsThatDifferInAnArgumentGetARow(t *testing.T) {
	run := func(agent, arguments string, seconds float64) result.Run {
		return result.Run{Facts: result.Facts{Scenario: "s", Agent: agent}, Status: result.OK, Observed: &result.Observed{
			Calls: []result.Call{{Server: "shop", Tool: "lookup", Arguments: []byte(arguments), Seconds: &seconds}},
		}}
	}
	results := &result.Results{Scenarios: []result.Scenario{{Name: "s"}}, Runs: []result.Run{run("a", `{"n":"4","x":1}`, 1), run("b", `{"x":1,"n":4}`, 2)}}
	rows := matrices(results)[0].Rows
	last := rows[len(rows)-1]
	if last.Label != differenceSign+"calls[0].arguments" || last.Cells[0][0] != `{"n":"4","x":1}` || last.Cells[1][0] != `{"n":4,"x":1}` {
		t.Errorf("the rows are %v", rows)
	}
	results.Runs[1] = run("b", `{"x":1,"n":"4"}`, 2)
	if m := matrices(results)[0]; m.HasDifferences {
		t.Errorf("neither the order of keys nor the time is a difference, but the rows are %v", m.Rows)
	}
}
