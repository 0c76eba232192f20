package check

import (
	"testing"

	"cuelang.org/go/cue/cuecontext"

	"github.com/dyetrace/dyetrace/engine/internal/study/want"
	"github.com/dyetrace/dyetrace/engine/result"
)

func TestAMissIsSortedByWhatTheModelHadSeenAtItsFirstCall(t *testing.T) {
	w := want.New(cuecontext.New().CompileString(`firstCall: "shop/start"`))
	for _, test := range []struct {
		seenIn   int
		delivery result.Delivery
		want     result.Misses
	}{
		{1, result.DeliveredOnSearch, result.Misses{Unchosen: 1}},
		{2, result.DeliveredOnSearch, result.Misses{Unsearched: 1}},
		{2, result.Undelivered, result.Misses{Undelivered: 1}},
		{2, result.Untriable, result.Misses{Untold: 1}},
		{2, "", result.Misses{Untold: 1}},
	} {
		hint := result.MarkerSeen{TextSeen: result.TextSeen{Seen: true, Request: &test.seenIn}, Present: []bool{test.seenIn == 1, true}}
		run := &result.Run{Live: &result.LiveFacts{FirstCallIn: 1}, Observed: &result.Observed{Turns: 2, Markers: map[string]result.MarkerSeen{"hint": hint}}}
		if got := *sortMisses(w, []*result.Run{run}, "hint", test.delivery); got != test.want {
			t.Errorf("seen in request %d, with the delivery %q: got %+v", test.seenIn, test.delivery, got)
		}
	}
}
