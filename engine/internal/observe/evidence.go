package observe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/observe/shown"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/marker"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Evidence observes a capture, and shows the places that the observation rests on.
func Evidence(c *capture.Capture, options Options) *result.Evidence {
	o, err := read(c)
	evidence := &result.Evidence{Run: o.run(c, err, options), Output: c.Output, Source: c.Program}
	if err != nil {
		o = &observer{capture: c, main: &conversation{}}
	}
	evidence.Timeline, evidence.GatewayOutput = o.timeline(), map[string]string{}
	for _, hop := range c.Hops {
		if hop.Output != "" {
			evidence.GatewayOutput[hop.Name] = hop.Output
		}
	}
	for _, screen := range c.Screens {
		evidence.Screens = append(evidence.Screens, result.Screen{Seconds: shown.Seconds(screen.At), Step: screen.Step, Answer: string(screen.Answer), Text: screen.Text})
	}
	if evidence.Status != result.OK {
		return evidence
	}
	for i, t := range o.main.traces() {
		m := c.Markers[i]
		traced := o.main.traced(t.source, found{t.first, t.fullest})
		traced.Marker, traced.Word, traced.Sighting = m.Name, m.Word, nil
		traced.Seen.OnScreen, traced.Seen.Screen = evidence.Observed.Markers[m.Name].OnScreen, evidence.Observed.Markers[m.Name].Screen
		traced.Seen.LostAt = evidence.Observed.Markers[m.Name].LostAt
		traced.Passage = o.passage(t.source, traced.Seen.LostAt, func(in *conversation) found { return found{fullest: in.traces()[i].fullest} })
		traced.At = t.source.position(m.Sites[slices.IndexFunc(m.Sites, func(site marker.Site) bool { return site.Path == traced.Path })].At)
		if t.first != nil {
			traced.Sighting = excerpt(t.first, align.NewSent(m.Word).Occurrences(t.first.seen())[0])
		}
		evidence.Strings = append(evidence.Strings, traced)
	}
	if options.Texts {
		evidence.Definitions = o.main.definitions()
		texts, _ := o.main.findTexts() // an error would have been the run's
		for _, s := range o.sources {
			if f, ok := texts[s]; ok {
				traced := o.main.traced(s, f)
				traced.Seen.LostAt = evidence.Observed.Texts[traced.Path].LostAt
				traced.Passage = o.passage(s, traced.Seen.LostAt, func(in *conversation) found { return in.found[in.observer.byPath[traced.Path]] })
				evidence.Strings = append(evidence.Strings, traced)
			}
		}
	}
	for i := range evidence.Strings {
		t := &evidence.Strings[i]
		if seen := t.Seen.Screen; seen != nil && seen.Seconds != nil {
			t.Screen = &evidence.Screens[slices.IndexFunc(evidence.Screens, func(screen result.Screen) bool { return screen.Seconds == *seen.Seconds })]
		}
	}
	return evidence
}

// definitions has the longest offer of each tool, by the tool's path.
func (c *conversation) definitions() map[string]*result.Excerpt {
	all, offers := map[string]*result.Excerpt{}, c.offersByName()
	for _, target := range c.observer.catalog.Targets {
		path := target.Server + "/" + string(declaration.Tools) + "/" + target.Item.Key
		all[path] = nil
		if match := c.resolved()[target]; match.Own && len(offers[match.Name]) > 0 {
			offer := slices.MaxFunc(offers[match.Name], func(a, b shownOffer) int { return cmp.Compare(len(a.Text), len(b.Text)) })
			all[path] = &result.Excerpt{Request: offer.first.number, Path: offer.partPath, Match: strings.Clone(offer.Text)}
		}
	}
	return all
}

func (c *conversation) traced(s *source, f found) result.Traced {
	t := result.Traced{Path: s.String(), Text: s.Value, Seen: c.describe(s, f.first, f.fullest)}
	for _, change := range f.fullest.Changes {
		t.Alterations = append(t.Alterations, result.Alteration(change))
	}
	if in := f.fullest.in; in != nil {
		span := f.fullest.Spans[0]
		t.Sighting = excerpt(in, align.Span{span[0], min(span[1], span[0]+len(head(in.Value[span[0]:], 60)))})
		if f.fullest.Ranges[0][1] < t.Seen.Sent {
			t.Cut = excerpt(in, align.Span{span[1], span[1]})
		}
	}
	return t
}

func excerpt(in *sample, span align.Span) *result.Excerpt {
	const context = 120
	before := []rune(in.Value[max(0, span[0]-4*context):span[0]])
	unblank := strings.NewReplacer("\x00", "·")
	return &result.Excerpt{
		Request: in.first.number, Path: in.partPath + in.Path,
		Before: unblank.Replace(string(before[max(0, len(before)-context):])),
		Match:  strings.Clone(in.Value[span[0]:span[1]]), After: unblank.Replace(head(in.Value[span[1]:], context)),
	}
}

// head is the first n code points of a text.
func head(text string, n int) string {
	for i := range text {
		n--
		if n < 0 {
			return strings.Clone(text[:i])
		}
	}
	return strings.Clone(text)
}

func summaryOf(m *capture.Message) string {
	return strings.TrimSpace(fmt.Sprint(m.Server, ": ", m.Method(), " ", m.Body.Get("params.name").Str, m.Body.Get("params.uri").Str))
}

func (o *observer) timeline() []result.Event {
	events := hopEvents(o.capture)
	for _, m := range o.capture.MCP {
		if m.Method() != "" {
			events = append(events, result.Event{Seconds: m.At.Seconds(), Lane: result.LaneMCP, Summary: summaryOf(m), Bytes: len(m.Body)})
		}
	}
	for _, event := range o.capture.Events {
		if event.Kind != capture.Closed {
			events = append(events, result.Event{Seconds: event.At.Seconds(), Lane: result.LaneMCP, Summary: strings.TrimSpace(fmt.Sprint(event.Server, ": ", event.Kind, " ", event.Detail))})
		}
	}
	for _, screen := range o.capture.Screens {
		if screen.Answer != "" {
			events = append(events, result.Event{Seconds: screen.At.Seconds(), Lane: result.LaneUser, Summary: fmt.Sprintf("a dialog in step %s: %s", screen.Step, screen.Answer)})
		}
	}
	for _, wait := range o.capture.GaveUp {
		summary := fmt.Sprintf("%s: the app is idle, and the model stops waiting for %s", wait.Server, wait.For)
		events = append(events, result.Event{Seconds: wait.At.Seconds(), Lane: result.LaneMCP, Summary: summary})
	}
	for i, exchange := range o.capture.Exchanges {
		event := result.Event{
			Seconds: exchange.At.Seconds(), Lane: result.LaneSide, Exchange: i + 1, Bytes: exchange.Bytes,
			Summary: fmt.Sprintf("%s %s%s (%d)", exchange.Method, exchange.Host, exchange.Path, exchange.Status),
		}
		switch at := slices.IndexFunc(o.main.requests, func(r *request) bool { return r.exchange == exchange }); {
		case at >= 0:
			r := o.main.requests[at]
			event.Lane, event.Request, event.Summary = result.LaneModel, r.number, fmt.Sprintf("request %d, after %s", r.number, r.label.After)
			event.Markers = o.markersIn(r)
		case exchange.Kind == capture.Loop:
			event.Summary = "request of subagent " + exchange.Conversation
		case exchange.Kind == capture.Retry:
			event.Summary = "a retry of the request before"
		case exchange.Kind == capture.Other:
			event.Lane = result.LaneOther
		}
		for _, m := range o.capture.Markers {
			if event.Request == 0 && strings.Contains(string(exchange.Body), m.Word) {
				event.Markers = append(event.Markers, m.Name)
			}
		}
		events = append(events, event)
	}
	slices.SortStableFunc(events, func(a, b result.Event) int { return cmp.Compare(a.Seconds, b.Seconds) })
	return events
}

func (o *observer) markersIn(r *request) (names []string) {
	for i, t := range o.main.traces() {
		if t.copies[r.number-1] > 0 {
			names = append(names, o.capture.Markers[i].Name)
		}
	}
	return names
}
