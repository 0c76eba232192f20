package align

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Claude Code normalises a server's text and strips the characters that show nothing.
// Folding does the same to both texts, so that such a copy still matches.

// isInvisible reports whether a character has no glyph of its own: a control or
// format character, a variation selector, or a private or unassigned code point.
func isInvisible(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && !unicode.IsSpace(r)
	}
	return !unicode.IsGraphic(r) && !unicode.IsSpace(r) || unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// isPlain reports whether a text is printable ASCII, which no normalisation changes.
func isPlain(text string) bool {
	for i := range len(text) {
		if c := text[i]; c > '~' || c < ' ' && (c < '\t' || c > '\r') {
			return false
		}
	}
	return true
}

// Fold gives the same result for a text and for any normal form of it, with or without its invisible characters.
func Fold(text string) string {
	if isPlain(text) {
		return text
	}
	return norm.NFKD.String(strings.Map(func(r rune) rune {
		if isInvisible(r) {
			return -1
		}
		return r
	}, text))
}

// clusterLength is the bytes of a text's first character, with the marks and invisible characters that follow it.
func clusterLength(text string) int {
	for i, r := range text {
		if i > 0 && !unicode.IsMark(r) && !isInvisible(r) {
			return i
		}
	}
	return len(text)
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || isInvisible(r) }

// foldAndCollapse is the rule collapse for folded text.
var foldAndCollapse = newRule(foldTriggers(), func(text string) (int, string) {
	if text[0] == '*' {
		return collapse.match(text)
	}
	rest := strings.TrimLeftFunc(text, isBlank)
	blank, next := text[:len(text)-len(rest)], rest[:clusterLength(rest)]
	switch {
	case blank == "":
		if folded := strings.TrimPrefix(Fold(next), " "); folded != next {
			return len(next), folded
		}
		return 0, ""
	case !strings.ContainsFunc(blank, unicode.IsSpace) || isLooseAccent(next):
		return len(blank), ""
	}
	return len(blank), " "
})

// isLooseAccent reports whether a text starts with an accent that has no letter, such as "´".
// Normalising puts a space before it, so folding ignores any space there.
func isLooseAccent(text string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimPrefix(Fold(text), " "))
	return unicode.IsMark(first)
}

// foldTriggers are the bytes that can start white space, an invisible character or one outside ASCII.
func foldTriggers() string {
	triggers := []byte{'*', 0x7f}
	for b := range 256 {
		if b <= ' ' || b >= 0xc2 {
			triggers = append(triggers, byte(b))
		}
	}
	return string(triggers)
}

// Change is a place where a copy spells the sent text differently.
type Change struct {
	// At counts code points of the sent text. Seen is "" for characters that were taken out.
	At         int
	Sent, Seen string
}

// changes compares two stretches that fold alike. at is where sent begins in its whole text.
func changes(sent, seen string, at int) (found []Change) {
	for {
		space := leadingSpace(sent)
		at += utf8.RuneCountInString(sent[:space])
		sent, seen = sent[space:], seen[leadingSpace(seen):]
		if sent == "" || seen == "" && Fold(sent) != "" {
			return found
		}
		a, b := matchingStarts(sent, seen)
		if a != b {
			found = append(found, Change{at, strings.Clone(a), strings.Clone(b)})
		}
		at += utf8.RuneCountInString(a)
		sent, seen = sent[len(a):], seen[len(b):]
	}
}

// matchingStarts takes characters from both texts until they fold to the same length, such as "…" and "...".
func matchingStarts(sent, seen string) (a, b string) {
	weight := func(cluster string) int { return len(strings.Join(strings.Fields(Fold(cluster)), "")) }
	var inSent, inSeen, sentWeight, seenWeight int
	for {
		switch {
		case inSent < len(sent) && (inSent == 0 || sentWeight < seenWeight):
			n := clusterLength(sent[inSent:])
			sentWeight += weight(sent[inSent : inSent+n])
			inSent += n
		case inSeen < len(seen) && (seenWeight < sentWeight || inSeen == 0 && strings.HasPrefix(seen, sent[:inSent])):
			n := clusterLength(seen[inSeen:])
			seenWeight += weight(seen[inSeen : inSeen+n])
			inSeen += n
		default:
			return sent[:inSent], seen[:inSeen]
		}
	}
}
