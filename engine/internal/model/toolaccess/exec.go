package toolaccess

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// execMode is Codex's code mode, in which a script looks tools up in ALL_TOOLS and calls
// them, and the model sees what the script prints.
type execMode struct {
	// wait has no name if Codex offers no such tool.
	exec, wait wire.Tool
	limit      *OutputLimit
}

func detectExec(own appTools) Way {
	forms := own.catalog.described.forms()
	limit := forms.Exec
	// Unless its recipe names this form, an app's function of that name may take a shell command.
	if exec, ok := own.named("exec"); ok && limit != nil && (exec.Kind == wire.Custom || exec.TakesOneString() && forms != &anyForm) {
		wait, _ := own.inAnyNamespace("wait")
		return execMode{exec: exec, wait: wait, limit: limit}
	}
	return nil
}

// heading starts a tool's section, both in the exec tool's description and in what lookUp prints.
const heading = "### `"

// declarationStart precedes a tool's name in the declaration that ends its section.
const declarationStart = "declare const tools: { "

// cutNotice is what Codex puts in place of the middle of a long output.
var cutNotice = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`…\d+ tokens truncated…`) })

func isCut(text string) bool {
	return strings.Contains(text, " truncated…") && cutNotice().MatchString(text)
}

func (execMode) offers(text wire.Text) (offers []Offer) {
	if text.Place != wire.Result && text.Place != wire.InTools || !strings.Contains(text.Value, heading) {
		return nil
	}
	for _, section := range sections(text.Value) {
		name, body, _ := strings.Cut(section, "`")
		offer := Offer{Name: name, Detail: Defined, Description: body, Text: body, Damaged: isCut(body)}
		if at := strings.LastIndex(body, declarationStart+name+"("); at >= 0 {
			offer.Description, offer.Declaration = body[:at], body[at:]
		}
		offers = append(offers, offer)
	}
	return offers
}

// sections splits a text into one part for each tool, without the heading's mark. A description may
// hold a heading too, even another tool's. So a section goes on until its own tool has been declared.
func sections(text string) (all []string) {
	declares := func(section string) bool {
		name, _, _ := strings.Cut(section, "`")
		return strings.Contains(section, declarationStart+name+"(")
	}
	for _, part := range strings.Split("\n"+text, "\n"+heading)[1:] {
		last := len(all) - 1
		// A cut may have taken the earlier section's declaration, and a built-in tool need not have one.
		if last < 0 || declares(all[last]) || declares(part) && !declares(all[last]+part) || isCut(all[last]) && strings.HasPrefix(part, "mcp__") {
			all = append(all, part)
		} else {
			all[last] += "\n" + heading + part
		}
	}
	return all
}

// Read goes by the status line, which is Codex's own and comes first.
func (execMode) Read(result []string) Reading {
	switch {
	case len(result) == 0 || !strings.HasPrefix(result[0], "Script completed"):
		return Unknown
	case slices.ContainsFunc(result, isCut):
		return Cut
	}
	return Complete
}

// Wait follows a script that Codex has handed back while it is still running.
func (w execMode) Wait(result []string) (wire.Call, bool) {
	const milliseconds = 60_000
	status, _, _ := strings.Cut(strings.Join(result[:min(1, len(result))], ""), "\n")
	cell, running := strings.CutPrefix(status, "Script running with cell ID ")
	return w.wait.Call(input(map[string]any{"cell_id": cell, "yield_time_ms": milliseconds})), running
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

func (w execMode) Search(wanted []Wanted) (wire.Call, int) {
	tools := batch(wanted, w.limit.Bytes, func(t *Target) int { return t.size + t.instructions + 300 })
	var keys []string
	for _, tool := range tools {
		keys = append(keys, "mcp"+tool.key)
	}
	return w.exec.CallWithText(fmt.Sprintf(lookUp, jsondoc.Of(keys), jsondoc.Of(heading))), len(tools)
}

func (w execMode) IsSearch(call wire.Call) bool {
	return call.Name == w.exec.Name && strings.Contains(call.Input, "ALL_TOOLS")
}

// callAndShow prints a call's result, but hands each picture or sound to the helper that shows it, if there is one.
const callAndShow = `const result = await tools[%s](JSON.parse(%s));
const helpers = new Map([%s]);
const isShown = block => helpers.has(block?.type);
const media = Array.isArray(result?.content) ? result.content.filter(isShown) : [];
text(media.length ? {...result, content: result.content.filter(block => !isShown(block))} : result);
for (const block of media) helpers.get(block.type)("data:" + block.mimeType + ";base64," + block.data);`

func (w execMode) Call(offer Offer, arguments jsondoc.Doc) wire.Call {
	var helpers []string
	for _, kind := range []string{"image", "audio"} {
		// The tool's description documents the helpers that this release has.
		if strings.Contains(w.exec.Description, "`"+kind+"(") {
			helpers = append(helpers, fmt.Sprintf("[%q, %[1]s]", kind))
		}
	}
	return w.exec.CallWithText(fmt.Sprintf(callAndShow, jsondoc.Of(offer.Name), jsondoc.Of(string(arguments)), strings.Join(helpers, ", ")))
}

// Idle prints the servers' prefixes and nothing else, which is what mentions reads.
func (w execMode) Idle(n int) (wire.Call, bool) {
	return w.exec.CallWithText(fmt.Sprintf(`// %d
text([...new Set(ALL_TOOLS.map(t => t.name).filter(s => s.startsWith("mcp__")).map(s => s.slice(0, s.lastIndexOf("__"))))].join("\n"))`, n)), true
}
