package secret

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// pieceLength is how much of a random secret is found on its own, as when a server cuts it or wraps it over lines.
const pieceLength = 16

// index has the forms in which a text can hold the secrets, folded as fold does.
type index struct {
	values map[string]Certainty
	wholes []needle
	// pieces has a secret's name for each of its pieces.
	pieces map[string]string
}

type needle struct {
	name, text string
	// alone is the secret as it was given, if it is a word or so short that it counts only where it stands alone.
	alone     string
	certainty Certainty
}

func newIndex() index { return index{values: map[string]Certainty{}, pieces: map[string]string{}} }

func (x *index) add(name, value string, certainty Certainty) {
	if known, found := x.values[value]; found && known >= certainty {
		return
	}
	x.values[value] = certainty
	switch {
	case IsWord(value):
		x.wholes = append(x.wholes, needle{name, fold(value), value, Word})
	case len(value) < givenLength:
		x.wholes = append(x.wholes, needle{name, fold(value), value, certainty})
	default:
		// A text's escapes are undone before it is searched, so what looks like one in a secret must be undone too.
		for reading := range readings(value) {
			x.addForm(name, reading.text, certainty)
		}
	}
	for _, form := range encodings(value) {
		if len(form) >= givenLength {
			x.addForm(name, form, Certain)
		}
	}
}

func (x *index) addForm(name, form string, certainty Certainty) {
	folded := fold(form)
	x.wholes = append(x.wholes, needle{name: name, text: folded, certainty: certainty})
	for end := pieceLength; end <= len(form); end++ {
		// An ordinary stretch, such as the first line of a PEM file, may stand in any text.
		if !isOrdinary(form[end-pieceLength : end]) {
			x.pieces[folded[end-pieceLength:end]] = name
		}
	}
}

// encodings are a value in hex and in base64. Within a longer text, base64 depends on where the value starts, and
// its first and last characters depend on the neighbours.
func encodings(value string) []string {
	all := []string{hex.EncodeToString([]byte(value))}
	for _, alphabet := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		for before := range 3 {
			encoded := alphabet.EncodeToString(append(make([]byte, before), value...))
			all = append(all, encoded[(before*8+5)/6:(before+len(value))*8/6])
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

// fold makes ASCII letters small, and takes a plus for the space that it is in a query. It keeps every offset.
func fold(text string) string {
	folded := []byte(text)
	for i, b := range folded {
		if 'A' <= b && b <= 'Z' {
			folded[i] += 'a' - 'A'
		} else if b == '+' {
			folded[i] = ' '
		}
	}
	return string(folded)
}

func (x *index) find(text string) (matches []Match) {
	if len(x.wholes) == 0 {
		return nil
	}
	for reading := range readings(text) {
		for _, match := range x.findPlainly(reading.text) {
			match.Start, match.End = reading.source(match.Start), reading.source(match.End)
			for !utf8.RuneStart(text[match.Start]) && match.Start > 0 {
				match.Start--
			}
			for match.End < len(text) && !utf8.RuneStart(text[match.End]) {
				match.End++
			}
			matches = append(matches, match)
		}
	}
	return joined(matches)
}

func (x *index) findPlainly(text string) (matches []Match) {
	folded := fold(text)
	for _, n := range x.wholes {
		for from := 0; ; {
			at := strings.Index(folded[from:], n.text)
			if at < 0 {
				break
			}
			start := from + at
			from = start + len(n.text)
			if n.alone == "" || standsAlone(text, start, from) && (n.certainty != Word || text[start:from] == n.alone) {
				matches = append(matches, Match{n.name, start, from, n.certainty})
			}
		}
	}
	for end := pieceLength; end <= len(folded) && len(x.pieces) > 0; end++ {
		if name, found := x.pieces[folded[end-pieceLength:end]]; found {
			matches = append(matches, Match{Name: name, Start: end - pieceLength, End: end, Certainty: Certain})
		}
	}
	return matches
}

func standsAlone(text string, start, end int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:start])
	after, _ := utf8.DecodeRuneInString(text[end:])
	return !unicode.In(before, unicode.Letter, unicode.Digit) && !unicode.In(after, unicode.Letter, unicode.Digit)
}

// joined makes one match of those that overlap.
func joined(matches []Match) (all []Match) {
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	for _, match := range matches {
		if last := len(all) - 1; last >= 0 && match.Start < all[last].End {
			all[last].End, all[last].Certainty = max(all[last].End, match.End), max(all[last].Certainty, match.Certainty)
		} else {
			all = append(all, match)
		}
	}
	return all
}
