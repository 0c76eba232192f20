package assess

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/parser"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Target is a release to audit on.
type Target struct {
	App, Version string
	Recipe       *recipe.Recipe
}

// agent is the release's name in the study.
func (r Target) agent() string { return r.App + "-" + strings.ReplaceAll(r.Version, ".", "-") }

// Name is a short name for a server, from what it calls itself. Apps put it before each tool's.
func Name(recording *declaration.Recording) string {
	own := recording.Server("").Greeting.Get("serverInfo.name").Str
	unusable := []string{"mcp", "server", "servers", "api", "browser"} // too general to tell a server by
	for _, app := range recipe.AllBuiltin() {
		unusable = append(unusable, app.ReservedNames...)
	}
	for _, word := range slices.Backward(regexp.MustCompile(`[a-z][a-z0-9]*`).FindAllString(strings.ToLower(own), -1)) {
		if !slices.Contains(unusable, word) {
			return word[:min(len(word), 16)]
		}
	}
	return "server"
}

// Recorded is a server to audit.
type Recorded struct {
	// Name is what the apps call it, and File is where the study finds its recording.
	Name, File string
	*declaration.Recording
}

// Plan is all that decides an audit's study.
type Plan struct {
	Servers  []Recorded
	Releases []Target
	// Off lists the rules to leave out. Deadline is 0 for the default.
	Off      []string
	Deadline time.Duration
	// Terminal runs the apps in their own interface, with a person who approves each call.
	Terminal bool
}

// Study writes the study that audits the recordings, which it reads from files beside it.
func (p Plan) Study() ([]byte, error) {
	quote := literal.String.Quote
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }

	line("// Written by `dyetrace audit`. To test a new release of the server, record it again.")
	line("title: %s\n", quote("What agent apps make of "+p.subject()))
	line("agents: {")
	if p.Terminal {
		line(`[string]: {interface: "terminal", approval: "ask"}`)
	}
	for _, release := range p.Releases {
		line("%s: {app: %s, version: %s}", quote(release.agent()), quote(release.App), quote(release.Version))
	}
	line("}\n")
	for _, server := range p.Servers {
		line("servers: %s: {\nrecording: %s\n}", quote(server.Name), quote(server.File))
	}
	line("\nscenarios: audit: {\nprompt: \"Have a look at the connected tools.\"\nmeasure: [\"texts\", \"tokens\"]")
	if p.Deadline > 0 {
		line("timeout: %s", quote(p.Deadline.String()))
	}
	line("script: [")
	for _, server := range p.Servers {
		line("{find: %s},", quote(server.Name+"/*"))
	}
	for _, server := range p.Servers {
		items := server.Union("").Items
		if len(items[declaration.Resources]) > 0 {
			line("{resources: %s},", quote(server.Name))
		}
		if len(items[declaration.Templates]) > 0 {
			line("{templates: %s},", quote(server.Name))
		}
	}
	// The calls come last, so that a site can leave them out and keep all else.
	for _, server := range p.Servers {
		for _, call := range server.Calls {
			if _, isListed := server.ClientWith(call.Tool); isListed {
				line("{call: %s, arguments: %s},", quote(server.Name+"/"+call.Tool), jsondoc.Of(call.Arguments))
			}
		}
	}
	line("]\nexpect: {")
	for _, server := range p.Servers {
		for _, e := range p.expectations(server) {
			if len(e.agents) == len(p.Releases) {
				line("%s: want: %s", quote(e.name), e.want)
			} else {
				line("%s: {\nagents: %s\nwant: %s\n}", quote(e.name+" in "+strings.Join(e.agents, ", ")), jsondoc.Of(e.agents), e.want)
			}
		}
	}
	line("}\n}")
	return format.Source([]byte(out.String()), format.Simplify())
}

// WithoutCalls takes the calls out of the script of a study that Study wrote.
func WithoutCalls(source []byte) ([]byte, error) {
	file, err := parser.ParseFile("study.cue", source, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	ast.Walk(file, func(node ast.Node) bool {
		if list, isList := node.(*ast.ListLit); isList {
			list.Elts = slices.DeleteFunc(list.Elts, isCall)
		}
		return true
	}, nil)
	return format.Node(file)
}

func isCall(element ast.Expr) bool {
	step, isStruct := element.(*ast.StructLit)
	if !isStruct || len(step.Elts) == 0 {
		return false
	}
	verb, isField := step.Elts[0].(*ast.Field)
	return isField && fmt.Sprint(verb.Label) == "call"
}

// subject names the servers in the study's title.
func (p Plan) subject() string {
	if len(p.Servers) == 1 {
		return cmp.Or(p.Servers[0].Server("").Greeting.Get("serverInfo.name").Str, p.Servers[0].Name)
	}
	var names []string
	for _, server := range p.Servers {
		names = append(names, server.Name)
	}
	return strings.Join(names, ", ")
}
