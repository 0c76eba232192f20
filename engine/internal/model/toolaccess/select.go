package toolaccess

import (
	"fmt"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
)

// selectSearch is Claude Code's way, in which the request names deferred tools, one to a
// line, and a search for "select:NAME" adds a tool to the declared ones.
type selectSearch struct {
	listed
	search wire.Tool
	limit  *CountLimit
}

func detectSelect(own appTools) Way {
	limit := own.catalog.described.forms().Select
	if tool, ok := own.find(func(tool wire.Tool) bool { return tool.Kind == wire.Function && flat(tool.Name) == "toolsearch" }); ok && limit != nil {
		return selectSearch{search: tool, limit: limit}
	}
	return nil
}

func (selectSearch) offers(text wire.Text) (offers []Offer) {
	// The list is a message. A name on a line of a description or a result is a server's text.
	if text.Place == wire.Result || text.Place == wire.InTools && text.Owner != "" && flat(text.Owner) != "toolsearch" ||
		!mayBeDeferred(text.Value) {
		return nil
	}
	for line := range strings.Lines(text.Value) {
		// Qwen Code writes the list with bullets and quotes.
		name, about, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), `- "`), `"`)
		if (strings.HasPrefix(name, "mcp__") || namesResourceTool(name)) && !strings.Contains(name, " ") {
			offers = append(offers, Offer{Name: name, Detail: Named, Description: strings.Trim(about, `:" `), Text: strings.TrimSpace(line)})
		}
	}
	return offers
}

func mayBeDeferred(text string) bool {
	return strings.Contains(text, "mcp__") || namesResourceTool(text)
}

func namesResourceTool(text string) bool {
	return strings.Contains(text, "McpResource") || strings.Contains(text, "mcp_resource")
}

func (w selectSearch) Search(wanted []Wanted) (wire.Call, int) {
	var names []string
	for _, tool := range wanted[:min(len(wanted), w.limit.Tools)] {
		if tool.Offered == "" {
			break
		}
		names = append(names, tool.Offered)
	}
	if len(names) == 0 {
		return w.query(wanted[0].query(5)), 1
	}
	return w.query("select:"+strings.Join(names, ","), len(names)), len(names)
}

func (w selectSearch) query(query string, limit int) wire.Call {
	return w.search.Call(input(map[string]any{"query": query, "max_results": limit}))
}

func (w selectSearch) IsSearch(call wire.Call) bool { return call.Name == w.search.Name }

func (w selectSearch) Idle(n int) (wire.Call, bool) {
	return w.query(fmt.Sprintf("select:idle%d", n), 1), true
}
