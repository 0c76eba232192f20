// Package align finds which parts of a sent text survive in a text that an app
// gave its model. It sees through JSON and XML escaping, comment prefixes,
// indentation and collapsed white space, and trusts no notice.
package align

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// suffixLength bounds Copy.Suffix, in code points.
const suffixLength = 80

// maxEscapes is how many times over a text may have been put into a JSON string.
const maxEscapes = 3

// Seen is a string from a model request, with each way of reading it.
type Seen struct {
	// views are collapsed layers; their sources are the decoded texts.
	views []*layer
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
	for _, r := range []*rule{unescapeXML, uncomment} {
		for _, reading := range readings {
			derive(r, reading)
		}
	}
	for i, reading := range readings {
		readings[i] = collapse.apply(reading)
	}
	return &Seen{readings}
}

// Sent is a server's string. It is safe for concurrent use.
type Sent struct {
	text      string
	collapsed *layer
	// core is the collapsed text without white space at its ends, and lead is where it starts.
	core  string
	lead  int
	grams gramIndex
}

// NewSent prepares a string to be looked for.
func NewSent(text string) *Sent {
	collapsed := collapse.apply(&layer{text: text})
	trimmed := strings.TrimPrefix(collapsed.text, " ")
	return &Sent{text: text, collapsed: collapsed, core: strings.TrimSuffix(trimmed, " "), lead: len(collapsed.text) - len(trimmed)}
}

// Collapsed is the text with its white space normalised, the form in which Filter gets pieces.
func (s *Sent) Collapsed() string { return s.core }

// Span is a half-open range.
type Span = [2]int

// Copy is what one seen text holds of a sent text.
type Copy struct {
	// Ranges are the surviving code points of the sent text.
	Ranges []Span
	// Kept is their length in code points, UTF-8 bytes and UTF-16 units.
	Kept, KeptBytes, KeptUTF16 int
	Whole                      bool
	// Suffix is what follows the first cut, to the end of its line.
	Suffix string
	// Spans are the bytes of the seen text that hold the ranges.
	Spans []Span
}

// Filter decides which pieces of a partial copy are evidence. It gets them all, in order.
type Filter func(pieces []string) (keep []bool)

// Occurrences finds the whole copies of the text, as bytes of the seen text.
func (s *Sent) Occurrences(seen *Seen) []Span {
	var most []Span
	for _, view := range seen.views {
		var spans []Span
		for from := 0; s.core != ""; {
			at := index(view.text[from:], s.core)
			if at < 0 {
				break
			}
			from += at + len(s.core)
			spans = append(spans, Span{view.inOriginal(from - len(s.core)), view.inOriginal(from)})
		}
		if len(spans) > len(most) {
			most = spans
		}
	}
	return most
}

// In returns the fullest copy in seen; its Kept is 0 if there is none. filter may be nil.
func (s *Sent) In(seen *Seen, filter Filter) Copy {
	if s.core == "" {
		return Copy{}
	}
	for _, view := range seen.views {
		if at := index(view.text, s.core); at >= 0 {
			return s.measure(view, []piece{{0, at, len(s.core)}})
		}
	}
	// A wrong reading can gain a few characters by chance, but it leaves gaps where the escapes are.
	const gapCost = 8
	var fullest Copy
	best := math.MinInt
	for _, view := range seen.views {
		pieces := s.filtered(s.tidy(view, s.pieces(view.text)), filter)
		if len(pieces) == 0 {
			continue
		}
		found := s.measure(view, pieces)
		if score := found.Kept - gapCost*len(found.Ranges); score > best {
			fullest, best = found, score
		}
	}
	return fullest
}

func (s *Sent) filtered(pieces []piece, filter Filter) []piece {
	if filter == nil || len(pieces) == 0 {
		return pieces
	}
	texts := make([]string, len(pieces))
	for i, p := range pieces {
		texts[i] = s.core[p.sent:p.sentEnd()]
	}
	var kept []piece
	for i, keep := range filter(texts) {
		if keep {
			kept = append(kept, pieces[i])
		}
	}
	return kept
}

// measure turns pieces of the collapsed texts into ranges of the sent text.
func (s *Sent) measure(view *layer, pieces []piece) Copy {
	decoded := view.source
	var found Copy
	var kept []Span // bytes of the sent text
	var cuts []int  // where each of them ends in the decoded text
	taken := 0
	for _, p := range pieces {
		begin, end := s.collapsed.inSource(s.lead+p.sent), s.collapsed.inSource(s.lead+p.sentEnd())
		from, to := view.inSource(p.seen), view.inSource(p.seenEnd())
		found.Spans = append(found.Spans, Span{decoded.inOriginal(from), decoded.inOriginal(to)})

		// White space beside a cut counts only if it is there as it was sent.
		begin -= sharedSpace(s.text[:begin], decoded.text[min(from, taken):from], true)
		n := sharedSpace(s.text[end:], decoded.text[to:], false)
		end, to, taken = end+n, to+n, to+n
		if p.sent == 0 {
			begin = 0
		}
		if p.sentEnd() == len(s.core) {
			end = len(s.text)
		}
		if last := len(kept) - 1; last >= 0 && (begin <= kept[last][1] || leadingSpace(s.text[kept[last][1]:]) >= begin-kept[last][1]) {
			kept[last][1], cuts[last] = end, to
			continue
		}
		kept, cuts = append(kept, Span{begin, end}), append(cuts, to)
	}
	position, done := 0, 0
	for _, span := range kept {
		position += utf8.RuneCountInString(s.text[done:span[0]])
		begin := position
		for _, r := range s.text[span[0]:span[1]] {
			position++
			found.KeptUTF16 += utf16.RuneLen(r)
		}
		found.Ranges = append(found.Ranges, Span{begin, position})
		found.Kept += position - begin
		found.KeptBytes += span[1] - span[0]
		done = span[1]
	}
	found.Whole = found.KeptBytes == len(s.text)
	if kept[0][1] < len(s.text) {
		found.Suffix = suffix(decoded.text[cuts[0]:])
	}
	return found
}

// sharedSpace counts the bytes of white space that both texts start with, or end with.
func sharedSpace(a, b string, atEnd bool) int {
	if atEnd {
		shared := a[len(a)-commonSuffix(a, b):]
		return len(shared) - len(strings.TrimRightFunc(shared, unicode.IsSpace))
	}
	return leadingSpace(a[:commonPrefix(a, b)])
}

// suffix is the rest of a line. A notice that starts on a line of its own is taken from there.
func suffix(rest string) string {
	line, _, _ := strings.Cut(strings.TrimLeft(rest, "\r\n"), "\n")
	count := 0
	for i := range line {
		if count++; count > suffixLength {
			return strings.Clone(line[:i])
		}
	}
	return strings.Clone(line)
}
