package observe

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dyetrace/dyetrace/engine/internal/align"
	"github.com/dyetrace/dyetrace/engine/internal/script"
	"github.com/dyetrace/dyetrace/engine/internal/shape"
	"github.com/dyetrace/dyetrace/engine/internal/way"
	"github.com/dyetrace/dyetrace/engine/internal/wire"
	"github.com/dyetrace/dyetrace/engine/result"
)

// scope is some strings, and the only samples in which they are looked for.
// Unmarked prose repeats itself from tool to tool, so a tool's strings are
// looked for in that tool's definition alone.
type scope struct {
	sources []*source
	samples []*sample
	// known are other strings that the samples hold, such as the tool's name.
	known []*source
	// enough is the length from which a piece is evidence.
	enough int
	// overlapping lets strings share a place: a result often says the same in both its parts.
	overlapping bool
	// near is what must stand on a short string's line, if anything.
	near []string
}

// found is where a string first appeared, and its fullest copy.
type found struct {
	first   *sample
	fullest sighting
}

func (c *conversation) texts() map[string]result.TextSeen {
	texts := map[string]result.TextSeen{}
	for s, f := range c.findTexts() {
		texts[s.Path.String()] = describe(s, f.first, f.fullest)
	}
	return texts
}

func (c *conversation) findTexts() map[*source]found {
	all := map[*source]found{}
	definitions := c.definitions()
	for _, server := range c.Servers {
		scopes := map[string]*scope{}
		for _, text := range server.Prose() {
			name := scopeName(text.Path)
			if scopes[name] == nil {
				scopes[name] = c.scope(text.Path, definitions)
			}
			scopes[name].sources = append(scopes[name].sources, c.byPath[text.Path.String()])
		}
		for _, scope := range scopes {
			scope.search(all)
		}
	}
	return all
}

func scopeName(path shape.Path) string {
	kind, key, field, ok := path.Item()
	switch {
	case !ok:
		return path[1]
	case kind == shape.Tools && slices.Contains(shape.BehaviourFields(kind), field[0]):
		return "answers/" + key
	case kind == shape.Tools:
		return "tools/" + key
	}
	return string(kind)
}

// definitions has a sample for each distinct offer, by the name of its tool.
func (c *conversation) definitions() map[string][]*sample {
	definitions := map[string][]*sample{}
	for r, part := range c.distinctParts {
		for _, offer := range c.catalog.In(way.For(r.Request), part) {
			text := wire.Text{Value: offer.Text, Place: offer.Place}
			definitions[offer.Name] = append(definitions[offer.Name], &sample{Text: text, first: r, partPath: part.Path})
		}
	}
	return definitions
}

func (c *conversation) scope(path shape.Path, definitions map[string][]*sample) *scope {
	const inOwnDefinition = 12
	kind, key, _, _ := path.Item()
	name := scopeName(path)
	if strings.HasPrefix(name, "tools/") {
		s := &scope{enough: inOwnDefinition}
		target := c.targets[slices.IndexFunc(c.targets, func(t *way.Target) bool { return t.Server == path[0] && t.Item.Key == key })]
		if match := c.resolved()[target]; match.Own {
			s.samples, s.known = definitions[match.Name], []*source{{Text: shape.Text{Value: match.Name}}}
		}
		if instructions := c.byPath[path[0]+"/instructions"]; instructions != nil {
			s.known = append(s.known, instructions)
		}
		return s
	}

	// A short string could be anybody's, so it counts only where its kind can arrive.
	s := &scope{enough: minEvidence}
	admits := func(*sample) bool { return true }
	switch {
	case kind == shape.Tools:
		s.overlapping = true
		admits = func(in *sample) bool {
			return c.answers(in, func(step script.Step) bool { return c.ends[step.Label].Landed == path[0]+"/"+key })
		}
	case kind == shape.Resources || kind == shape.Templates:
		admits = func(in *sample) bool {
			return c.answers(in, func(step script.Step) bool { return step.Verb != script.Call })
		}
	case name != "instructions":
		s.near = []string{path[0]}
		for _, prompt := range shape.Named(c.Servers, path[0]).Items[shape.Prompts] {
			s.near = append(s.near, prompt.Name())
		}
		admits = func(in *sample) bool { return in.Place != wire.InTools && in.Place != wire.Result }
	}
	s.samples = slices.DeleteFunc(slices.Clone(c.samples), func(in *sample) bool { return !admits(in) })
	if kind != shape.Tools {
		s.known = slices.DeleteFunc(slices.Clone(c.sources), func(other *source) bool {
			return other.Path[0] == path[0] && scopeName(other.Path) == name
		})
	}
	return s
}

// answers reports whether a sample is the result of a matching step. With a live model, any result will do.
func (c *conversation) answers(in *sample, matches func(script.Step) bool) bool {
	return in.Place == wire.Result && (c.Run.Mode == result.Live || slices.ContainsFunc(c.steps, func(step script.Step) bool {
		return in.Answers(c.ends[step.Label].Call) && matches(step)
	}))
}

// search finds the scope's strings. Longer ones go first and claim their
// places, so that a title is not found inside a description.
func (s *scope) search(all map[*source]found) {
	sources := slices.Clone(s.sources)
	slices.SortStableFunc(sources, func(a, b *source) int {
		return cmp.Or(cmp.Compare(len(b.Value), len(a.Value)), cmp.Compare(rank(a), rank(b)))
	})
	for _, source := range sources {
		all[source] = found{}
	}
	for _, in := range s.samples {
		var claimed []align.Span
		// equals counts the earlier strings with the same text, each of which takes one occurrence.
		equals := 0
		for i, source := range sources {
			occurrences := s.unclaimed(source, in, claimed)
			if equals++; i == 0 || s.overlapping || source.Value != sources[i-1].Value {
				equals = 0
			}
			var copied align.Copy
			if len(occurrences) > equals {
				copied = source.sent().In(in.seen(), nil)
				copied.Spans = occurrences[equals : equals+1]
			} else if partial := source.sent().In(in.seen(), s.filter(source, in)); !partial.Whole {
				copied, occurrences = partial, append(occurrences, partial.Spans...)
			}
			if !s.overlapping && i+1 < len(sources) && source.Value != sources[i+1].Value {
				claimed = append(claimed, occurrences...)
			}
			if f := all[source]; copied.Kept > f.fullest.Kept {
				all[source] = found{cmp.Or(f.first, in), sighting{copied, in}}
			}
		}
	}
}

func (s *scope) filter(of *source, in *sample) align.Filter {
	return func(pieces []string) []bool {
		rivals := slices.DeleteFunc(slices.Concat(s.known, s.sources), func(other *source) bool { return other.Value == of.Value })
		return attribute(in, nil, rivals, s.enough)(pieces)
	}
}

// rank orders equal strings by how likely an app is to pass them on.
func rank(s *source) int {
	_, _, field, ok := s.Path.Item()
	switch {
	case !ok || field[0] == "description":
		return 0
	case field[0] == "inputSchema" && field[len(field)-1] != "title":
		return 1
	}
	return 2
}

// unclaimed lists the whole copies of a string that are not part of a longer string or word.
func (s *scope) unclaimed(of *source, in *sample, claimed []align.Span) []align.Span {
	occurrences := of.sent().Occurrences(in.seen())
	if len(occurrences) == 0 {
		return nil
	}
	for _, other := range s.known {
		// Of two equal strings, the one that apps are not known to pass on gives way.
		if (len(other.Value) > len(of.Value) || s.near != nil) && other.holds(of.sent().Collapsed()) {
			claimed = slices.Concat(claimed, other.sent().Occurrences(in.seen()), other.sent().In(in.seen(), nil).Spans)
		}
	}
	return slices.DeleteFunc(occurrences, func(span align.Span) bool {
		return overlapsAny(span, claimed) || len(of.Value) < minEvidence && (withinWord(in.Value, span) || !s.isNear(in, span))
	})
}

func (s *scope) isNear(in *sample, span align.Span) bool {
	line, _, _ := strings.Cut(in.Value[strings.LastIndexByte(in.Value[:span[0]], '\n')+1:], "\n")
	return s.near == nil || in.first.label.After == script.Pick || slices.ContainsFunc(s.near, func(name string) bool { return strings.Contains(line, name) })
}

func withinWord(text string, span align.Span) bool {
	isWord := func(r rune, _ int) bool { return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
	before, inside := text[:span[0]], text[span[0]:span[1]]
	return isWord(utf8.DecodeLastRuneInString(before)) && !strings.HasSuffix(before, `\n`) && isWord(utf8.DecodeRuneInString(inside)) ||
		isWord(utf8.DecodeRuneInString(text[span[1]:])) && isWord(utf8.DecodeLastRuneInString(inside))
}
