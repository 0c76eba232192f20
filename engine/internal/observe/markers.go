package observe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/study/marker"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/result"
)

// trace is what became of one marker.
type trace struct {
	// copies has the number of the word's copies in each request, by its place.
	copies []int
	first  *sample
	// source is the marker's string or, of many, the one that fared best.
	source  *source
	fullest sighting
}

func (c *conversation) markers() (map[string]result.MarkerSeen, error) {
	var losses []loss
	markers := make(map[string]result.MarkerSeen, len(c.observer.capture.Markers))
	for i, t := range c.traces() {
		seen := result.MarkerSeen{TextSeen: c.describe(t.source, t.first, t.fullest), Present: []bool{}}
		for _, copies := range t.copies {
			seen.Copies, seen.Present = max(seen.Copies, copies), append(seen.Present, copies > 0)
		}
		seen.Late = t.first != nil && t.first.first.number > 1 && t.first.Place != wire.Result && t.first.first.label.After == script.Prompt
		seen.During = byStep(c, func(r *request) bool { return seen.Present[r.number-1] })
		m := c.observer.capture.Markers[i]
		seen.OnScreen, seen.Screen = c.observer.markerOnScreen(m)
		markers[m.Name] = seen
		if !seen.Seen {
			losses = append(losses, loss{what: fmt.Sprintf("marker %q", m.Name), text: m.Word, unique: !m.Own, inList: isDescription(t.source.Source)})
		} else if !seen.Whole && len(m.Sites) == 1 {
			losses = append(losses, loss{what: t.source.String(), text: t.source.Value, kept: seen.Ranges, inList: isDescription(t.source.Source)})
		}
	}
	return markers, c.confirm(losses)
}

func (c *conversation) traces() []trace {
	if c.marked != nil {
		return c.marked
	}
	c.marked = make([]trace, len(c.observer.capture.Markers))
	// A study may put many markers into one string, to see where it is cut. That string is aligned only once.
	aligned := map[*source]sighting{}
	for i, m := range c.observer.capture.Markers {
		t := &c.marked[i]
		count := c.counter(m)
		var holding []*sample
		t.copies = make([]int, len(c.requests))
		samples := c.samplesFor(c.observer.byPath[m.Sites[0].Path])
		for _, s := range samples {
			if n := count(s); n > 0 {
				holding = append(holding, s)
				for _, r := range s.holders {
					t.copies[r.number-1] += n
				}
			}
		}
		if len(holding) > 0 {
			t.first = holding[0]
		}
		if len(m.Sites) > 1 {
			t.source, t.fullest = c.bestSite(m, holding)
			continue
		}
		t.source = c.observer.byPath[m.Sites[0].Path]
		if _, known := aligned[t.source]; !known {
			aligned[t.source] = c.fullest(t.source, samples)
		}
		t.fullest = aligned[t.source]
	}
	return c.marked
}

// bestSite picks, for a marker that is in many strings, the string of which most arrived. holding are the samples with its word.
// If there are none, it is the first string of which a part came, or else the first that was sent.
func (c *conversation) bestSite(m marker.Placed, holding []*sample) (best *source, fullest sighting) {
	for _, site := range m.Sites {
		s, samples := c.observer.byPath[site.Path], holding
		if len(holding) == 0 {
			if _, wasSent := c.observer.sentAt(s.Source, s.Value); !wasSent {
				continue
			}
			samples = c.samplesFor(s)
		}
		if found := c.fullest(s, samples); best == nil || found.Whole || found.Beats(fullest.Copy) {
			best, fullest = s, found
		}
		if fullest.Whole || len(holding) == 0 && fullest.Kept > 0 {
			break
		}
	}
	return cmp.Or(best, c.observer.byPath[m.Sites[0].Path]), fullest
}

// counter counts a marker's word in a sample. A few words of the author's may
// stand in the app's own text too, so those count only beside their neighbours.
func (c *conversation) counter(m marker.Placed) func(*sample) int {
	const distinctive, neighbours = 24, 8
	if !m.Own {
		return func(s *sample) int { return strings.Count(s.Value, m.Word) }
	}
	needles := []string{m.Word}
	if len(m.Word) < distinctive {
		needles = nil
		for _, site := range m.Sites {
			s := c.observer.byPath[site.Path]
			text := []rune(s.Value)
			site.At = s.position(site.At)
			end := site.At + len([]rune(m.Word))
			for _, needle := range []string{string(text[max(0, site.At-neighbours):end]), string(text[site.At:min(len(text), end+neighbours)])} {
				if (needle != m.Word || len(text) == end-site.At) && !slices.Contains(needles, needle) {
					needles = append(needles, needle)
				}
			}
		}
	}
	prepared := make([]*align.Sent, len(needles))
	for i, needle := range needles {
		prepared[i] = align.NewSent(needle)
	}
	word := align.NewSent(m.Word)
	return func(s *sample) (count int) {
		occurrences := word.Occurrences(s.seen())
		if len(occurrences) == 0 {
			return 0
		}
		var anchors []align.Span
		for _, needle := range prepared {
			anchors = append(anchors, needle.Occurrences(s.seen())...)
		}
		for _, span := range occurrences {
			if align.Overlaps(span, anchors) {
				count++
			}
		}
		return count
	}
}

// markerWords lists, by a string's path, the words in it that no other text can have: generated ones, and long ones of the author's.
func markerWords(markers []marker.Placed) map[string][]string {
	words := map[string][]string{}
	for _, m := range markers {
		for _, site := range m.Sites {
			if !m.Own || len(m.Word) >= align.Distinctive {
				words[site.Path] = append(words[site.Path], m.Word)
			}
		}
	}
	return words
}

// fullest finds the fullest copy of a marked string, the earliest if several are as full.
func (c *conversation) fullest(s *source, samples []*sample) (best sighting) {
	words := c.observer.markerWords[s.String()]
	// The copy that holds a word is the likeliest to be whole, which ends the search.
	for _, marked := range []bool{true, false} {
		for _, in := range samples {
			if marked != slices.ContainsFunc(words, func(word string) bool { return strings.Contains(in.Value, word) }) {
				continue
			}
			found := s.copyIn(in, words, c.observer.pool.unlike(s))
			if isDescription(s.Source) {
				found = repunctuated(s, in.Value, found)
			}
			if found.Beats(best.Copy) {
				best = sighting{found, in}
			}
			if best.Whole && best.Changes == nil {
				return best
			}
		}
	}
	return best
}
