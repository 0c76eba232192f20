package trials

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// search goes through releases that keep so many characters each. One that keeps 0 cannot be run.
func search(kept []int, stride int) *History {
	s := &Scenario{Scenario: result.Scenario{Name: "s"}, Trials: map[string]*Trial{}}
	h := &History{Agent: "a", Scenarios: []*Scenario{s}, Packages: map[string]result.Package{}}
	for i := range kept {
		h.Releases = append(h.Releases, fmt.Sprintf("1.%d.0", i))
	}
	for release, _ := h.Next(stride); release != ""; release, _ = h.Next(stride) {
		trial := &Trial{Errors: 1}
		if n := kept[slices.Index(h.Releases, release)]; n > 0 {
			trial = &Trial{Valid: 1, Findings: map[string]jsondoc.Doc{"marker m": jsondoc.Of(map[string]int{"kept": n})}}
		}
		s.add(release, trial)
	}
	return h
}

// risingCuts never goes back to an earlier value, so sampling has nothing to miss.
func risingCuts(random *rand.Rand) []int {
	kept, value := make([]int, 1+random.IntN(120)), 1
	for i := range kept {
		if random.IntN(25) == 0 {
			value++
		}
		if random.IntN(12) > 0 || i == 0 || i == len(kept)-1 {
			kept[i] = value
		}
	}
	return kept
}

func TestSamplingFindsWhatRunningAllFinds(t *testing.T) {
	random, changes := rand.New(rand.NewPCG(1, 2)), 0
	for range 150 {
		kept := risingCuts(random)
		sampled, all := search(kept, Stride).Summary().Scenarios[0], search(kept, 1).Summary().Scenarios[0]
		if !reflect.DeepEqual(sampled.Changes, all.Changes) {
			t.Fatalf("for %v:\nsampled %v\nall     %v", kept, sampled.Changes, all.Changes)
		}
		changes += len(all.Changes)
	}
	if changes == 0 {
		t.Error("no case had a change")
	}
}

func TestTheSearchGoesOnBetweenReleasesThatCannotBeRun(t *testing.T) {
	kept := []int{1, 1, 1, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 2, 2, 2, 2, 2, 2, 2, 0}
	if changes := search(kept, Stride).Summary().Scenarios[0].Changes; len(changes) != 1 || changes[0].After != "1.15.0" {
		t.Errorf("got %v", changes)
	}
}

func TestAFileHoldsTheWholeHistory(t *testing.T) {
	random, path := rand.New(rand.NewPCG(3, 4)), filepath.Join(t.TempDir(), Name)
	for range 30 {
		h := search(risingCuts(random), Stride)
		if err := os.WriteFile(path, h.Text(), 0o644); err != nil {
			t.Fatal(err)
		}
		read, err := Read(path)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := jsondoc.Of(read.Summary()), jsondoc.Of(h.Summary()); got != want {
			t.Fatalf(" got %s\nwant %s", got, want)
		}
	}
}
