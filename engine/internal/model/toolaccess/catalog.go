package toolaccess

import (
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
)

// Catalog reads the offers in a run's requests, each repeated part once. It is not safe for concurrent use.
type Catalog struct {
	// Targets are the servers' tools.
	Targets []*Target
	known   map[*wire.Content][]Offer
	ways    map[*wire.Request]Way
	// described is nil unless the recipe describes the way.
	described *Described
	patterns  patterns
}

// NewCatalog makes the catalogue for a run with these servers. described may be nil.
func NewCatalog(servers []*declaration.Server, described *Described) *Catalog {
	c := &Catalog{Targets: targetsOf(servers), known: map[*wire.Content][]Offer{}, ways: map[*wire.Request]Way{}, described: described}
	c.patterns, _ = described.compile() // callers have checked it
	return c
}

// Rename has a server's tools sought under the names that a gateway gave them, which are by their keys.
func (c *Catalog) Rename(server string, names map[string]string) {
	for _, target := range c.Targets {
		if name := names[target.Item.Key]; name != "" && target.Server == server {
			target.name, target.key = name, flat(server+name)
		}
	}
}

// In lists the offers that one part of a request makes.
func (c *Catalog) In(request *wire.Request, part wire.Part) []Offer {
	offers, ok := c.known[part.Content]
	if ok {
		return offers
	}
	for i, tool := range part.Tools {
		name := tool.Name
		if tool.Namespace != "" {
			name = tool.Namespace + "." + name
		}
		place := wire.InTools
		if tool.Found {
			place = wire.Result
		}
		offers = append(offers, Offer{
			Place: place, Name: name, Detail: Defined, Description: tool.Description, Schema: tool.Schema,
			Text: string(tool.Definition), Tool: &part.Tools[i],
		})
	}
	for _, text := range part.Texts {
		offers = append(offers, c.InText(request, text)...)
	}
	c.known[part.Content] = offers
	return offers
}

// InText lists the offers that one text of a request makes.
func (c *Catalog) InText(request *wire.Request, text wire.Text) []Offer {
	if !text.Place.IsContext() {
		return nil
	}
	offers := c.Way(request).offers(text)
	for i := range offers {
		offers[i].Place = text.Place
	}
	return offers
}

// Offers lists each tool that the requests offer once, in its greatest detail.
// Tools that one request declares under the same name are each a tool of their own.
func (c *Catalog) Offers(requests ...*wire.Request) []Offer {
	var offers []Offer
	type identity struct {
		name string
		nth  int
	}
	index := map[identity]int{}
	for _, request := range requests {
		declared := map[string]int{}
		for _, part := range request.Parts {
			for _, offer := range c.In(request, part) {
				id := identity{name: offer.Name}
				if offer.Tool != nil && !offer.Tool.Found && !request.InHistory(part) {
					id.nth = declared[offer.Name]
					declared[offer.Name]++
				}
				if at, known := index[id]; !known {
					index[id], offers = len(offers), append(offers, offer)
				} else if offer.Detail > offers[at].Detail || offer.Detail == offers[at].Detail && offers[at].Damaged {
					offers[at] = offer
				}
			}
		}
	}
	return offers
}

// Matches pairs the servers' tools with what the requests offer.
func (c *Catalog) Matches(requests ...*wire.Request) map[*Target]Match {
	return Resolve(c.Targets, c.Offers(requests...))
}

// Knows reports whether a request shows that the app has the server's tools.
func (c *Catalog) Knows(request *wire.Request, server string) bool {
	for target, match := range c.Matches(request) {
		if target.Server == server && match.Own {
			return true
		}
	}
	way := c.Way(request)
	for _, text := range request.Texts {
		if text.Place.IsContext() && way.mentions(text, server) {
			return true
		}
	}
	return false
}

// The names, flattened, of the tools that apps give a model for MCP resources.
var (
	ListResources = []string{"listmcpresources", "listmcpresourcestool"}
	ListTemplates = []string{"listmcpresourcetemplates"}
	ReadResource  = []string{"readmcpresource", "readmcpresourcetool"}
)

// Builtin finds one of the app's own tools by any of some names, whatever their case and punctuation.
func (c *Catalog) Builtin(request *wire.Request, names []string) (Offer, bool) {
	for _, offer := range c.Offers(request) {
		namespace, name := "", offer.Name
		if at := strings.LastIndex(name, "."); at >= 0 {
			namespace, name = name[:at], name[at+1:]
		}
		if slices.ContainsFunc(names, func(wanted string) bool { return flat(wanted) == flat(name) }) && c.isAppsNamespace(namespace) && !c.isServers(offer) {
			return offer, true
		}
	}
	return Offer{}, false
}

// isAppsNamespace reports whether a namespace is the default one, or at least not named after a server.
func (c *Catalog) isAppsNamespace(namespace string) bool {
	last := flat(namespace[strings.LastIndex(namespace, ".")+1:])
	return namespace == "" || namespace == "functions" ||
		!slices.ContainsFunc(c.Targets, func(target *Target) bool { return strings.HasSuffix(last, flat(target.Server)) })
}
