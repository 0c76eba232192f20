package stats

import "math"

// Sequence tests whether two rates differ, on one pair of outcomes after another. It bets on the rates seen so far against
// their mean, as in the safe test for two-by-two tables of Turner, Ly and Grünwald. If the true rates are equal, the chance
// that the winnings ever reach x is at most 1/x, so one may look after every pair and stop at any time.
type Sequence struct {
	pairs       int
	held        [2]int
	logWinnings float64
	logPeak     float64
}

// Add takes in one outcome of each side.
func (s *Sequence) Add(outcomes [2]bool) {
	// prior is how many successes, and as many failures, each side starts with. A small one lets a clear difference show early.
	const prior = 0.3
	var rates [2]float64
	for side, held := range s.held {
		rates[side] = (float64(held) + prior) / (float64(s.pairs) + 2*prior)
	}
	for side, isHeld := range outcomes {
		bet, even := rates[side], (rates[0]+rates[1])/2
		if isHeld {
			s.held[side]++
		} else {
			bet, even = 1-bet, 1-even
		}
		s.logWinnings += math.Log(bet / even)
	}
	s.pairs++
	s.logPeak = max(s.logPeak, s.logWinnings)
}

// P is a p-value that holds however often it is looked at.
func (s *Sequence) P() float64 { return math.Exp(-s.logPeak) }

// Ahead reports whether the first side has held more often.
func (s *Sequence) Ahead() bool { return s.held[0] > s.held[1] }
