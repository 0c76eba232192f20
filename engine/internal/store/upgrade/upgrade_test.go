package upgrade_test

import (
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/store/upgrade"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

func TestAnOldFailureKeepsItsWordsAndGetsAKind(t *testing.T) {
	for sentence, want := range map[string]result.Failure{
		"not run":                                   {Kind: result.NotRun},
		"the app does not speak legacy SSE":         {Kind: result.NoLegacySSE},
		"cannot tell: two texts are alike":          {Kind: result.CannotTell},
		"it exited; its error: boom":                {Kind: result.BrokeOff, Output: "boom"},
		"it hung; its screen: a; its error: b":      {Kind: result.BrokeOff, Output: "a; its error: b"},
		"it exited; its error: a; its screen: none": {Kind: result.BrokeOff, Output: "a; its screen: none"},
	} {
		got, err := upgrade.Failure(jsondoc.Of(sentence))
		if err != nil || got.Kind != want.Kind || got.Output != want.Output || got.Error() != sentence {
			t.Errorf("%q: got %#v, %v", sentence, got, err)
		}
	}
	if got, err := upgrade.Failure(""); got != nil || err != nil {
		t.Errorf("a capture with no failure gives %v, %v", got, err)
	}
}

// An old file does not say whether anybody sent a text that never came, so its fate must claim neither.
func TestOldFiguresGiveAFate(t *testing.T) {
	for figures, want := range map[jsondoc.Doc]result.Fate{
		`{"seen":true,"kept":9,"sent":9}`:                 result.Whole,
		`{"seen":true,"kept":9,"sent":9,"altered":true}`:  result.Altered,
		`{"seen":false,"kept":4,"sent":9}`:                result.Cut,
		`{"seen":false,"kept":0,"sent":9}`:                result.Unseen,
		`{"seen":false,"kept":0,"sent":9,"untried":true}`: result.Unsent,
	} {
		var results result.Results
		if err := jsondoc.Decode([]byte(`{"runs":[{"status":"ok","observed":{"markers":{"m":`+figures+`},"texts":{"t":`+figures+`}}}]}`), &results); err != nil {
			t.Fatal(err)
		}
		upgrade.Results(&results)
		observed, finding := results.Runs[0].Observed, upgrade.Finding(2, figures)
		if observed.Markers["m"].Fate != want || observed.Texts["t"].Fate != want || finding.Get("fate").Str != string(want) || finding.Without("fate") != figures {
			t.Errorf("%s: got %s, %s and %s, want %s", figures, observed.Markers["m"].Fate, observed.Texts["t"].Fate, finding, want)
		}
	}
}

func TestPresentResultsStayAsTheyAre(t *testing.T) {
	dropped := map[string]result.TextSeen{"t": {Fate: result.Dropped, Sent: 9}}
	upgrade.Results(&result.Results{Method: result.Method, Runs: []result.Run{{Status: result.OK, Observed: &result.Observed{Texts: dropped}}}})
	if dropped["t"].Fate != result.Dropped {
		t.Errorf("got %s", dropped["t"].Fate)
	}
}
