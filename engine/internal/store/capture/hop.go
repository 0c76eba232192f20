package capture

import (
	"slices"

	"github.com/dyetrace/dyetrace/engine/result"
)

// Hop is a gateway, with the traffic on the app's side of it. Its other side is that of the next hop, or the capture's own.
type Hop struct {
	result.Gateway
	Dependencies map[string]string `json:"dependencies,omitempty"`
	// MCP and Events are of a gateway before the servers, and Exchanges of one before the model.
	MCP       []*Message  `json:"mcp,omitempty"`
	Events    []Event     `json:"events,omitempty"`
	Exchanges []*Exchange `json:"exchanges,omitempty"`
	// Output is the end of what it printed.
	Output string `json:"output,omitempty"`
}

// Bridges are the hops before the servers.
func (c *Capture) Bridges() []*Hop {
	return slices.DeleteFunc(slices.Clone(c.Hops), func(hop *Hop) bool { return hop.Provider != "" })
}

// Translators are the hops before the model.
func (c *Capture) Translators() []*Hop {
	return slices.DeleteFunc(slices.Clone(c.Hops), func(hop *Hop) bool { return hop.Provider == "" })
}

// AllMCP has the messages of every side.
func (c *Capture) AllMCP() []*Message {
	all := slices.Clip(c.MCP)
	for _, hop := range c.Hops {
		all = append(all, hop.MCP...)
	}
	return all
}

// AllExchanges has the capture's own requests, and then those that went into each gateway.
func (c *Capture) AllExchanges() []*Exchange {
	all := slices.Clip(c.Exchanges)
	for _, hop := range c.Hops {
		all = append(all, hop.Exchanges...)
	}
	return all
}

// Gateways describes the hops for a result.
func (c *Capture) Gateways() (gateways []result.Gateway) {
	for _, hop := range c.Hops {
		gateways = append(gateways, hop.Gateway)
	}
	return gateways
}
