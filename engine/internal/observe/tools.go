package observe

import (
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/way"
	"github.com/dyetrace/dyetrace/engine/internal/wire"
	"github.com/dyetrace/dyetrace/engine/result"
)

// resolved pairs the servers' tools with what the conversation was offered.
func (c *conversation) resolved() map[*way.Target]way.Match {
	if c.matches == nil {
		requests := make([]*wire.Request, len(c.requests))
		for i, r := range c.requests {
			requests[i] = r.Request
		}
		c.matches = way.Resolve(c.targets, c.catalog.Offers(requests...))
	}
	return c.matches
}

func (c *conversation) tools() (map[string]result.ToolSeen, result.ToolCounts) {
	details := map[*request]map[string]way.Detail{}
	detail := func(r *request, name string) way.Detail {
		if details[r] == nil {
			details[r] = map[string]way.Detail{}
			for _, offer := range c.catalog.Offers(r.Request) {
				details[r][offer.Name] = offer.Detail
			}
		}
		return details[r][name]
	}
	sought, landed := map[string]bool{}, map[string]string{}
	for _, step := range slices.Backward(c.steps) {
		end := c.ends[step.Label]
		for _, ref := range end.Sought {
			sought[ref] = true
		}
		if end.Landed != "" {
			landed[step.Object] = end.Landed
		}
	}
	ready := c.ready()
	searches := way.Searches(way.For(ready.Request))

	tools := map[string]result.ToolSeen{}
	var counts result.ToolCounts
	for _, target := range c.targets {
		match, named := c.resolved()[target]
		var seen result.ToolSeen
		switch {
		case match.Own && detail(ready, match.Name) >= way.Summarised:
			seen.Offered, counts.Upfront = result.Upfront, counts.Upfront+1
		case match.Own:
			seen.Offered, counts.Deferred = result.Deferred, counts.Deferred+1
		case !searches || sought[target.Ref]:
			seen.Offered, counts.Unreachable = result.Unreachable, counts.Unreachable+1
		default:
			seen.Offered, counts.Unknown = result.Unknown, counts.Unknown+1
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
			seen.Schema = compareSchema(target.Item.Entry.At("inputSchema"), match.Offer)
		}
		seen.During = c.during(func(r *request) bool { return match.Own && detail(r, match.Name) > 0 })
		tools[target.Ref] = seen
	}
	return tools, counts
}
