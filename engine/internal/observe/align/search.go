package align

import (
	"slices"
	"strings"
)

// Index is strings.Index in linear time, which that is not for a long needle in repetitive text.
func Index(text, needle string) int {
	const short = 256
	if len(needle) <= short {
		return strings.Index(text, needle)
	}
	if len(needle) > len(text) {
		return -1
	}
	if found := longestPrefix(needle, text); found.length == len(needle) {
		return found.seen
	}
	return -1
}

// longestPrefix finds the first of the longest prefixes of sent that seen holds, if
// it has minEnd bytes. It is Knuth-Morris-Pratt, with a table that grows with the match.
func longestPrefix(sent, seen string) (best piece) {
	if len(sent) < minEnd {
		return best
	}
	// borders[i] is the length of the longest proper prefix of sent[:i+1] that also ends it.
	var borders []int32
	fallBack := func(matched int) int {
		for len(borders) < matched {
			borders = append(borders, nextBorder(sent, borders))
		}
		return int(borders[matched-1])
	}
	for at, matched := 0, 0; at < len(seen) && matched < len(sent); {
		if matched == 0 {
			skip := strings.Index(seen[at:], sent[:minEnd])
			if skip < 0 {
				break
			}
			at += skip
		}
		more := commonPrefix(sent[matched:], seen[at:])
		at, matched = at+more, matched+more
		if matched > best.length {
			best = piece{0, at - matched, matched}
		}
		if matched < len(sent) {
			matched = fallBack(matched)
		}
	}
	return best
}

func nextBorder(text string, borders []int32) int32 {
	i := len(borders)
	if i == 0 {
		return 0
	}
	border := borders[i-1]
	for border > 0 && text[border] != text[i] {
		border = borders[border-1]
	}
	if text[border] == text[i] {
		border++
	}
	return border
}

// longestSuffix finds the last of the longest suffixes of sent that seen holds.
func longestSuffix(sent, seen string) piece {
	if len(sent) < minEnd || !strings.Contains(seen, sent[len(sent)-minEnd:]) {
		return piece{}
	}
	found := longestPrefix(reversed(sent[max(0, len(sent)-len(seen)):]), reversed(seen))
	return piece{len(sent) - found.length, len(seen) - found.seenEnd(), found.length}
}

func reversed(text string) string {
	data := []byte(text)
	slices.Reverse(data)
	return string(data)
}

func commonPrefix(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func commonSuffix(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
