package way

import (
	"fmt"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/wire"
)

// execMode is Codex's code mode: a script looks tools up in ALL_TOOLS and calls
// them, and the model sees what the script prints.
type execMode struct {
	exec wire.Tool
}

func detectExec(request *wire.Request) Way {
	if tool, ok := request.Tool("exec"); ok && tool.Kind == wire.Custom {
		return execMode{exec: tool}
	}
	return nil
}

// heading starts a tool's section, both in the exec tool's description and in what lookUp prints.
const heading = "### `"

func (execMode) offers(text wire.Text) (offers []Offer) {
	if text.Place != wire.Result && text.Place != wire.InTools || !strings.Contains(text.Value, heading) {
		return nil
	}
	for _, section := range strings.Split("\n"+text.Value, "\n"+heading)[1:] {
		name, body, _ := strings.Cut(section, "`")
		if last := len(offers) - 1; last >= 0 && !strings.Contains(offers[last].Text, "declare const tools") && !strings.HasPrefix(name, "mcp__") {
			// A heading within the description before.
			body = offers[last].Text + "\n" + heading + section
			name, offers = offers[last].Name, offers[:last]
		}
		offer := Offer{Name: name, Detail: Defined, Description: body, Text: body}
		if at := strings.LastIndex(body, "declare const tools"); at >= 0 {
			offer.Description, offer.Declaration = body[:at], body[at:]
		}
		offers = append(offers, offer)
	}
	return offers
}

func (execMode) mentions(text wire.Text, server string) bool {
	for line := range strings.Lines(text.Value) {
		if text.Place == wire.Result && strings.HasPrefix(line, "mcp__") && strings.HasPrefix(flat(line), "mcp"+flat(server)) {
			return true
		}
	}
	return false
}

// lookUp prints the tools whose names match the keys, or failing that, begin like them.
const lookUp = `const flat = s => s.toLowerCase().replace(/[^a-z0-9]/g, "");
const found = new Set();
for (const key of %s) {
  let hits = ALL_TOOLS.filter(t => flat(t.name) === key);
  if (!hits.length) hits = ALL_TOOLS.filter(t => flat(t.name).startsWith(key.slice(0, 40)));
  for (const t of hits) found.add(t);
}
for (const t of found) text(%s + t.name + "\x60\n" + t.description);`

// execBudget stays under the 40,000 bytes that a script may print.
const execBudget = 30_000

func (w execMode) Search(wanted []Wanted) (wire.Call, int) {
	tools := batch(wanted, execBudget, func(t *Target) int { return t.size + t.instructions + 300 })
	var keys []string
	for _, tool := range tools {
		keys = append(keys, "mcp"+tool.key)
	}
	return w.exec.Call(fmt.Sprintf(lookUp, jsondoc.Of(keys), jsondoc.Of(heading))), len(tools)
}

func (w execMode) IsSearch(call wire.Call) bool {
	return call.Name == w.exec.Name && strings.Contains(call.Input, "ALL_TOOLS")
}

func (w execMode) Call(offer Offer, arguments jsondoc.Doc) wire.Call {
	return w.exec.Call(fmt.Sprintf("text(await tools[%s](JSON.parse(%s)))", jsondoc.Of(offer.Name), jsondoc.Of(string(arguments))))
}

// Idle prints the servers' prefixes and nothing else, which is what mentions reads.
func (w execMode) Idle(n int) (wire.Call, bool) {
	return w.exec.Call(fmt.Sprintf(`// %d
text([...new Set(ALL_TOOLS.map(t => t.name).filter(s => s.startsWith("mcp__")).map(s => s.slice(0, s.lastIndexOf("__"))))].join("\n"))`, n)), true
}
