package trials_test

import (
	"math/bits"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/store/trials"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

func TestFindsTheClosestUsablePairInFewProbes(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		n := 2 + random.IntN(300)
		change := 1 + random.IntN(n-1)
		broken := map[int]bool{}
		for range random.IntN(2) * random.IntN(n) / 4 {
			broken[1+random.IntN(n-1)] = true
		}
		delete(broken, n-1)
		wantBefore, wantAfter := change-1, change
		for broken[wantBefore] {
			wantBefore--
		}
		for broken[wantAfter] {
			wantAfter++
		}

		scenario := &trials.Scenario{Trials: map[string]*trials.Trial{}}
		h := &trials.History{Scenarios: []*trials.Scenario{scenario}}
		for i := range n {
			h.Releases = append(h.Releases, strconv.Itoa(i))
		}
		for release := h.NextToBisect(); release != ""; release = h.NextToBisect() {
			if scenario.Trials[release] != nil {
				t.Fatalf("release %s was run twice", release)
			}
			// Only verdicts count, so the marker's changes must not lead the search astray.
			i, _ := strconv.Atoi(release)
			trial := &trials.Trial{Valid: 1, Findings: map[string]jsondoc.Doc{`"cut"`: jsondoc.Of(i < change), "marker m": jsondoc.Of(i)}}
			if broken[i] {
				trial = &trials.Trial{Errors: 1}
			}
			scenario.Trials[release] = trial
		}
		if before, after := h.FirstChange(); before != wantBefore || after != wantAfter {
			t.Fatalf("got %d to %d, want %d to %d", before, after, wantBefore, wantAfter)
		}
		if len(broken) == 0 && len(scenario.Trials)-2 > bits.Len(uint(n)) {
			t.Fatalf("%d runs for %d releases", len(scenario.Trials), n)
		}
	}
}
