package observe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/result"
)

// resolved pairs the servers' tools with what the conversation was offered.
func (c *conversation) resolved() map[*toolaccess.Target]toolaccess.Match {
	if c.matches == nil {
		requests := make([]*wire.Request, len(c.requests))
		for i, r := range c.requests {
			requests[i] = r.Request
		}
		c.matches = c.observer.catalog.Matches(requests...)
	}
	return c.matches
}

func (c *conversation) tools() (map[string]result.ToolSeen, result.ToolCounts, error) {
	details := map[*request]map[string]toolaccess.Detail{}
	detail := func(r *request, name string) toolaccess.Detail {
		if details[r] == nil {
			details[r] = map[string]toolaccess.Detail{}
			for _, offer := range c.observer.catalog.Offers(r.Request) {
				details[r][offer.Name] = offer.Detail
			}
		}
		return details[r][name]
	}
	sought, landed := map[string]bool{}, map[string]string{}
	for _, step := range slices.Backward(script.Singly(c.steps)) {
		end := c.observer.ends[step.Label]
		for _, ref := range end.Sought {
			sought[ref] = true
		}
		if end.Landed != "" {
			landed[step.Object] = end.Landed
		}
	}
	ready := c.ready()
	searches := toolaccess.Searches(c.observer.catalog.Way(ready.Request))

	tools := map[string]result.ToolSeen{}
	var counts result.ToolCounts
	var missing []*toolaccess.Target
	for _, target := range c.observer.catalog.Targets {
		match, named := c.resolved()[target]
		var seen result.ToolSeen
		switch {
		case match.Own && detail(ready, match.Name) >= toolaccess.Summarised:
			seen.Offered, counts.Upfront = result.Upfront, counts.Upfront+1
		case match.Own:
			seen.Offered, counts.Deferred = result.Deferred, counts.Deferred+1
		case !searches || sought[target.Ref]:
			seen.Offered, counts.Unreachable = result.Unreachable, counts.Unreachable+1
		default:
			seen.Offered, counts.Unknown = result.Unknown, counts.Unknown+1
		}
		if match.Detail < toolaccess.Summarised && !c.observer.withheld(declaration.Named(c.observer.capture.Servers, target.Server), target.Item.Key) && (!searches || sought[target.Ref]) {
			missing = append(missing, target)
		}
		if target.Item.Filler {
			continue
		}
		if named {
			seen.Name = new(strings.Clone(match.Name))
		}
		if ref, ok := landed[target.Ref]; ok {
			seen.LandsOn = &ref
		}
		if match.Own {
			var err error
			seen.Schema, err = compareSchema(target, match.Offer)
			if err != nil {
				return nil, counts, err
			}
		}
		seen.During = byStep(c, func(r *request) bool { return match.Own && max(detail(r, match.Name), detail(r, match.Listed)) > 0 })
		tools[target.Ref] = seen
	}
	return tools, counts, c.confirmMissing(missing)
}

// confirmMissing makes sure that tools which no request defines are not just offered in a way that is new.
func (c *conversation) confirmMissing(missing []*toolaccess.Target) error {
	if len(c.requests) == 0 {
		return nil
	}
	shown := map[string]bool{}
	for target := range c.resolved() {
		shown[target.Server] = true
	}
	last := c.requests[len(c.requests)-1].Request
	gateway, hasGateway := c.observer.catalog.UnknownGateway(last)
	withheld := c.observer.catalog.Withheld(last)
	var losses []loss
	for _, target := range missing {
		if c.resolved()[target].Own || withheld[target].Own {
			return fmt.Errorf("the app has %s, but leads to it in a way that its recipe does not describe", target.Ref)
		}
		losses = append(losses, loss{what: "the definition of " + target.Ref, text: target.Item.Entry.Get("description").Str})
		// An app that declares some of a server's tools has shown its way to them.
		if shown[target.Server] || toolaccess.Searches(c.observer.catalog.Way(last)) || target.Item.Changes() || !c.observer.fetchedTools(target.Server) {
			continue
		}
		if hasGateway {
			return fmt.Errorf("no request declares %s, but the app's tool %q seems to lead to further tools, and its recipe does not describe it", target.Ref, gateway.Name)
		}
		losses = append(losses, loss{what: "the name of " + target.Ref, text: target.Server + target.Item.Name(), unique: true})
	}
	return c.confirm(losses)
}

// withheld reports whether a server keeps a tool from the client that the app said it was.
func (o *observer) withheld(server *declaration.Server, tool string) bool {
	if len(server.OnlyFor)+len(server.NotFor) == 0 {
		return false
	}
	return !slices.ContainsFunc(o.logs[server.Name].messages, func(m *capture.Message) bool {
		client, found := declaration.ClientIn(m.Method(), m.Body.At("params"))
		return found && server.Lists(declaration.Tools, tool, client)
	})
}

func (o *observer) fetchedTools(server string) bool {
	return slices.ContainsFunc(o.ways[server][0].messages, func(m *capture.Message) bool { return m.Method() == declaration.Tools.ListMethod() })
}
