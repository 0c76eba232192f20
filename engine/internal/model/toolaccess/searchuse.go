package toolaccess

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// searchAndUse is Grok Build's way, in which one tool searches and another calls what it found.
type searchAndUse struct {
	listed
	search, use wire.Tool
	limit       *CountLimit
}

func detectSearchAndUse(own appTools) Way {
	search, canSearch := own.named("search_tool")
	use, canUse := own.named("use_tool")
	limit := own.catalog.described.forms().SearchAndUse
	if !canSearch || !canUse || limit == nil {
		return nil
	}
	return searchAndUse{search: search, use: use, limit: limit}
}

func (searchAndUse) offers(text wire.Text) (offers []Offer) {
	if text.Place != wire.Result || !strings.Contains(text.Value, `"tool_name"`) {
		return nil
	}
	for _, server := range gjson.Get(text.Value, "results").Array() {
		for _, tool := range server.Get("tools").Array() {
			offers = append(offers, Offer{
				Name: tool.Get("tool_name").Str, Detail: Defined, Description: tool.Get("description").Str,
				Schema: jsondoc.Doc(tool.Get("input_schema").Raw), Text: tool.Raw,
			})
		}
	}
	return offers
}

// mentions looks for the line that announces a connected server with its tool count.
func (searchAndUse) mentions(text wire.Text, server string) bool {
	_, rest, found := strings.Cut(text.Value, "\n- "+server+" (")
	return found && rest != "" && rest[0] >= '0' && rest[0] <= '9'
}

func (w searchAndUse) Search(wanted []Wanted) (wire.Call, int) {
	tools := batch(wanted, w.limit.Tools/2, func(*Target) int { return 1 })
	if len(tools) == 1 {
		return w.query(tools[0].query(5)), 1
	}
	var keywords []string
	for _, tool := range tools {
		keywords = append(keywords, tool.keywords())
	}
	return w.query(strings.Join(keywords, " "), min(2*len(tools), w.limit.Tools)), len(tools)
}

// Read does not take a result that Grok Build calls partial as proof that a tool is missing: a server was still connecting.
func (searchAndUse) Read(result []string) Reading {
	if len(result) > 0 && gjson.Get(result[0], "results").IsArray() && gjson.Get(result[0], "status").Str != "partial" {
		return Complete
	}
	return Unknown
}

func (w searchAndUse) query(query string, limit int) wire.Call {
	return w.search.Call(input(map[string]any{"query": query, "limit": limit}))
}

func (w searchAndUse) IsSearch(call wire.Call) bool { return call.Name == w.search.Name }

func (w searchAndUse) Call(offer Offer, arguments jsondoc.Doc) wire.Call {
	return w.use.Call(input(map[string]any{"tool_name": offer.Name, "tool_input": arguments}))
}

func (w searchAndUse) Idle(n int) (wire.Call, bool) {
	return w.query(fmt.Sprintf("zzidle%d", n), 1), true
}
