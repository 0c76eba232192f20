package shown

import (
	"slices"
	"strings"
)

// Witness knows which lines of a screen a reading of some texts rests on.
type Witness struct {
	grams        map[gram]bool
	short, words []string
}

// NewWitness takes the texts that are measured, and the markers' words.
func NewWitness(texts, words []string) *Witness {
	w := &Witness{grams: map[gram]bool{}}
	for _, word := range words {
		w.words = append(w.words, lettersOf(word).String())
	}
	for _, text := range slices.Concat(words, texts) {
		l := lettersOf(text)
		for _, g := range l.grams {
			w.grams[g] = true
		}
		if len(l.runes) > 0 && len(l.runes) < gramLength {
			w.short = append(w.short, l.String())
		}
	}
	return w
}

// Lines gives the numbers of those lines, from 0.
func (w *Witness) Lines(screen string) map[int]bool {
	lines, l := map[int]bool{}, lettersOf(screen)
	keep := func(from, length int) {
		for n := l.line[from]; n <= l.line[from+length-1]; n++ {
			lines[n] = true
		}
	}
	for i, g := range l.grams {
		if w.grams[g] {
			keep(i, gramLength)
		}
	}
	flat := l.String()
	for _, text := range w.short {
		if before, _, found := strings.Cut(flat, text); found {
			keep(len([]rune(before)), len([]rune(text)))
		}
	}
	for _, word := range w.words {
		if n := splitAt(screen, word); n >= 0 {
			lines[n], lines[n+1] = true, true
		}
	}
	return lines
}
