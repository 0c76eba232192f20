package toolaccess

import (
	"fmt"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
)

// toolSearch is the Responses API's way, which Codex uses: a search result declares the tools that match its keywords.
type toolSearch struct {
	listed
	search wire.Tool
}

func detectToolSearch(own appTools) Way {
	if tool, ok := own.find(func(tool wire.Tool) bool { return tool.Kind == wire.Search }); ok && own.catalog.described.forms().ToolSearch != nil {
		return toolSearch{search: tool}
	}
	return nil
}

// mentions looks for the server in the list of sources that the search covers.
func (toolSearch) mentions(text wire.Text, server string) bool {
	if text.Place != wire.InTools && text.Place != wire.Developer {
		return false
	}
	for line := range strings.Lines(text.Value) {
		source, _, _ := strings.Cut(line, ":")
		if name := flat(source); strings.HasPrefix(line, "- ") && (name == flat(server) || name == "mcp"+flat(server)) {
			return true
		}
	}
	return false
}

func (w toolSearch) Search(wanted []Wanted) (wire.Call, int) {
	tools := batch(wanted, 0, func(*Target) int { return 0 })
	if len(tools) == 1 {
		return w.query(tools[0].query(8)), 1
	}
	var keywords []string
	for _, tool := range tools {
		keywords = append(keywords, tool.keywords())
	}
	return w.query(strings.Join(keywords, " "), len(tools)+8), len(tools)
}

func (w toolSearch) query(query string, limit int) wire.Call {
	return w.search.Call(input(map[string]any{"query": query, "limit": limit}))
}

func (toolSearch) IsSearch(call wire.Call) bool { return call.Kind == wire.Search }

func (w toolSearch) Idle(n int) (wire.Call, bool) {
	return w.query(fmt.Sprintf("zzidle%d", n), 1), true
}
