package observe

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
)

// scope is some strings that arrive together, and the samples in which they are looked for.
type scope struct {
	sources []*source
	// samples are the parts of the requests where the strings belong. In the other parts, elsewhere,
	// only a whole copy of a long and unique string counts.
	samples, elsewhere []*sample
	// A partial copy counts only if it could not come from a competing string. The competitors are
	// the rivals or, if that is nil, allStrings: every string of every server.
	allStrings, rivals *pool
	// sharing lets one copy stand for several strings: a result often says the same in both its parts.
	sharing bool
	// names are strings that the samples are sure to hold, so a title that equals one needs a copy of its own.
	names []*source
	// near has names, such as the server's. If it is set, a short or ambiguous string counts only on a line with one of them.
	near []string
}

func (s *scope) search(all finds) {
	// earlier counts the strings with the same text, each of which takes one copy.
	earlier := map[string]int{}
	for _, name := range s.names {
		earlier[name.Value]++
	}
	// If a title and a description are equal and only one copy arrives, it counts for the description.
	sources := slices.Clone(s.sources)
	slices.SortStableFunc(sources, func(a, b *source) int { return strings.Compare(a.Last(), b.Last()) })
	// twins has the first string with each text. If the scope is sharing, later strings with that text get the same result.
	twins := map[string]*source{}
	for _, of := range sources {
		if twin := twins[of.Value]; twin != nil && s.sharing {
			all[of] = all[twin]
			continue
		}
		twins[of.Value] = of
		for _, in := range s.samples {
			if !all.isExact(of) {
				all.add(of, sighting{s.find(of, in, earlier[of.Value]), in})
			}
		}
		if !s.sharing {
			earlier[of.Value]++
		}
		for _, in := range s.elsewhere {
			if !all[of].fullest.Whole {
				all.add(of, sighting{findDistinctive(of, in, s.allStrings), in})
			}
		}
	}
}

// find looks for a string in one of its own samples, after passing over some copies.
func (s *scope) find(of *source, in *sample, taken int) align.Copy {
	spans := of.sent().Occurrences(in.seen())
	if len(spans) > 0 && !s.sharing {
		spans = of.sent().Apart(in.seen(), s.allStrings.longerThan(of))
	}
	// If a string of another kind has the same text, a copy in the app's own message more likely comes from that one.
	shared := s.near != nil && s.allStrings.holds(of.sent().Collapsed(), func(other *source) bool {
		return other.Value == of.Value && placeOf(other.Source) != placeOf(of.Source)
	})
	if shared || len(of.Value) < align.Distinctive {
		spans = slices.DeleteFunc(spans, func(span align.Span) bool { return withinWord(in.Value, span) || !s.isNear(of, in, span) })
	}
	switch {
	case len(spans) > taken:
		return of.sent().At(in.seen(), spans[taken])
	case shared:
		return align.Copy{}
	}
	return findPart(of, in, cmp.Or(s.rivals, s.allStrings))
}

// findPart looks for a cut copy. It needs a piece that no competing string has, unless that string's text is identical.
func findPart(of *source, in *sample, rivals *pool) align.Copy {
	partial := of.copyIn(in, nil, rivals.unlikeText(of))
	if partial.Whole {
		return align.Copy{}
	}
	return partial
}

// findDistinctive finds a whole copy of a string that is too long to be the app's own, and that no other string holds.
func findDistinctive(of *source, in *sample, all *pool) align.Copy {
	if len(of.Value) < align.Distinctive {
		return align.Copy{}
	}
	if spans := of.sent().Occurrences(in.seen()); len(spans) > 0 && all.unlike(of)(of.sent().Collapsed()) {
		return of.sent().At(in.seen(), spans[0])
	}
	return align.Copy{}
}

// isNear reports whether a string stands on a line with one of the names, without being that name.
func (s *scope) isNear(of *source, in *sample, span align.Span) bool {
	if s.near == nil {
		return true
	}
	before := in.Value[strings.LastIndexByte(in.Value[:span[0]], '\n')+1 : span[0]]
	after, _, _ := strings.Cut(in.Value[span[1]:], "\n")
	return align.StandsAlone(in.Value, span) && slices.ContainsFunc(s.near, func(name string) bool {
		return name != of.Value && strings.Contains(before+" "+after, name)
	})
}

func withinWord(text string, span align.Span) bool {
	isWord := func(r rune, _ int) bool { return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
	before, inside := text[:span[0]], text[span[0]:span[1]]
	return isWord(utf8.DecodeLastRuneInString(before)) && !strings.HasSuffix(before, `\n`) && isWord(utf8.DecodeRuneInString(inside)) ||
		isWord(utf8.DecodeRuneInString(text[span[1]:])) && isWord(utf8.DecodeLastRuneInString(inside))
}
