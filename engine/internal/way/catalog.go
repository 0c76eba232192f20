package way

import (
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/wire"
)

// Catalog reads the offers in a run's requests, each repeated part once.
// The zero Catalog is ready; it is not safe for concurrent use.
type Catalog struct {
	known map[*wire.Content][]Offer
}

// In lists the offers that one part of a request makes.
func (c *Catalog) In(way Way, part wire.Part) []Offer {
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
		if !text.Place.IsContext() {
			continue
		}
		for _, offer := range way.offers(text) {
			offer.Place = text.Place
			offers = append(offers, offer)
		}
	}
	if c.known == nil {
		c.known = map[*wire.Content][]Offer{}
	}
	c.known[part.Content] = offers
	return offers
}

// Offers lists each tool that the requests offer once, in its greatest detail.
func (c *Catalog) Offers(requests ...*wire.Request) []Offer {
	var offers []Offer
	index := map[string]int{}
	for _, request := range requests {
		way := For(request)
		for _, part := range request.Parts {
			for _, offer := range c.In(way, part) {
				if at, known := index[offer.Name]; !known {
					index[offer.Name], offers = len(offers), append(offers, offer)
				} else if offer.Detail > offers[at].Detail {
					offers[at] = offer
				}
			}
		}
	}
	return offers
}

// Knows reports whether a request shows that the app has the server's tools.
func (c *Catalog) Knows(request *wire.Request, server string, targets []*Target) bool {
	for target, match := range Resolve(targets, c.Offers(request)) {
		if target.Server == server && match.Own {
			return true
		}
	}
	way := For(request)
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

// Builtin finds one of the app's own tools by any of its flattened names.
func Builtin(offers []Offer, names []string) (Offer, bool) {
	for _, offer := range offers {
		namespace, name := "", offer.Name
		if at := strings.LastIndex(name, "."); at >= 0 {
			namespace, name = name[:at], name[at+1:]
		}
		if slices.Contains(names, flat(name)) && slices.Contains([]string{"", "functions", "tools.opencode"}, namespace) {
			return offer, true
		}
	}
	return Offer{}, false
}
