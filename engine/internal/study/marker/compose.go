package marker

import (
	"cmp"
	"regexp"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
)

// word is one marker on its way into one string.
type word struct {
	*Marker
	placed *Placed
	runes  []rune
	begin  int
}

func (w *word) end() int { return w.begin + len(w.runes) }

// compose builds a final string: the words at their positions, the author's
// text flowing around them, and padding in what is left. salt makes the padding
// differ from that of other strings.
func compose(text declaration.Text, words []*word, salt int) ([]rune, *Error) {
	body := separate([]rune(text.Value), words)
	length, fill, err := measure(text.Source, len(body), words)
	if err != nil {
		return nil, err
	}
	for _, w := range words {
		w.begin = w.At
		if w.At == End {
			w.begin = length - len(w.runes)
		}
	}
	slices.SortStableFunc(words, func(a, b *word) int { return cmp.Compare(a.begin, b.begin) })

	final := make([]rune, 0, length)
	flowTo := func(end int) {
		n := min(len(body), end-len(final))
		final, body = append(final, body[:n]...), body[n:]
		for len(final) < end {
			final = append(final, padding(fill, salt, len(final)))
		}
	}
	for i, w := range words {
		if i > 0 && w.begin < words[i-1].end() {
			return nil, blame(w.Marker, "at", "it overlaps marker %q, which takes code points %d to %d of %s",
				words[i-1].Name, words[i-1].begin, words[i-1].end()-1, text.Source)
		}
		if text.Source.Answer() == "text" {
			w.begin += restOfPlaceholder(body, w.begin-len(final))
		}
		flowTo(w.begin)
		final = append(final, w.runes...)
		w.placed.Sites = append(w.placed.Sites, Site{text.Source.String(), w.begin})
	}
	flowTo(length)
	return final, nil
}

var placeholder = regexp.MustCompile(`\{\{[^{}\s]+\}\}`)

// restOfPlaceholder counts the code points from a position to the end of the {{name}} that it would split, if any.
func restOfPlaceholder(body []rune, at int) int {
	text := string(body)
	for _, span := range placeholder.FindAllStringIndex(text, -1) {
		if from, to := utf8.RuneCountInString(text[:span[0]]), utf8.RuneCountInString(text[:span[1]]); from < at && at < to {
			return to - at
		}
	}
	return 0
}

// separate keeps a word at either end from running into the author's text.
func separate(body []rune, words []*word) []rune {
	if len(body) == 0 {
		return body
	}
	for _, w := range words {
		switch {
		case w.At == Start && !unicode.IsSpace(body[0]) && !unicode.IsSpace(w.runes[len(w.runes)-1]):
			body = slices.Insert(body, 0, ' ')
		case w.At == End && !unicode.IsSpace(body[len(body)-1]) && !unicode.IsSpace(w.runes[0]):
			body = append(body, ' ')
		}
	}
	return body
}

// measure settles the final string's length and fill, on which its markers must agree.
func measure(path declaration.Source, bodyLength int, words []*word) (length int, fill string, err *Error) {
	var sized *word
	needed, reach, endLength := bodyLength, 0, 0
	for _, w := range words {
		switch {
		case w.Length > limits.TextLength:
			return 0, "", blame(w.Marker, "length", "%d is past the limit of %d code points", w.Length, limits.TextLength)
		case w.At > limits.TextLength:
			return 0, "", blame(w.Marker, "at", "%d is past the limit of %d code points", w.At, limits.TextLength)
		case w.Length > 0 && sized != nil && sized.Length != w.Length:
			return 0, "", blame(w.Marker, "length", "marker %q gives %s the length %d", sized.Name, path, sized.Length)
		case w.Fill != "" && fill != "" && w.Fill != fill:
			return 0, "", blame(w.Marker, "fill", "another marker fills %s with %q", path, fill)
		case w.Length > 0:
			sized = w
		}
		fill = cmp.Or(w.Fill, fill)
		needed += len(w.runes)
		if w.At == End {
			endLength = len(w.runes)
		} else {
			reach = max(reach, w.At+len(w.runes))
		}
	}
	if sized == nil {
		length = max(needed, reach+endLength)
		if length > limits.TextLength {
			return 0, "", blame(words[0].Marker, "in", "%s is past the limit of %d code points", path, limits.TextLength)
		}
		return length, fill, nil
	}
	if sized.Length < needed {
		return 0, "", blame(sized.Marker, "length", "%s needs %d code points for its text and markers", path, needed)
	}
	for _, w := range words {
		if w.At+len(w.runes) > sized.Length {
			return 0, "", blame(w.Marker, "at", "the word would end at %d, past the length %d", w.At+len(w.runes), sized.Length)
		}
	}
	return sized.Length, fill, nil
}
