package toolaccess

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
)

// appTools are the tools in a request that are the app's own. A server's tool can
// end up under any name, such as "tool_search" for the tool "search" of the server "tool".
type appTools struct {
	request *wire.Request
	catalog *Catalog
}

func (a appTools) find(matches func(wire.Tool) bool) (wire.Tool, bool) {
	for tool := range a.request.Tools {
		if matches(tool) && !tool.Found && !a.catalog.isServers(Offer{Name: tool.Name, Description: tool.Description}) &&
			!strings.HasPrefix(tool.Namespace, "mcp__") {
			return tool, true
		}
	}
	return wire.Tool{}, false
}

func (a appTools) named(name string) (wire.Tool, bool) {
	return a.find(func(tool wire.Tool) bool { return tool.Name == name })
}

// inAnyNamespace also finds "NAMESPACE__NAME", which a gateway makes of a tool for a format that has no namespaces.
func (a appTools) inAnyNamespace(name string) (wire.Tool, bool) {
	if tool, ok := a.named(name); ok {
		return tool, true
	}
	return a.find(func(tool wire.Tool) bool {
		_, bare, hasNamespace := strings.Cut(tool.Name, "__")
		return hasNamespace && bare == name
	})
}

// isServers reports whether an offer shows one of the servers' tools.
func (c *Catalog) isServers(offer Offer) bool {
	key := flat(offer.Name)
	return slices.ContainsFunc(c.Targets, func(target *Target) bool {
		return (key == target.key || withoutPrefix(key) == target.key) && showsOnly(offer, target) || hasBareName(offer, target) ||
			target.description != "" && isShortened(withoutPrefix(key), offer, target) && describes(offer, target) > 0
	})
}

// AppTool returns the app's own tool of that name.
func (c *Catalog) AppTool(request *wire.Request, name string) (wire.Tool, bool) {
	return appTools{request, c}.inAnyNamespace(name)
}

// Way returns the way that a request offers.
func (c *Catalog) Way(request *wire.Request) Way {
	if c.ways[request] == nil {
		c.ways[request] = detect(appTools{request, c})
	}
	return c.ways[request]
}

func detect(own appTools) Way {
	for _, detect := range []func(appTools) Way{detectDescribed, detectExec, detectExecute, detectSearchAndUse, detectSelect, detectToolSearch} {
		if way := detect(own); way != nil {
			return way
		}
	}
	return listed{}
}

// The signs of a tool that leads to other tools: in its flattened name, and at the start of its description.
var (
	gatewayName = sync.OnceValue(func() *regexp.Regexp {
		const verb, noun = `(search|find|discover|lookup|list|load|get|describe|call|use|invoke|run|exec)`, `(tool|mcp|function|capabilit)`
		return regexp.MustCompile(verb + `.*` + noun + `|` + noun + `.*` + verb)
	})
	gatewayDescription = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^[^.\n]{0,40}\b(search|find|discover|look|list|load|call|invoke)\w*\b[^.\n]{0,40}\b(tools|MCP tool)\b`)
	})
)

// UnknownGateway returns a tool of the app's that seems to lead to further tools, if the request offers no known way.
func (c *Catalog) UnknownGateway(request *wire.Request) (wire.Tool, bool) {
	if Searches(c.Way(request)) {
		return wire.Tool{}, false
	}
	return appTools{request, c}.find(func(tool wire.Tool) bool {
		name := flat(strings.TrimPrefix(tool.Name, "functions__"))
		return !strings.Contains(name, "resource") && (gatewayName().MatchString(name) || gatewayDescription().MatchString(tool.Description))
	})
}

// UnknownResourceTool returns a tool of the app's that seems to be for resources, if the request offers no known one.
func (c *Catalog) UnknownResourceTool(request *wire.Request) (wire.Tool, bool) {
	names := slices.Concat(ListResources, ReadResource)
	if c.described != nil && c.described.Read != nil {
		names = append(names, c.described.Read.Name)
	}
	if _, known := c.Builtin(request, names); known {
		return wire.Tool{}, false
	}
	return appTools{request, c}.find(func(tool wire.Tool) bool { return strings.Contains(flat(tool.Name), "resource") })
}

// Withheld lists the servers' tools that a request declares for its provider to keep back until a search finds them.
func (c *Catalog) Withheld(request *wire.Request) map[*Target]Match {
	var offers []Offer
	for _, tool := range request.Hidden {
		offers = append(offers, Offer{Name: strings.TrimPrefix(tool.Namespace+"."+tool.Name, "."), Detail: Defined, Description: tool.Description})
	}
	return Resolve(c.Targets, offers)
}
