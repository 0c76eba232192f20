package shown

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// gramLength is how many letters in a row count as a piece of a text. A marker's word has as many.
const gramLength = 12

type gram [gramLength]rune

// letters is a text without what wrapping, borders and Markdown add or take away: all but letters, digits and emoji.
type letters struct {
	runes []rune
	// at is the place of each in the text, in code points, and line is its line there.
	at, line []int
}

func lettersOf(text string) (l letters) {
	const firstEmoji = 0x1F300
	at, line, escaped := -1, 0, false
	for _, r := range text {
		at++
		// JSON on the screen has \n for a line break.
		isEscape := escaped && strings.ContainsRune("nrt", r)
		escaped = r == '\\'
		switch {
		case r == '\n':
			line++
		case isEscape:
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r >= firstEmoji && unicode.IsSymbol(r):
			for _, part := range norm.NFKD.String(string(unicode.ToLower(r))) {
				if !unicode.IsMark(part) {
					l.runes, l.at, l.line = append(l.runes, part), append(l.at, at), append(l.line, line)
				}
			}
		}
	}
	return l
}

// grams yields each gram with the index of its first letter.
func (l letters) grams(yield func(int, gram) bool) {
	for i := range len(l.runes) - gramLength + 1 {
		if !yield(i, gram(l.runes[i:])) {
			return
		}
	}
}

func (l letters) String() string { return string(l.runes) }

// splitAt finds a word that is broken over two lines with other text between its halves, as beside a side bar.
// It gives the first of the two lines, or -1.
func splitAt(screen, word string) int {
	var above []string
	for n, line := range strings.Split(screen, "\n") {
		tokens := strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		for cut := 1; cut < len(word); cut++ {
			if anyHas(above, strings.HasSuffix, word[:cut]) && anyHas(tokens, strings.HasPrefix, word[cut:]) {
				return n - 1
			}
		}
		above = tokens
	}
	return -1
}

func anyHas(tokens []string, has func(token, part string) bool, part string) bool {
	for _, token := range tokens {
		if has(token, part) {
			return true
		}
	}
	return false
}
