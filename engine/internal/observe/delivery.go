package observe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/result"
)

// delivery is an answer that the app asked a server for: a tool's result, a prompt or a resource.
type delivery struct {
	place
	// next is the conversation's first request after that.
	next *request
	// calls are the ids of the scripted calls that led to it.
	calls []string
}

// deliveries reads them from the MCP log. An answer that no request led to cannot have arrived.
func (c *conversation) deliveries() []delivery {
	if c.delivered != nil {
		return c.delivered
	}
	c.delivered = []delivery{}
	for _, m := range c.observer.appsMessages() {
		server := declaration.Named(c.observer.capture.Servers, m.Server)
		if server == nil {
			continue
		}
		use, isUse := useOf(server, m)
		if next := c.requestAfter(m); isUse && next != nil {
			d := delivery{place: place{server.Name, use.Kind, use.Key, use.AnswerName()}, next: next}
			d.calls = c.callsOf(d)
			c.delivered = append(c.delivered, d)
		}
	}
	return c.delivered
}

// appsMessages are those at the app's end of the way to each server, in order.
func (o *observer) appsMessages() (messages []*capture.Message) {
	if len(o.capture.Bridges()) == 0 {
		return o.capture.MCP
	}
	for _, server := range o.capture.Servers {
		messages = append(messages, o.ways[server.Name][0].messages...)
	}
	slices.SortStableFunc(messages, func(a, b *capture.Message) int { return cmp.Compare(a.At, b.At) })
	return messages
}

func (c *conversation) requestAfter(m *capture.Message) *request {
	if at := slices.IndexFunc(c.requests, func(r *request) bool { return r.exchange.At > m.At }); at >= 0 {
		return c.requests[at]
	}
	return nil
}

// carries reports whether a sample is part of the result in which a delivery was passed on.
// The script knows the id of each call. A live model's results are those that are new in the next request.
func (c *conversation) carries(d delivery, in *sample) bool {
	if in.Place != wire.Result || repeatsToolName(in.Text) {
		return false
	}
	if c.observer.capture.Run.Mode == result.Scripted && d.knows(in.Call) {
		return in.Answers(d.calls...)
	}
	return in.first == d.next
}

// knows reports whether the script could have noted an id. A capture of an earlier release has "" for a result without one.
func (d delivery) knows(id string) bool {
	return id != "" && (d.calls[0] != "" || !strings.HasPrefix(id, wire.Unnamed))
}

// callsOf lists the ids of the scripted calls that led to a delivery. Of those that were made together, they are the ones that reached its tool.
func (c *conversation) callsOf(d delivery) []string {
	calls := c.observer.ends[d.next.label.Step].Calls()
	for _, step := range c.steps {
		for _, member := range step.Steps {
			if end := c.observer.ends[member.Label]; step.Verb == script.Together && step.Label == d.next.label.Step && end.Landed == d.server+"/"+d.key {
				calls = append(calls, end.Calls()...)
			}
		}
	}
	return calls
}

// listed reports whether the app had asked a server for its resources or templates before a request.
func (c *conversation) listed(server string, before *request) bool {
	return slices.ContainsFunc(c.observer.ways[server][0].messages, func(m *capture.Message) bool {
		method := m.Body.Get("method").Str
		return m.At < before.exchange.At && (method == declaration.Resources.ListMethod() || method == declaration.Templates.ListMethod())
	})
}
