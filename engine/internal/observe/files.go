package observe

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
)

// findFiles looks for the texts of files and hooks without the help of markers.
func (c *conversation) findFiles(sources []*source, all finds) {
	for _, in := range c.samples {
		for of, found := range toldApart(copiesOfFiles(sources, in), in) {
			all.add(of, sighting{found, in})
		}
	}
}

func copiesOfFiles(sources []*source, in *sample) map[*source]align.Copy {
	copies := map[*source]align.Copy{}
	for _, of := range sources {
		if found := findFile(of, in); found.Kept > 0 {
			copies[of] = found
		}
	}
	return copies
}

// toldApart keeps a partial copy only where no fuller copy of another text explains it, since a project's files often say much the same.
func toldApart(copies map[*source]align.Copy, in *sample) map[*source]align.Copy {
	own := maps.Clone(copies)
	for of, found := range copies {
		var explained []align.Span
		for other, rival := range copies {
			if !found.Whole && (rival.Whole || likelihood(other, rival) > likelihood(of, found)) {
				explained = append(explained, rival.Spans...)
			}
		}
		if rest := blanked(in, explained); explained != nil && lettersWithin(rest.Value, found.Spans) < align.Distinctive {
			own[of] = findFile(of, rest)
		}
	}
	return own
}

// likelihood ranks the partial copies of texts that are alike. Of two that are about as long, one that runs to its text's end comes first.
func likelihood(of *source, found align.Copy) int {
	if found.Ranges[len(found.Ranges)-1][1] == utf8.RuneCountInString(of.Value) {
		return found.Kept + align.Distinctive
	}
	return found.Kept
}

// findFile finds a text amid the app's own. Both speak of the same work, so a phrase from its middle is no copy.
func findFile(of *source, in *sample) align.Copy {
	const substantial, minFilledIn = 200, 6
	for _, span := range of.sent().Occurrences(in.seen()) {
		if len(of.Value) >= align.Distinctive || align.StandsAlone(in.Value, span) && !withinWord(in.Value, span) {
			return of.sent().At(in.seen(), span)
		}
	}
	if bare := of.uncommented(); bare != of.sent() {
		if spans := bare.Occurrences(in.seen()); spans != nil && (len(bare.Collapsed()) >= align.Distinctive || align.StandsAlone(in.Value, spans[0])) {
			return copyWithout(htmlComment, of.Value, spans[0])
		}
	}
	if _, field := of.Skill(); field == declaration.SkillBody {
		if span, found := align.FilledIn(of.Value, in.Value); found && len(letters(align.Placeholder.ReplaceAllString(of.Value, ""))) >= minFilledIn {
			return copyWithout(align.Placeholder, of.Value, span)
		}
	}
	partial := of.copyIn(in, nil, anyPiece)
	isTelling := func(kept align.Span) bool {
		return kept[1]-kept[0] >= substantial || kept[0] == 0 && kept[1] >= 2*align.Distinctive
	}
	if partial.Whole || 2*partial.KeptBytes < len(of.uncommented().Collapsed()) && !slices.ContainsFunc(partial.Ranges, isTelling) {
		return align.Copy{}
	}
	return partial
}

var htmlComment = regexp.MustCompile(`(?s)<!--.*?-->`)

// uncommented is the text without its HTML comments, which some apps take out of a file.
func (s *source) uncommented() *align.Sent {
	if s.bare == nil {
		s.bare = s.sent()
		if text := htmlComment.ReplaceAllString(s.Value, ""); text != s.Value {
			s.bare = align.NewSent(text)
		}
	}
	return s.bare
}

// copyWithout is a copy of all but a pattern's matches, at a span. What stands between two of them may be too short to be found by itself.
func copyWithout(lost *regexp.Regexp, text string, span align.Span) align.Copy {
	found := align.Copy{Spans: []align.Span{span}}
	from, position := 0, 0
	for _, gap := range append(lost.FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		if kept := []rune(text[from:gap[0]]); len(kept) > 0 {
			found.Ranges = append(found.Ranges, align.Span{position, position + len(kept)})
			found.Kept, found.KeptBytes, found.KeptUTF16 = found.Kept+len(kept), found.KeptBytes+gap[0]-from, found.KeptUTF16+len(utf16.Encode(kept))
		}
		position, from = position+utf8.RuneCountInString(text[from:gap[1]]), gap[1]
	}
	return found
}

// blanked is a sample without some of its stretches. All else keeps its place.
func blanked(in *sample, spans []align.Span) *sample {
	if spans == nil {
		return in
	}
	rest, text := *in, []byte(in.Value)
	for _, span := range spans {
		clear(text[span[0]:span[1]])
	}
	rest.Value, rest.prepared = string(text), nil
	return &rest
}

func lettersWithin(text string, spans []align.Span) (count int) {
	for _, span := range spans {
		count += len(letters(text[span[0]:span[1]]))
	}
	return count
}

// confirmFiled is the second reading for a text of a workspace or a skill. It fails if the raw requests hold all of one
// that is said to be cut, or the start of one that is said to be lost, and no other text has those letters.
func (c *conversation) confirmFiled(of *source, kept int) error {
	if c.observer.capture.IsForeignEncoding(of.Source) {
		return nil // its letters may be there, with bytes between them that make them unreadable
	}
	probe, raw := letters(of.Value), c.letters
	if isDescription(of.Source) {
		raw = c.lettersOfLists
	}
	if kept == 0 {
		probe = probe[:min(len(probe), 4*probeLength)]
	}
	isOthers := func(other *source) bool { return other != of && strings.Contains(letters(other.Value), probe) }
	if len(probe) < probeLength || align.Index(raw(), probe) < 0 || slices.ContainsFunc(c.observer.sources, isOthers) {
		return nil
	}
	return fmt.Errorf("two readings disagree on %s: it was not found, yet its letters are in the raw requests", of)
}
