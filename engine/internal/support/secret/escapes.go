package secret

import (
	"encoding/json"
	"html"
	"iter"
	"net/url"
	"regexp"
	"sort"
	"strings"
	"sync"
)

// escape matches the escapes of URLs, JSON and HTML.
var escape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`%[[:xdigit:]]{2}|(\\u[dD][89abAB][[:xdigit:]]{2})?\\u[[:xdigit:]]{4}|\\["\\/bfnrt]|&#?\w{2,8};`)
})

func unescape(escaped string) (plain string) {
	switch escaped[0] {
	case '%':
		plain, _ = url.PathUnescape(escaped) // the pattern has checked it
	case '&':
		plain = html.UnescapeString(escaped)
	default:
		_ = json.Unmarshal([]byte(`"`+escaped+`"`), &plain) // as above
	}
	return plain
}

// reading is a text with some rounds of escapes undone.
type reading struct {
	text string
	// source gives the offset in the first text for an offset in this one.
	source func(offset int) int
}

// readings are a text itself, and what it becomes with each round of unescaping, as for a URL within JSON within JSON.
func readings(text string) iter.Seq[reading] {
	const mostRounds = 3
	return func(yield func(reading) bool) {
		r := reading{text, func(offset int) int { return offset }}
		for round := 0; yield(r) && round < mostRounds && strings.ContainsAny(r.text, `%\&`); round++ {
			next := r.unescaped()
			if next.text == r.text {
				return
			}
			r = next
		}
	}
}

func (r reading) unescaped() reading {
	// ends has, for each escape, where it ends in the new text and in the old.
	type end struct{ after, before int }
	var out strings.Builder
	ends := []end{{}}
	for _, span := range escape().FindAllStringIndex(r.text, -1) {
		out.WriteString(r.text[ends[len(ends)-1].before:span[0]] + unescape(r.text[span[0]:span[1]]))
		ends = append(ends, end{out.Len(), span[1]})
	}
	out.WriteString(r.text[ends[len(ends)-1].before:])
	return reading{out.String(), func(offset int) int {
		last := ends[sort.Search(len(ends), func(i int) bool { return ends[i].after > offset })-1]
		return r.source(min(last.before+offset-last.after, len(r.text)))
	}}
}
