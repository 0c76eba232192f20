// Package shown finds how much of a text the screens of a run showed. A screen has no places as a request has,
// so a piece counts only if no other text of the study has it. Where that leaves doubt, there is no telling.
package shown

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/result"
)

// The fewest letters that are taken for a text's own, and not the app's: of a whole text, and of a part.
const leastWhole, leastPart = 8, 20

// Reading is a run's screens, ready to be searched.
type Reading struct {
	screens []capture.Screen
	// flat has the letters of each screen, and texts those of all that the study says.
	flat, texts []string
	letters     []letters
	sightings   map[gram]*sighting
	// approvals has, by step, the letters of each dialog that asked the person to approve a call.
	approvals map[string]string
	second    *secondReading
}

// sighting is where some letters were on screen.
type sighting struct {
	// screens lists those that had them, in order.
	screens []int
	// holders counts the study's texts that have them. last is the latest of those, from 1.
	holders, last int
}

// Read takes all texts that could be mistaken for one another.
func Read(screens []capture.Screen, texts []string) *Reading {
	r := &Reading{screens: screens, sightings: map[gram]*sighting{}, approvals: map[string]string{}, second: newSecondReading(screens, texts)}
	for n, screen := range screens {
		l := lettersOf(screen.Text)
		r.flat, r.letters = append(r.flat, l.String()), append(r.letters, letters{runes: l.runes})
		for _, g := range l.grams {
			if r.sightings[g] == nil {
				r.sightings[g] = &sighting{screens: []int{n}}
			} else if s := r.sightings[g]; s.screens[len(s.screens)-1] != n {
				s.screens = append(s.screens, n)
			}
		}
		if screen.IsApproval() {
			r.approvals[screen.Step] += l.String() + "\n"
		}
	}
	for n, text := range texts {
		l := lettersOf(text)
		r.texts = append(r.texts, l.String())
		for _, g := range l.grams {
			if s := r.sightings[g]; s != nil && s.last != n+1 {
				s.holders, s.last = s.holders+1, n+1
			}
		}
	}
	return r
}

// Word reports whether a marker's word was on screen. It is nil if the word is
// so short that it could be the app's own, or if the second reading doubts its absence.
func (r *Reading) Word(word string) *bool {
	l := lettersOf(word)
	flat := l.String()
	found := r.find(flat) >= 0 || len(flat) >= gramLength && slices.ContainsFunc(r.screens, func(screen capture.Screen) bool { return splitAt(screen.Text, flat) >= 0 })
	if found && len(l.runes) < leastWhole || !found && r.second.doubts(word, nil) {
		return nil
	}
	return &found
}

// HasPieceOf reports whether any piece of a text was on screen, even a piece that another text has too.
func (r *Reading) HasPieceOf(text string) bool {
	l := lettersOf(text)
	for _, g := range l.grams {
		if r.sightings[g] != nil {
			return true
		}
	}
	return r.find(l.String()) >= 0
}

// find gives the first screen that has some letters as a whole, or -1.
func (r *Reading) find(flat string) int {
	return slices.IndexFunc(r.flat, func(screen string) bool { return strings.Contains(screen, flat) })
}

// glimpse says when one letter of a text was first shown, and whether it was in view at the approval that counts.
type glimpse struct {
	shown, atApproval bool
	first             int
}

// Text is one of the texts that Read took.
type Text struct {
	Value string
	// Words are the generated marker words in it.
	Words []string
	// Sent is when the app was given it. Letters that were on screen before that cannot come from this text.
	Sent time.Duration
	// Approval is the step whose approval counts for it.
	Approval string
}

// Of measures how much of a text was shown. It is nil if there is no telling.
func (r *Reading) Of(text Text) *result.Shown {
	l := lettersOf(text.Value)
	seen := make([]glimpse, len(l.runes))
	if len(l.runes) >= gramLength {
		if !r.cover(l, text, seen) {
			return nil
		}
	} else if first := r.find(l.String()); first >= 0 || len(l.runes) == 0 {
		if len(l.runes) < leastWhole || r.holders(l.String()) > 1 || r.screens[first].At < text.Sent {
			return nil
		}
		seen = slices.Repeat([]glimpse{{true, strings.Contains(r.approvals[text.Approval], l.String()), first}}, len(seen))
	}
	shown := r.describe(l, utf8.RuneCountInString(text.Value), seen)
	if !shown.Whole && r.second.doubts(text.Value, shown.Ranges) {
		return nil
	}
	return shown
}

func (r *Reading) holders(flat string) (n int) {
	for _, text := range r.texts {
		if strings.Contains(text, flat) {
			n++
		}
	}
	return n
}

// describe turns the shown letters into code points. What stands between two shown letters counts as shown.
func (r *Reading) describe(l letters, length int, seen []glimpse) *result.Shown {
	measure := func(counts func(glimpse) bool) (ranges [][2]int, total int) {
		ranges = [][2]int{}
		for i, s := range seen {
			if !s.shown || !counts(s) {
				continue
			}
			if i == 0 {
				ranges = append(ranges, [2]int{})
			} else if !seen[i-1].shown || !counts(seen[i-1]) {
				ranges = append(ranges, [2]int{l.at[i]})
			}
			ranges[len(ranges)-1][1] = l.at[i] + 1
			if i+1 == len(seen) {
				ranges[len(ranges)-1][1] = length
			}
		}
		for _, span := range ranges {
			total += span[1] - span[0]
		}
		return ranges, total
	}
	var shown result.Shown
	first := len(r.screens)
	shown.Ranges, shown.Shown = measure(func(s glimpse) bool {
		first = min(first, s.first)
		return true
	})
	_, shown.AtApproval = measure(func(s glimpse) bool { return s.atApproval })
	if shown.Shown > 0 {
		shown.Whole, shown.After, shown.Seconds = shown.Shown == length, new(string(r.screens[first].After)), new(Seconds(r.screens[first].At))
	}
	return &shown
}

// Seconds is a screen's time as observations give it.
func Seconds(at time.Duration) float64 { return float64(at.Microseconds()) / 1e6 }
