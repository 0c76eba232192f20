package observe

import (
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
	// counts has the copies of the word in each sample.
	counts []int
	first  *sample
	// source is the marker's string or, of many, the one that fared best.
	source  *source
	fullest sighting
}

func (c *conversation) markers() (map[string]result.MarkerSeen, error) {
	var losses []loss
	markers := make(map[string]result.MarkerSeen, len(c.observer.capture.Markers))
	for i, t := range c.traces() {
		seen := result.MarkerSeen{TextSeen: c.describe(t.source, t.first, t.fullest)}
		for _, r := range c.requests {
			copies := 0
			for _, s := range r.samples {
				copies += t.counts[s.index]
			}
			seen.Copies, seen.Present = max(seen.Copies, copies), append(seen.Present, copies > 0)
		}
		seen.Late = t.first != nil && t.first.first.number > 1 && t.first.Place != wire.Result && t.first.first.label.After == script.Prompt
		seen.During = byStep(c, func(r *request) bool { return seen.Present[r.number-1] })
		m := c.observer.capture.Markers[i]
		seen.OnScreen, seen.Screen = c.observer.markerOnScreen(m)
		markers[m.Name] = seen
		if !seen.Seen {
			losses = append(losses, loss{what: fmt.Sprintf("marker %q", m.Name), text: m.Word, unique: !m.Own})
		} else if !seen.Whole && len(m.Sites) == 1 {
			losses = append(losses, loss{what: t.source.Path.String(), text: t.source.Value, kept: seen.Ranges})
		}
	}
	return markers, c.confirm(losses)
}

func (c *conversation) traces() []trace {
	traces := make([]trace, len(c.observer.capture.Markers))
	// A ruler puts many markers into one string, which is aligned only once.
	aligned := map[*source]sighting{}
	for i, m := range c.observer.capture.Markers {
		t := &traces[i]
		count := c.counter(m)
		var holding []*sample
		t.counts = make([]int, len(c.samples))
		for _, s := range c.samples {
			t.counts[s.index] = count(s)
			if t.counts[s.index] > 0 {
				holding = append(holding, s)
			}
		}
		if len(holding) > 0 {
			t.first = holding[0]
		}
		for _, site := range m.Sites {
			s := c.observer.byPath[site.Path]
			found, known := aligned[s]
			if len(m.Sites) > 1 {
				found = c.fullest(s, holding)
			} else if !known {
				found = c.fullest(s, c.samples)
				aligned[s] = found
			}
			if t.source == nil || found.Whole || found.Beats(t.fullest.Copy) {
				t.source, t.fullest = s, found
			}
			if found.Whole {
				break
			}
		}
	}
	return traces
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
			text := []rune(c.observer.byPath[site.Path].Value)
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

// words lists the marker words in a string that could not be anybody's.
func (o *observer) words(s *source) (words []string) {
	path := s.Path.String()
	for _, m := range o.capture.Markers {
		if (!m.Own || len(m.Word) >= align.Distinctive) && slices.ContainsFunc(m.Sites, func(site marker.Site) bool { return site.Path == path }) {
			words = append(words, m.Word)
		}
	}
	return words
}

// fullest finds the fullest copy of a marked string, the earliest if several are as full.
func (c *conversation) fullest(s *source, samples []*sample) (best sighting) {
	words := c.observer.words(s)
	rivals := slices.DeleteFunc(slices.Clone(c.observer.sources), func(other *source) bool { return other == s })
	// The copy that holds a word is the likeliest to be whole, which ends the search.
	for _, marked := range []bool{true, false} {
		for _, in := range samples {
			if marked != slices.ContainsFunc(words, func(word string) bool { return strings.Contains(in.Value, word) }) {
				continue
			}
			if found := s.sent().In(in.seen(), attribute(in, words, rivals)); found.Beats(best.Copy) {
				best = sighting{found, in}
			}
			if best.Whole && best.Changes == nil {
				return best
			}
		}
	}
	return best
}
