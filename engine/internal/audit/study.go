package audit

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/literal"

	"github.com/dyetrace/dyetrace/engine/internal/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/shape"
)

// Release is an app's version to audit on.
type Release struct{ App, Version string }

// Name is a short name for a server, from what it calls itself. Apps put it before each tool's.
func Name(recording *shape.Recording) string {
	own := recording.Server("").Greeting.Get("serverInfo.name").Str
	for _, word := range slices.Backward(regexp.MustCompile(`[a-z][a-z0-9]*`).FindAllString(strings.ToLower(own), -1)) {
		// Apps keep some of these names for themselves.
		if !slices.Contains([]string{"mcp", "server", "servers", "api", "workspace", "opencode", "browser"}, word) {
			return word[:min(len(word), 16)]
		}
	}
	return "server"
}

// essential are the patterns of the strings that must arrive whole, by the rule that says so.
var essential = [][2]string{
	{ruleInstructions, `instructions`},
	{ruleDescription, `tools/[^/]+/description`},
	{ruleParameter, `tools/[^/]+/inputSchema/properties/.+/description`},
}

// Study writes the study that audits a recording, which it reads from a file beside it.
func Study(name, file string, recording *shape.Recording, releases []Release, off []string) ([]byte, error) {
	quote := literal.String.Quote
	server := recording.Server(name)
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }

	line("// Written by `dyetrace audit`. To test a new release of the server, record it again.")
	line("title: %s\n", quote("What agent apps make of "+cmp.Or(server.Greeting.Get("serverInfo.name").Str, name)))
	line("agents: {")
	for _, release := range releases {
		agent := release.App + "-" + strings.ReplaceAll(release.Version, ".", "-")
		line("%s: {app: %s, version: %s}", quote(agent), quote(release.App), quote(release.Version))
	}
	line("}\n\nservers: %s: {\nrecording: %s", quote(name), quote(file))
	if recording.Transport == "sse" {
		line("// Not every app speaks SSE.\ntransport: \"http\"")
	}
	line("}\n\nscenarios: audit: {\nprompt: \"Have a look at the connected tools.\"\nmeasure: [\"texts\", \"tokens\"]\nscript: [")
	line("{find: %s},", quote(name+"/*"))
	for _, call := range recording.Calls {
		line("{call: %s, arguments: %s},", quote(name+"/"+call.Tool), jsondoc.Of(call.Arguments))
	}
	if len(server.Items[shape.Resources]) > 0 {
		line("{resources: %s},", quote(name))
	}
	if len(server.Items[shape.Templates]) > 0 {
		line("{templates: %s},", quote(name))
	}
	line("]\nexpect: {")
	if !slices.Contains(off, ruleDropped) && !slices.Contains(off, ruleMerged) {
		line(`"every tool can be reached": want: toolCounts: unreachable: 0`)
	}
	var patterns []string
	for _, kind := range essential {
		if !slices.Contains(off, kind[0]) {
			patterns = append(patterns, kind[1])
		}
	}
	if len(patterns) > 0 {
		pattern := "^" + regexp.QuoteMeta(name) + "/(" + strings.Join(patterns, "|") + ")$"
		line(`"instructions and descriptions arrive whole": want: texts: {`+"\n[=~%s]: whole: true\n}", quote(pattern))
	}
	line("}\n}")
	return format.Source([]byte(out.String()), format.Simplify())
}
