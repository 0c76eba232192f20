package stats

import (
	"math/rand/v2"
	"testing"
)

// simulate gives the shares of experiments that end ahead and behind, and the mean number of pairs that one takes.
func simulate(first, second, level float64, most int) (ahead, behind, pairs float64) {
	const experiments = 10_000
	random := rand.New(rand.NewPCG(27, 1))
	for range experiments {
		var s Sequence
		for s.pairs < most && s.P() > level {
			s.Add([2]bool{random.Float64() < first, random.Float64() < second})
		}
		if pairs += float64(s.pairs) / experiments; s.P() <= level && s.Ahead() {
			ahead += 1.0 / experiments
		} else if s.P() <= level {
			behind += 1.0 / experiments
		}
	}
	return ahead, behind, pairs
}

func TestLookingAfterEveryPairKeepsTheErrorRate(t *testing.T) {
	for _, rate := range []float64{0.02, 0.1, 0.3, 0.5, 0.7, 0.95} {
		ahead, behind, _ := simulate(rate, rate, 0.05, 200)
		t.Logf("equal rates of %v are told apart in %.1f%%", rate, 100*(ahead+behind))
		if ahead+behind > 0.05 {
			t.Fail()
		}
	}
	if ahead, _, _ := simulate(0.45, 0.5, 0.05, 200); ahead > 0.025 {
		t.Errorf("the worse side wins in %.1f%%", 100*ahead)
	}
}

func TestAClearDifferenceIsSettledInHalfOfTheRuns(t *testing.T) {
	for _, arms := range []float64{1, 4} {
		ahead, behind, pairs := simulate(0.95, 0.1, 0.05/arms, 24)
		early, _, _ := simulate(0.95, 0.1, 0.05/arms, 12)
		t.Logf("with %v arms, 95%% against 10%% is settled in %.1f%%, after %.1f pairs; within 12 in %.1f%%", arms, 100*ahead, pairs, 100*early)
		if ahead < 0.98 || behind > 0 || pairs > 12 || early < 0.8 {
			t.Fail()
		}
	}
}
