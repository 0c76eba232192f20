package align

import (
	"index/suffixarray"
	"iter"
	"slices"
	"sort"
	"strings"
)

// Searchable is a text that is searched again and again. The first searches scan it, and then it is
// indexed, so that many searches cost little more than one. It is not safe for concurrent use.
type Searchable struct {
	text     string
	searches int
	index    *suffixarray.Index
}

// NewSearchable prepares nothing yet.
func NewSearchable(text string) *Searchable { return &Searchable{text: text} }

// isIndexed counts a search, and builds the index once scanning has cost about as much as that will.
func (s *Searchable) isIndexed() bool {
	const scans, shortest = 200, 1024
	if s.searches++; s.index == nil && s.searches > scans && len(s.text) >= shortest {
		s.index = suffixarray.New([]byte(s.text))
	}
	return s.index != nil
}

// Has reports whether the text holds a needle.
func (s *Searchable) Has(needle string) bool {
	if needle != "" && s.isIndexed() {
		return len(s.index.Lookup([]byte(needle), 1)) > 0
	}
	return Index(s.text, needle) >= 0
}

// finder returns a function that gives the offset of a needle's first copy from an offset on, or -1.
func (s *Searchable) finder(needle string) func(from int) int {
	if !s.isIndexed() {
		return func(from int) int {
			if at := Index(s.text[from:], needle); at >= 0 {
				return from + at
			}
			return -1
		}
	}
	offsets := s.index.Lookup([]byte(needle), -1)
	slices.Sort(offsets)
	return func(from int) int {
		if i, _ := slices.BinarySearch(offsets, from); i < len(offsets) {
			return offsets[i]
		}
		return -1
	}
}

// Pool is some sent texts, among which those that hold a piece are looked up. It is not safe for concurrent use.
type Pool struct {
	count int
	text  func(i int) *Sent
	// scanned counts the texts that lookups have gone through. starts has the offset of each text in the index.
	scanned int
	index   *suffixarray.Index
	starts  []int
}

// NewPool takes the number of texts, and a function that prepares one when it is first needed.
func NewPool(count int, text func(i int) *Sent) *Pool { return &Pool{count: count, text: text} }

// Holding yields the number of each text that Holds a piece, in no fixed order.
func (p *Pool) Holding(piece string) iter.Seq[int] {
	const scans, fewest = 100, 32
	if p.index == nil && p.count >= fewest && p.scanned > scans*p.count {
		p.buildIndex()
	}
	if p.index != nil && piece != "" {
		return p.lookUp(piece)
	}
	return func(yield func(int) bool) {
		for i := range p.count {
			if p.scanned++; p.text(i).Holds(piece) && !yield(i) {
				return
			}
		}
	}
}

func (p *Pool) buildIndex() {
	var all []byte
	for i := range p.count {
		// A collapsed text has no line break, so no piece can span two texts.
		text := p.text(i)
		p.starts, all = append(p.starts, len(all)), append(append(all, text.exact.core...), '\n')
		if !text.plain {
			all = append(append(all, text.folded().core...), '\n')
		}
	}
	p.index = suffixarray.New(all)
}

// lookUp asks the index for ever more copies, since most callers stop at the first or second text.
func (p *Pool) lookUp(piece string) iter.Seq[int] {
	return func(yield func(int) bool) {
		met := map[int]bool{}
		for most := 4; ; most *= 8 {
			offsets := p.index.Lookup([]byte(piece), most)
			for _, offset := range offsets {
				after, _ := slices.BinarySearch(p.starts, offset+1)
				if !met[after-1] && !yield(after-1) {
					return
				}
				met[after-1] = true
			}
			if len(offsets) < most {
				return
			}
		}
	}
}

// MayShare is a quick test before In. It is false only if seen has no Distinctive stretch of the text that isOwn accepts.
// isOwn must accept every stretch that holds one which it accepts.
func (s *Sent) MayShare(seen *Seen, isOwn func(stretch string) bool) bool {
	return s.exact.mayShare(seen.views, isOwn) || s.mayBeAltered(seen) && s.folded().mayShare(seen.folded(), isOwn)
}

func (s *form) mayShare(views []*layer, isOwn func(string) bool) bool {
	core := s.core
	return len(core) >= Distinctive && slices.ContainsFunc(views, func(view *layer) bool {
		text := view.searchable()
		if !text.isIndexed() {
			return true // In is as quick as this test would be
		}
		// This goes through the longest stretches that the two texts share.
		for from := 0; from+Distinctive <= len(core); {
			to := from + Distinctive
			if !text.Has(core[from:to]) {
				from++
				continue
			}
			to += sort.Search(len(core)-to, func(more int) bool { return !text.Has(core[from : to+more+1]) })
			if isOwn(strings.Trim(core[from:to], " ")) {
				return true
			} else if to == len(core) {
				break
			}
			from += 1 + sort.Search(to-from, func(skip int) bool { return text.Has(core[from+1+skip : to+1]) })
		}
		return false
	})
}
