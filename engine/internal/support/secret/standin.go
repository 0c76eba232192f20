package secret

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dyetrace/dyetrace/engine/internal/support/tokens"
)

// standIns gives each secret text one stand-in, and different texts different ones, so that keys and choices stay apart.
type standIns struct {
	byText map[string]string
	taken  map[string]bool
}

func newStandIns() standIns { return standIns{map[string]string{}, map[string]bool{}} }

// of is a text that starts with "redacted" and has the characters, bytes and about the tokens of a secret's.
// Nothing else of the secret goes into it, so it cannot be used to check a guess.
func (s standIns) of(text string) string {
	if known, found := s.byText[text]; found {
		return known
	}
	cost := tokens.Count(text)
	costly := sort.Search(len(text), func(costly int) bool { return tokens.Count(overwrite(text, costly, 'x')) >= cost })
	standIn := overwrite(text, costly, 'x')
	for last := byte('a'); s.taken[standIn] && last <= 'z'; last++ {
		standIn = overwrite(text, costly, last)
	}
	s.byText[text], s.taken[standIn] = standIn, true
	return standIn
}

// overwrite replaces a text's characters by "redacted", some costly ones of a token each, cheap ones, and a last one.
// It keeps what gives the surrounding text its form: white space, quotes, slashes, JSON's escapes and base64's padding.
func overwrite(text string, costly int, last byte) string {
	const word, costlyPair = "redacted", "0x"
	// sameWidth has a letter for each length in UTF-8.
	sameWidth := [...]string{2: "é", 3: "ẋ", 4: "𝐱"}
	var out strings.Builder
	for at, written := 0, 0; at < len(text); {
		r, width := utf8.DecodeRuneInString(text[at:])
		var next string
		switch rest := text[at:]; {
		case strings.HasPrefix(rest, `\u`) && len(rest) >= 6 && strings.Trim(rest[2:6], "0123456789abcdefABCDEF") == "":
			next = `\u0078`
		case r == '\\' && len(rest) > 1 && strings.ContainsAny(rest[1:2], `"\/bfnrt`):
			next = rest[:2]
		case unicode.IsSpace(r) || strings.ContainsRune(`"\/`, r) || strings.Trim(rest, "=") == "":
			next = rest[:width]
		case width > 1:
			next = sameWidth[width]
		case len(rest) == 1 && last != 'x':
			next = string(last)
		case written < len(word):
			next, written = string(word[written]), written+1
		case written < len(word)+costly:
			next, written = string(costlyPair[written%2]), written+1
		default:
			next = "x"
		}
		out.WriteString(next)
		at += len(next)
	}
	return out.String()
}
