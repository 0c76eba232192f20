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
	// samples are the strings' own place. Elsewhere only a string that could be nobody else's counts.
	samples, elsewhere []*sample
	// strangers are all the servers' strings. A partial copy must not be as well theirs or, if there are rivals, the rivals'.
	strangers, rivals *pool
	// sharing lets one copy stand for several strings: a result often says the same in both its parts.
	sharing bool
	// names are strings that the samples are sure to hold, so a title that equals one needs a copy of its own.
	names []*source
	// near is what must stand on the line of a string that could be another's, if anything.
	near []string
}

func (s *scope) search(all finds) {
	// earlier counts the strings with the same text, each of which takes one copy.
	earlier := map[string]int{}
	for _, name := range s.names {
		earlier[name.Value]++
	}
	// An app that shows only one of two equal strings shows the description.
	sources := slices.Clone(s.sources)
	slices.SortStableFunc(sources, func(a, b *source) int { return strings.Compare(a.Last(), b.Last()) })
	// twins has the first string with each text. Where copies are shared, the others fare as it does.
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
				all.add(of, sighting{findDistinctive(of, in, s.strangers), in})
			}
		}
	}
}

// find looks for a string in one of its own samples, after passing over some copies.
func (s *scope) find(of *source, in *sample, taken int) align.Copy {
	spans := of.sent().Occurrences(in.seen())
	if len(spans) > 0 && !s.sharing {
		spans = of.sent().Apart(in.seen(), s.strangers.longerThan(of))
	}
	// In the app's own messages, words that a string of another kind has too are more likely that string.
	shared := s.near != nil && s.strangers.holds(of.sent().Collapsed(), func(other *source) bool {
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
	return findPart(of, in, cmp.Or(s.rivals, s.strangers))
}

// findPart looks for a cut copy, with a piece that no rival with another text has.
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
