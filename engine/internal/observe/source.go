package observe

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
)

// source is one string of a server or a workspace, as it was sent.
type source struct {
	declaration.Source
	Value string
	// declared is the string before the request's arguments took the place of any {{name}}. fill does that, and is nil if there is none.
	declared       string
	fill           func(text string) string
	prepared, bare *align.Sent
}

func (s *source) sent() *align.Sent {
	if s.prepared == nil {
		s.prepared = align.NewSent(s.Value)
	}
	return s.prepared
}

// position is where a code point of the declared string stands in the one that was sent.
func (s *source) position(at int) int {
	if s.fill == nil {
		return at
	}
	return utf8.RuneCountInString(s.fill(head(s.declared, at)))
}

// pool is some strings that could be mistaken for one another. A nil pool is empty.
type pool struct {
	// groups has the strings with each distinct text.
	groups [][]*source
	texts  *align.Pool
}

func newPool(sources []*source) *pool {
	p, index := &pool{}, map[string]int{}
	for _, s := range sources {
		at, known := index[s.Value]
		if !known {
			at, index[s.Value], p.groups = len(p.groups), len(p.groups), append(p.groups, nil)
		}
		p.groups[at] = append(p.groups[at], s)
	}
	p.texts = align.NewPool(len(p.groups), func(i int) *align.Sent { return p.groups[i][0].sent() })
	return p
}

// holding yields the strings that have a piece of collapsed text in them, grouped by their text.
func (p *pool) holding(piece string) iter.Seq[[]*source] {
	return func(yield func([]*source) bool) {
		if p == nil {
			return
		}
		for i := range p.texts.Holding(piece) {
			if !yield(p.groups[i]) {
				return
			}
		}
	}
}

// holds reports whether a piece is in any string that counts.
func (p *pool) holds(piece string, counts func(*source) bool) bool {
	for group := range p.holding(piece) {
		if slices.ContainsFunc(group, counts) {
			return true
		}
	}
	return false
}

// longerThan lists the texts that hold the whole of a string, and more.
func (p *pool) longerThan(of *source) (found []*align.Sent) {
	for group := range p.holding(of.sent().Collapsed()) {
		if group[0].Value != of.Value {
			found = append(found, group[0].sent())
		}
	}
	return found
}

// unlike returns a test for a piece of a string: that no other string has it.
func (p *pool) unlike(of *source) func(piece string) bool {
	return func(piece string) bool { return !p.holds(piece, func(other *source) bool { return other != of }) }
}

// unlikeText is unlike, except that two strings with identical text do not compete for a piece.
func (p *pool) unlikeText(of *source) func(piece string) bool {
	return func(piece string) bool {
		for group := range p.holding(piece) {
			if group[0].Value != of.Value {
				return false
			}
		}
		return true
	}
}

// copyIn finds the fullest copy of a string in a sample. A partial copy needs an anchor that shows whose it is:
// a piece with one of the string's marker words, or a long piece that isOwn accepts.
func (s *source) copyIn(in *sample, words []string, isOwn func(piece string) bool) align.Copy {
	if len(words) == 0 && !s.sent().MayShare(in.seen(), isOwn) && len(s.sent().Occurrences(in.seen())) == 0 {
		return align.Copy{}
	}
	return s.sent().In(in.seen(), func(pieces []string) []bool {
		keep := make([]bool, len(pieces))
		anchored := false
		for i, piece := range pieces {
			marked := slices.ContainsFunc(words, func(word string) bool { return strings.Contains(piece, word) })
			keep[i] = marked || isOwn(piece)
			anchored = anchored || marked || keep[i] && len(piece) >= align.Distinctive
		}
		for i := range keep {
			// A result holds the answer to one call, so one piece that is surely this string's makes its other pieces count too.
			keep[i] = anchored && (keep[i] || in.Place == wire.Result)
		}
		return keep
	})
}

// anyPiece accepts every piece, for a search in which no other string competes.
func anyPiece(string) bool { return true }

// sighting is a copy of a string in a sample. The zero sighting is none.
type sighting struct {
	align.Copy
	in *sample
}
