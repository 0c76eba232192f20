package align

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func syllables(random *rand.Rand, n int) string {
	var text strings.Builder
	for range n {
		text.WriteString([]string{"ka", "lo", "mi", "é", "T"}[random.IntN(5)])
	}
	return text.String()
}

func TestAnIndexFindsWhatAScanDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := syllables(random, 2000)
	searchable := NewSearchable(text)
	for range 1000 {
		needle, from := syllables(random, 1+random.IntN(7)), random.IntN(len(text))
		want := strings.Index(text[from:], needle)
		if want >= 0 {
			want += from
		}
		if got := searchable.finder(needle)(from); got != want || searchable.Has(needle) != strings.Contains(text, needle) {
			t.Fatalf("%q from %d: got %d, want %d", needle, from, got, want)
		}
	}
	if searchable.index == nil {
		t.Error("the text was never indexed")
	}
}

func TestAPoolFindsWhatAScanDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	texts := make([]*Sent, 60)
	for i := range texts {
		texts[i] = NewSent(syllables(random, 30))
	}
	pool := NewPool(len(texts), func(i int) *Sent { return texts[i] })
	for range 500 {
		piece := syllables(random, 1+random.IntN(5))
		var want []int
		for i, text := range texts {
			if text.Holds(piece) {
				want = append(want, i)
			}
		}
		if got := slices.Sorted(pool.Holding(piece)); !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, want %v", piece, got, want)
		}
	}
	if pool.index == nil {
		t.Error("the pool was never indexed")
	}
}
