package align

import (
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// layer is a text derived from another by local replacements, with the way back to it.
type layer struct {
	text   string
	source *layer
	edits  []edit
	search *Searchable
}

func (l *layer) searchable() *Searchable {
	if l.search == nil {
		l.search = NewSearchable(l.text)
	}
	return l.search
}

// edit is one replacement: where it begins and ends in the layer, and where it ends in the source.
type edit struct{ begin, here, there int32 }

// editAfter is the index of the first replacement that ends after an offset.
func (l *layer) editAfter(offset int) int {
	return sort.Search(len(l.edits), func(i int) bool { return int(l.edits[i].here) > offset })
}

// splits reports whether an offset lies within a replacement, such as between the dots that stand for "…".
func (l *layer) splits(offset int) bool {
	i := l.editAfter(offset)
	return i < len(l.edits) && int(l.edits[i].begin) < offset
}

// inSource maps an offset to the source. One within a replacement goes to its start.
func (l *layer) inSource(offset int) int {
	i := l.editAfter(offset)
	if i < len(l.edits) {
		offset = min(offset, int(l.edits[i].begin))
	}
	if i == 0 {
		return offset
	}
	return int(l.edits[i-1].there) + offset - int(l.edits[i-1].here)
}

// inOriginal maps an offset through all layers.
func (l *layer) inOriginal(offset int) int {
	for ; l.source != nil; l = l.source {
		offset = l.inSource(offset)
	}
	return offset
}

// rule rewrites text. match looks at a text that starts with one of the trigger
// bytes, and returns how many bytes to replace by what: 0 for none.
type rule struct {
	triggers [256]bool
	match    func(text string) (n int, replacement string)
}

func newRule(triggers string, match func(string) (int, string)) *rule {
	r := &rule{match: match}
	for i := range len(triggers) {
		r.triggers[triggers[i]] = true
	}
	return r
}

func (r *rule) apply(source *layer) *layer {
	text := source.text
	out := &layer{source: source, text: text}
	var built strings.Builder
	done := 0
	for i := 0; i < len(text); i++ {
		if !r.triggers[text[i]] {
			continue
		}
		// A lone space between two words, by far the commonest trigger, stays as it is.
		if text[i] == ' ' && i+1 < len(text) && !r.triggers[text[i+1]] {
			continue
		}
		n, replacement := r.match(text[i:])
		if n == 0 {
			continue
		}
		if done == 0 {
			built.Grow(len(text))
		}
		built.WriteString(text[done:i])
		built.WriteString(replacement)
		done, i = i+n, i+n-1
		if n > 1 || len(replacement) != 1 {
			out.edits = append(out.edits, edit{int32(built.Len() - len(replacement)), int32(built.Len()), int32(done)})
		}
	}
	if done > 0 {
		built.WriteString(text[done:])
		out.text = built.String()
	}
	return out
}

// collapse turns each run of white space into one space. It also closes "* /",
// which is how apps keep a text from ending a JSDoc comment.
var collapse = newRule(" \t\n\v\f\r*\xc2\xe1\xe2\xe3", func(text string) (int, string) {
	if text[0] == '*' {
		if n := leadingSpace(text[1:]); n > 0 && strings.HasPrefix(text[1+n:], "/") {
			return 1 + n, "*"
		}
		return 0, ""
	}
	return leadingSpace(text), " "
})

func leadingSpace(text string) int {
	return len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
}

// unescapeJSON decodes what it can: the text may be cut anywhere, and need not be JSON at all.
var unescapeJSON = newRule(`\`, func(text string) (int, string) {
	if len(text) < 2 {
		return 0, ""
	}
	if at := strings.IndexByte(`"\/bfnrt`, text[1]); at >= 0 {
		return 2, "\"\\/\b\f\n\r\t"[at : at+1]
	}
	first, ok := codeUnit(text)
	if !ok {
		return 0, ""
	}
	if second, ok := codeUnit(text[6:]); ok {
		if pair := utf16.DecodeRune(first, second); pair != utf8.RuneError {
			return 12, string(pair)
		}
	}
	return 6, string(first)
})

func codeUnit(text string) (rune, bool) {
	if len(text) < 6 || !strings.HasPrefix(text, `\u`) {
		return 0, false
	}
	unit, err := strconv.ParseUint(text[2:6], 16, 16)
	return rune(unit), err == nil
}

var entities = [][2]string{
	{"&lt;", "<"}, {"&gt;", ">"}, {"&amp;", "&"}, {"&quot;", `"`},
	{"&apos;", "'"}, {"&#39;", "'"}, {"&#34;", `"`}, {"&#x27;", "'"},
}

var unescapeXML = newRule("&", func(text string) (int, string) {
	for _, entity := range entities {
		if strings.HasPrefix(text, entity[0]) {
			return len(entity[0]), entity[1]
		}
	}
	return 0, ""
})

// lineNumber matches the number that an app puts before a line of a file that it has read.
var lineNumber = regexp.MustCompile(`\A\n *\d{1,6}(?:\t|→|: | ?\| ?)`)

// unnumber removes those numbers.
var unnumber = newRule("\n", func(text string) (int, string) { return len(lineNumber.FindString(text)), "\n" })

// uncomment removes the "*" or "//" that starts each line of a comment.
var uncomment = newRule("\n", func(text string) (int, string) {
	line := strings.TrimLeft(text[1:], " \t")
	for _, prefix := range []string{"*", "//"} {
		if rest, ok := strings.CutPrefix(line, prefix); ok && (rest == "" || rest[0] == ' ' || rest[0] == '\n') {
			return len(text) - len(rest), "\n"
		}
	}
	return 0, ""
})
