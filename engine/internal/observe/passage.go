package observe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/result"
)

// passage shows a string on both sides of the hop that lost it. seen finds it in a conversation's requests.
func (o *observer) passage(of *source, lostAt *string, seen func(*conversation) found) *result.Passage {
	if len(o.capture.Hops) == 0 || lostAt == nil || *lostAt == result.AtUnknown {
		return nil
	}
	// What a gateway held back, or a workspace gave the app, came to the hop in no message.
	if p := o.bothSides(of, *lostAt, seen); p.In.Kept > 0 {
		return p
	}
	return nil
}

func (o *observer) bothSides(of *source, hop string, seen func(*conversation) found) *result.Passage {
	p := &result.Passage{Hop: hop}
	way := o.ways[of.Origin.Name]
	if at := slices.IndexFunc(way, func(s *stretch) bool { return s.gateway == p.Hop }); at >= 0 {
		p.In, p.Out = way[at+1].glimpse(of, way[len(way)-1]), way[at].glimpse(of, way[len(way)-1])
		return p
	}
	for o.before != nil && o.before.gateway != p.Hop {
		o = o.before.observer
	}
	p.Out = seen(o.main).glimpse()
	if o.before != nil {
		p.In = seen(o.before.observer.main).glimpse()
	} else if way != nil {
		p.In = way[0].glimpse(of, way[len(way)-1])
	}
	return p
}

// glimpseLength is how many code points of a message are shown.
const glimpseLength = 240

func (s *stretch) glimpse(of *source, server *stretch) result.Glimpse {
	found := s.find(of, server)
	if found.in == nil || found.Kept == 0 && of.Action() != "" {
		return result.Glimpse{}
	}
	shown := found.in.value.Raw
	if found.Kept > 0 {
		shown = found.as.path + ": " + found.as.text
	}
	return result.Glimpse{Where: found.in.where, Seconds: found.in.at.Seconds(), Kept: found.Kept, Text: startOf(shown)}
}

func startOf(text string) string {
	if start := head(text, glimpseLength); start != text {
		return start + "…"
	}
	return strings.Clone(text)
}

func (f found) glimpse() result.Glimpse {
	in := f.fullest.in
	if in == nil {
		return result.Glimpse{}
	}
	return result.Glimpse{
		Where: fmt.Sprintf("%s of request %d", in.partPath+in.Path, in.first.number), Seconds: in.first.exchange.At.Seconds(),
		Kept: f.fullest.Kept, Text: startOf(in.Value[f.fullest.Spans[0][0]:f.fullest.Spans[0][1]]),
	}
}

// hopEvents are the requests on the app's side of each gateway. Those for a model are numbered after the capture's own.
func hopEvents(c *capture.Capture) (events []result.Event) {
	number := len(c.Exchanges)
	for _, hop := range c.Hops {
		for _, m := range hop.MCP {
			if m.Method() != "" {
				direction := map[bool]string{true: "into", false: "out of"}[m.FromApp]
				events = append(events, result.Event{Seconds: m.At.Seconds(), Lane: result.LaneGateway, Summary: fmt.Sprint(summaryOf(m), ", ", direction, " ", hop.Name), Bytes: len(m.Body)})
			}
		}
		for _, event := range hop.Events {
			what := map[capture.EventKind]string{capture.Exited: hop.Name + " " + event.Detail, capture.Abandoned: "abandoned, before " + hop.Name}[event.Kind]
			if what != "" {
				events = append(events, result.Event{Seconds: event.At.Seconds(), Lane: result.LaneGateway, Summary: event.Server + ": " + what})
			}
		}
		for _, exchange := range hop.Exchanges {
			number++
			event := result.Event{
				Seconds: exchange.At.Seconds(), Lane: result.LaneGateway, Exchange: number, Bytes: exchange.Bytes,
				Summary: fmt.Sprintf("%s %s, into %s (%d)", exchange.Method, exchange.Path, hop.Name, exchange.Status),
			}
			for _, m := range c.Markers {
				if strings.Contains(string(exchange.Body), m.Word) {
					event.Markers = append(event.Markers, m.Name)
				}
			}
			events = append(events, event)
		}
	}
	return events
}
