package shown

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
)

// The second reading shares no code with the first. It looks for what is said not to have been shown, and allows
// for a terminal's faults: an app and an emulator can disagree on the width of a character outside ASCII, which
// overwrites that character or leaves a letter of an earlier screen amid the text.

// A probe has this many characters, or all of a text that has at least the fewest.
const probeLength, shortestProbe = 24, 12

type secondReading struct {
	// screens has the characters of all screens, and starts the places of each character among them.
	screens []rune
	starts  map[rune][]int
	// study has the characters of all the texts.
	study string
}

func newSecondReading(screens []capture.Screen, texts []string) *secondReading {
	s := &secondReading{starts: map[rune][]int{}}
	for _, screen := range screens {
		s.screens = append(append(s.screens, characters(screen.Text)...), []rune(strings.Repeat(" ", probeLength))...)
	}
	for at, r := range s.screens {
		s.starts[r] = append(s.starts[r], at)
	}
	var study strings.Builder
	for _, text := range texts {
		study.WriteString(string(characters(text)) + " ")
	}
	s.study = study.String()
	return s
}

// characters keeps a text's letters, digits and pictures, in lower case.
func characters(text string) (kept []rune) {
	for _, r := range text {
		if unicode.In(r, unicode.Letter, unicode.Digit) || r > math.MaxUint16 && unicode.IsSymbol(r) {
			kept = append(kept, unicode.ToLower(r))
		}
	}
	return kept
}

// doubts reports whether the screens seem to hold a part of a text that lies outside some ranges of code points.
// It probes the start of each gap, and both ends of a text that has no range.
func (s *secondReading) doubts(text string, shown [][2]int) bool {
	all, points := characters(text), []rune(text)
	if len(all) < shortestProbe {
		return false
	}
	length := min(probeLength, len(all))
	var starts []int
	if len(shown) == 0 {
		starts = append(starts, len(all)-length)
	}
	from, before := 0, 0
	for _, span := range append(slices.Clip(shown), [2]int{len(points), len(points)}) {
		if len(characters(string(points[from:span[0]]))) > 0 {
			starts = append(starts, min(before, len(all)-length))
		}
		from, before = span[1], before+len(characters(string(points[from:span[1]])))
	}
	return slices.ContainsFunc(starts, func(start int) bool {
		probe := all[start : start+length]
		// A probe that stands twice in the study may be on screen for its other place.
		return s.isOnScreen(probe) && strings.Count(s.study, string(probe)) <= 1
	})
}

func (s *secondReading) isOnScreen(probe []rune) bool {
	faults := len(probe) / 4
	for skipped := 0; skipped <= faults; skipped++ {
		if slices.ContainsFunc(s.starts[probe[skipped]], func(at int) bool { return startsLike(s.screens[at:], probe[skipped:], faults-skipped) }) {
			return true
		}
		if probe[skipped] < utf8.RuneSelf {
			break
		}
	}
	return false
}

// startsLike reports whether a screen starts with a probe, but for some stray characters and some that are missing outside ASCII.
func startsLike(screen, probe []rune, faults int) bool {
	for len(probe) > 0 && len(screen) > 0 && probe[0] == screen[0] {
		probe, screen = probe[1:], screen[1:]
	}
	if len(probe) == 0 || faults == 0 || len(screen) == 0 {
		return len(probe) == 0
	}
	return startsLike(screen[1:], probe, faults-1) || probe[0] >= utf8.RuneSelf && startsLike(screen, probe[1:], faults-1)
}
