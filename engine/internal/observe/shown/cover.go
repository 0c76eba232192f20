package shown

import (
	"maps"
	"slices"
	"strings"
)

// cover marks the letters of a text that the screens showed. It reports false if there is no telling.
func (r *Reading) cover(l letters, text Text, seen []glimpse) bool {
	// places has where each gram that was on screen stands in the text.
	places, screens := map[gram][]int{}, map[int]bool{}
	for i, g := range l.grams {
		s := r.sightings[g]
		if s == nil {
			continue
		}
		if places[g] = append(places[g], i); len(places[g]) == 1 {
			for _, n := range s.screens {
				screens[n] = true
			}
		}
	}
	for _, n := range slices.Sorted(maps.Keys(screens)) {
		atApproval := r.screens[n].IsApproval() && r.screens[n].Step == text.Approval
		for _, run := range matches(r.letters[n].runes, l.runes, places) {
			for at := run.from; at < run.to; at++ {
				seen[at].add(n, atApproval)
			}
		}
	}
	startsShown, counted := seen[0].shown, false
	for _, s := range stretches(seen, true) {
		if r.isOwn(letters{runes: l.runes[s.from:s.to]}, text, min(leastPart, len(l.runes))) {
			counted = true
		} else {
			clear(seen[s.from:s.to])
		}
	}
	if !counted {
		return !startsShown
	}
	// Of lines that are all alike, a screen shows no more than fit, however many have scrolled past.
	return !slices.ContainsFunc(stretches(seen, false), func(s stretch) bool {
		return s.to-s.from >= leastPart && repeatsShown(l, s, places, seen)
	})
}

// stretch is some of a text's letters in a row.
type stretch struct{ from, to int }

// stretches lists the longest stretches of letters that were shown, or that were not.
func stretches(seen []glimpse, shown bool) (all []stretch) {
	for i, g := range seen {
		if g.shown != shown {
			continue
		}
		if last := len(all) - 1; last >= 0 && all[last].to == i {
			all[last].to++
		} else {
			all = append(all, stretch{i, i + 1})
		}
	}
	return all
}

// matches finds the stretches of a text that one screen shows. Each part of the screen stands for one
// place in the text, so a line that the text repeats counts only as often as the screen has it.
func matches(screen, text []rune, places map[gram][]int) (found []stretch) {
	// A gram that the text repeats is tried at this many places.
	const mostPlaces = 4096
	next, done := 0, 0
	for at := 0; at+gramLength <= len(screen); {
		candidates := places[gram(screen[at:])]
		// If several matches are equally long, the one that follows the previous match most closely counts.
		start, _ := slices.BinarySearch(candidates, next)
		var best stretch
		for i := range min(len(candidates), mostPlaces) {
			from := candidates[(start+i)%len(candidates)]
			// A longer match must at least have the letter at which the best one ends.
			length := best.to - best.from
			if at+length == len(screen) || from+length >= len(text) || screen[at+length] != text[from+length] {
				continue
			}
			to := from
			for to < len(text) && at+to-from < len(screen) && text[to] == screen[at+to-from] {
				to++
			}
			if to-from > length {
				best = stretch{from, to}
			}
		}
		if best.to == 0 {
			at++
			continue
		}
		end := at + best.to - best.from
		// The match before this one may have run on into it by chance.
		for back := at; back > max(0, done-gramLength) && best.from > 0 && text[best.from-1] == screen[back-1]; back-- {
			best.from--
		}
		found, next, at, done = append(found, best), best.to, end, end
	}
	return found
}

// isOwn reports whether a shown piece must be the text's: it has a marker's word or, if it is
// long enough, a gram that no other text has and that no screen had before the text was sent.
func (r *Reading) isOwn(piece letters, text Text, least int) bool {
	flat := piece.String()
	if slices.ContainsFunc(text.Words, func(word string) bool { return strings.Contains(flat, lettersOf(word).String()) }) {
		return true
	}
	for _, g := range piece.grams {
		if s := r.sightings[g]; len(piece.runes) >= least && s != nil && s.holders == 1 && r.screens[s.screens[0]].At >= text.Sent {
			return true
		}
	}
	return false
}

// repeatsShown reports whether all of a stretch that counts as not shown stands again in the parts that do count.
func repeatsShown(l letters, unshown stretch, places map[gram][]int, seen []glimpse) bool {
	isShown := map[gram]bool{}
	for _, g := range (letters{runes: l.runes[unshown.from:unshown.to]}).grams {
		isShown[g] = isShown[g] || slices.ContainsFunc(places[g], func(at int) bool { return seen[at].shown && seen[at+gramLength-1].shown })
		if !isShown[g] {
			return false
		}
	}
	return true
}

func (g *glimpse) add(screen int, atApproval bool) {
	if !g.shown {
		g.first = screen
	}
	g.shown, g.atApproval = true, g.atApproval || atApproval
}
