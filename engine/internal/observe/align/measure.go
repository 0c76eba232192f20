package align

import (
	"iter"
	"math"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// suffixLength bounds Copy.Suffix, in code points.
const suffixLength = 80

// form is a sent text as it is looked for: with its white space collapsed, and perhaps folded too.
type form struct {
	text      string
	collapsed *layer
	folded    bool
	// core is the collapsed text without white space at its ends, and lead is where it starts.
	core  string
	lead  int
	grams gramIndex
}

func newForm(text string, r *rule) *form {
	collapsed := r.apply(&layer{text: text})
	trimmed := strings.TrimPrefix(collapsed.text, " ")
	return &form{
		text: text, collapsed: collapsed, folded: r == foldAndCollapse,
		core: strings.TrimSuffix(trimmed, " "), lead: len(collapsed.text) - len(trimmed),
	}
}

// copies yields the offset of each whole copy in a view.
func (s *form) copies(view *layer) iter.Seq[int] {
	return func(yield func(int) bool) {
		if s.core == "" || len(s.core) > len(view.text) {
			return
		}
		next := view.searchable().finder(s.core)
		for at := next(0); at >= 0; {
			// A full stop is not the first third of a notice's "…".
			switch {
			case view.splits(at) || view.splits(at+len(s.core)):
				at = next(at + 1)
			case yield(at):
				at = next(at + len(s.core))
			default:
				return
			}
		}
	}
}

// occurrences finds the whole copies, in the view that has most.
func (s *form) occurrences(views []*layer) (most []Span) {
	for _, view := range views {
		var spans []Span
		for at := range s.copies(view) {
			spans = append(spans, Span{view.inOriginal(at), view.inOriginal(at + len(s.core))})
		}
		if len(spans) > len(most) {
			most = spans
		}
	}
	return most
}

// whole measures the first whole copy, if there is one.
func (s *form) whole(views []*layer) (Copy, bool) {
	for _, view := range views {
		for at := range s.copies(view) {
			return s.measure(view, []piece{{0, at, len(s.core)}}), true
		}
	}
	return Copy{}, false
}

// partial measures the best partial copy, and gives it a score by which to compare readings.
func (s *form) partial(views []*layer, filter Filter) (fullest Copy, best int) {
	// A wrong reading can gain a few characters by chance, but it leaves gaps where the escapes are.
	const gapCost = 8
	best = math.MinInt32
	for _, view := range views {
		pieces := s.filtered(s.tidy(view, s.pieces(view.text)), filter)
		if len(pieces) == 0 {
			continue
		}
		found := s.measure(view, pieces)
		if score := found.visible - gapCost*len(found.Ranges); score > best {
			fullest, best = found, score
		}
	}
	return fullest, best
}

func (s *form) filtered(pieces []piece, filter Filter) []piece {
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
func (s *form) measure(view *layer, pieces []piece) Copy {
	decoded := view.source
	var found Copy
	var kept []Span // bytes of the sent text
	var cuts []int  // where each of them ends in the decoded text
	taken := 0
	counted, countedTo := 0, 0 // the code points of the sent text up to a byte
	for _, p := range pieces {
		begin, end := s.collapsed.inSource(s.lead+p.sent), s.collapsed.inSource(s.lead+p.sentEnd())
		from, to := view.inSource(p.seen), view.inSource(p.seenEnd())
		found.Spans = append(found.Spans, Span{decoded.inOriginal(from), decoded.inOriginal(to)})
		if s.folded {
			// Invisible characters at either end belong to the piece beside them.
			first, last := begin, end
			if p.sent == 0 {
				first = 0
			}
			if p.sentEnd() == len(s.core) {
				last = len(s.text)
			}
			counted += utf8.RuneCountInString(s.text[countedTo:first])
			countedTo = first
			found.Changes = append(found.Changes, changes(s.text[first:last], withInvisibleEnds(decoded.text, from, to), counted)...)
		}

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
			if !isBlank(r) {
				found.visible++
			}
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

// withInvisibleEnds is a stretch of a text, with the invisible characters that touch it.
func withInvisibleEnds(text string, from, to int) string {
	return text[len(strings.TrimRightFunc(text[:from], isInvisible)) : len(text)-len(strings.TrimLeftFunc(text[to:], isInvisible))]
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
		count++
		if count > suffixLength {
			return strings.Clone(line[:i])
		}
	}
	return strings.Clone(line)
}
