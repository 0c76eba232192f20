package observe

import (
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/align"
	"github.com/dyetrace/dyetrace/engine/internal/shape"
	"github.com/dyetrace/dyetrace/engine/internal/wire"
	"github.com/dyetrace/dyetrace/engine/result"
)

// minEvidence is the fewest bytes of prose that show on their own where they came from.
const minEvidence = 32

// source is one of a server's strings.
type source struct {
	shape.Text
	prepared *align.Sent
}

func (s *source) sent() *align.Sent {
	if s.prepared == nil {
		s.prepared = align.NewSent(s.Value)
	}
	return s.prepared
}

// holds reports whether the string has a piece of collapsed text in it.
func (s *source) holds(piece string) bool {
	return len(s.Value) >= len(piece) && strings.Contains(s.sent().Collapsed(), piece)
}

// attribute is the filter that decides whether pieces of text in a sample come
// from one string or could as well come from its rivals. A piece with one of the
// string's marker words, or a long one that no rival has, anchors the copy.
func attribute(in *sample, words []string, rivals []*source, enough int) align.Filter {
	return func(pieces []string) []bool {
		keep := make([]bool, len(pieces))
		anchored := false
		for i, piece := range pieces {
			marked := slices.ContainsFunc(words, func(word string) bool { return strings.Contains(piece, word) })
			keep[i] = marked || !slices.ContainsFunc(rivals, func(rival *source) bool { return rival.holds(piece) })
			anchored = anchored || marked || keep[i] && len(piece) >= enough
		}
		for i := range keep {
			// A result is about one thing, so there the anchor speaks for the other pieces too.
			keep[i] = anchored && (keep[i] || in.Place == wire.Result)
		}
		return keep
	}
}

// sighting is a copy of a string in a sample. The zero sighting is none.
type sighting struct {
	align.Copy
	in *sample
}

// describe reports on a string from its first sighting and its fullest copy.
func describe(s *source, first *sample, fullest sighting) result.TextSeen {
	seen := result.TextSeen{
		Sent: len([]rune(s.Value)), Kept: fullest.Kept, Whole: fullest.Whole, KeptBytes: fullest.KeptBytes, KeptUTF16: fullest.KeptUTF16,
		Ranges: append([][2]int{}, fullest.Ranges...), Suffix: fullest.Suffix,
	}
	if first != nil {
		seen.Seen, seen.Request, seen.After = true, new(first.first.number), new(string(first.first.label.After))
		seen.Place, seen.Path = new(string(first.Place)), new(first.partPath+first.Path)
	}
	if fullest.in != nil {
		seen.KeptAfter = new(string(fullest.in.first.label.After))
	}
	return seen
}
