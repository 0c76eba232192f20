// Package align finds which parts of a sent text survive in a text that an app
// gave its model. It sees through JSON and XML escaping, comment prefixes, line numbers,
// indentation and collapsed white space, and trusts no notice of a cut.
//
// A copy that differs only by Unicode normalisation or by invisible characters
// has arrived too. Its Changes say where it differs.
package align

import (
	"strings"
	"sync"
)

// maxEscapes is how many times over a text may have been put into a JSON string.
const maxEscapes = 3

// Seen is a string from a model request, with each way of reading it. It is not safe for concurrent use.
type Seen struct {
	text string
	// views are collapsed layers; their sources are the decoded texts.
	views []*layer
	// folded are the same readings, folded.
	folded func() []*layer
	// hasInvisible says that a reading holds an invisible character.
	hasInvisible func() bool
}

// NewSeen prepares a string for searching.
func NewSeen(text string) *Seen {
	readings := []*layer{{text: text}}
	derive := func(r *rule, from *layer) {
		if derived := r.apply(from); len(derived.text) != len(from.text) {
			readings = append(readings, derived)
		}
	}
	for i := 0; i < maxEscapes && i < len(readings) && strings.Contains(readings[i].text, `\`); i++ {
		derive(unescapeJSON, readings[i])
	}
	for _, r := range []*rule{unescapeXML, uncomment, unnumber} {
		for _, reading := range readings {
			derive(r, reading)
		}
	}
	applied := func(r *rule) (views []*layer) {
		for _, reading := range readings {
			views = append(views, r.apply(reading))
		}
		return views
	}
	return &Seen{
		text:   text,
		views:  applied(collapse),
		folded: sync.OnceValue(func() []*layer { return applied(foldAndCollapse) }),
		hasInvisible: sync.OnceValue(func() bool {
			return strings.ContainsFunc(text, isInvisible) || strings.ContainsFunc(readings[len(readings)-1].text, isInvisible)
		}),
	}
}

// Sent is a server's string. It is safe for concurrent use.
type Sent struct {
	exact  *form
	folded func() *form
	plain  bool
}

// NewSent prepares a string to be looked for.
func NewSent(text string) *Sent {
	return &Sent{
		exact:  newForm(text, collapse),
		folded: sync.OnceValue(func() *form { return newForm(text, foldAndCollapse) }),
		plain:  isPlain(text),
	}
}

// Collapsed is the text with each run of white space as one space.
func (s *Sent) Collapsed() string { return s.exact.core }

// Holds reports whether the text has a piece in it, in either of the forms in which a Filter gets pieces.
func (s *Sent) Holds(piece string) bool {
	return Index(s.exact.core, piece) >= 0 || !s.plain && Index(s.folded().core, piece) >= 0
}

// mayBeAltered reports whether folding could find more than an exact search does.
func (s *Sent) mayBeAltered(seen *Seen) bool { return !s.plain || seen.hasInvisible() }

// Span is a half-open range.
type Span = [2]int

// Copy is what one seen text holds of a sent text.
type Copy struct {
	// Ranges are the surviving code points of the sent text.
	Ranges []Span
	// Kept is their length in code points, UTF-8 bytes and UTF-16 units.
	Kept, KeptBytes, KeptUTF16 int
	Whole                      bool
	// Changes are the places within the ranges where the copy is spelt differently.
	Changes []Change
	// Suffix is what follows the first cut, to the end of its line.
	Suffix string
	// Spans are the bytes of the seen text that hold the ranges.
	Spans []Span
	// visible is Kept without white space and invisible characters, since those can match beside a cut by chance.
	visible int
}

// Beats reports whether a copy is fuller than another, or as full and unaltered.
func (c Copy) Beats(other Copy) bool {
	return c.Kept > other.Kept || c.Kept == other.Kept && c.Kept > 0 && len(c.Changes) == 0 && len(other.Changes) > 0
}

// Filter decides which pieces of a partial copy are evidence. It gets them all, in order.
type Filter func(pieces []string) (keep []bool)

// Occurrences finds the whole copies of the text, as bytes of the seen text.
// Altered copies count only if there is no exact one.
func (s *Sent) Occurrences(seen *Seen) []Span {
	if spans := s.exact.occurrences(seen.views); len(spans) > 0 || !s.mayBeAltered(seen) {
		return spans
	}
	return s.folded().occurrences(seen.folded())
}

// In returns the fullest copy in seen; its Kept is 0 if there is none. filter may be nil.
func (s *Sent) In(seen *Seen, filter Filter) Copy {
	if whole, ok := s.exact.whole(seen.views); ok {
		return whole
	}
	exact, exactScore := s.exact.partial(seen.views, filter)
	if !s.mayBeAltered(seen) {
		return exact
	}
	if whole, ok := s.folded().whole(seen.folded()); ok {
		return whole
	}
	folded, foldedScore := s.folded().partial(seen.folded(), filter)
	// The "…" of a notice folds to three dots, which the lost text may start with by chance.
	byChance := len(folded.Changes) == 1 && folded.Changes[0].Seen == "…"
	if foldedScore > exactScore && !byChance {
		return folded
	}
	return exact
}

// Key is the same for texts that differ only by normalisation, invisible characters and white space.
func Key(text string) string { return newForm(text, foldAndCollapse).core }
