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
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
)

// Target is a release to audit on.
type Target struct {
	App, Version string
	Recipe       *recipe.Recipe
}

// Agent is the release's name in the study.
func (r Target) Agent() string { return r.App + "-" + strings.ReplaceAll(r.Version, ".", "-") }

// Name is a short name for a server, from what it calls itself. Apps put it before each tool's.
func Name(recording *declaration.Recording) string {
	own := ownName(recording)
	unusable := []string{"mcp", "server", "servers", "api", "browser", "sdk", "fastmcp", "framework"} // too general to tell a server by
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

// frameworkName matches what frameworks call a server whose author gave it no name. FastMCP adds four random digits.
var frameworkName = regexp.MustCompile(`(?i)^(fastmcp(-[0-9a-f]{4})?|rmcp|mcp-go|mcp-?server|mcp-typescript server on vercel)$`)

// ownName is what a server calls itself, or "" if that is only its framework's name.
func ownName(recording *declaration.Recording) string {
	return frameworkName.ReplaceAllString(recording.Server("").Greeting.Get("serverInfo.name").Str, "")
}

// Recorded is a server to audit.
type Recorded struct {
	// Name is what the apps call it, and File is where the study finds its recording.
	Name, File string
	*declaration.Recording
}

// Plan is all that decides an audit's study.
type Plan struct {
	Servers []Recorded
	// Project is nil unless a project's files are audited.
	Project  *workspace.Snapshot
	Releases []Target
	// Through has the gateways with which each release is run a second time, nearest first.
	Through []*recipe.Recipe
	// Off lists the rules to leave out. Deadline is 0 for the default.
	Off      []string
	Deadline time.Duration
	// Terminal runs the apps in their own interface, with a person who approves each call.
	Terminal bool
	// Reruns each become a scenario after the audit's own. Of one app's, each leaves out one more part than the one before.
	Reruns []Rerun
}

// RerunScenario is the name of the scenario of the rerun at an index.
func RerunScenario(index int) string { return fmt.Sprint("without-", index+1) }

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
		line("%s: {app: %s, version: %s}", quote(release.Agent()), quote(release.App), quote(release.Version))
	}
	line("}\n")
	for _, server := range p.Servers {
		line("servers: %s: {\nrecording: %s", quote(server.Name), quote(server.File))
		if transport := p.TransportFor(server); transport != "" {
			line("transport: %s", quote(transport))
		}
		line("}")
	}
	if len(p.Servers) > 0 {
		p.writeServers(line)
	}
	if p.Project != nil {
		p.writeProject(line)
	}
	if len(p.Through) > 0 {
		p.writeThrough(line)
	}
	return format.Source([]byte(out.String()), format.Simplify())
}

// writeServers writes the audit's scenario for the servers, and its reruns.
func (p Plan) writeServers(line func(format string, args ...any)) {
	quote := literal.String.Quote
	line("\nscenarios: audit: {")
	p.writeScript(line, nil)
	line("expect: {")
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
	for i, rerun := range p.Reruns {
		line("\n// The app exited in its run before this one, which leaves out the cause.")
		line("scenarios: %s: {\nagents: [%s]", quote(RerunScenario(i)), quote(rerun.Agent()))
		p.writeScript(line, &rerun)
		line("}")
	}
}

// writeOpening writes what all scenarios have.
func (p Plan) writeOpening(line func(format string, args ...any)) {
	line("prompt: \"Have a look at the connected tools.\"\nmeasure: [\"texts\", \"tokens\"]")
	if p.Deadline > 0 {
		line("timeout: %s", literal.String.Quote(p.Deadline.String()))
	}
}

// writeScript writes what a scenario does. rerun is nil for the audit's own.
func (p Plan) writeScript(line func(format string, args ...any), rerun *Rerun) {
	quote := literal.String.Quote
	p.writeOpening(line)
	if p.Project != nil {
		line("workspaces: []")
	}
	var omitted []string
	for _, part := range cmp.Or(rerun, &Rerun{}).Without {
		if part.Step == "" {
			omitted = append(omitted, part.Server+"/"+part.Tool)
		}
	}
	if omitted != nil {
		line("omit: %s", jsondoc.Of(omitted))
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
	for _, call := range p.calls() {
		step := fmt.Sprintf("call: %s, arguments: %s", quote(call.Server+"/"+call.Part.Tool), jsondoc.Of(call.Arguments))
		if rerun == nil {
			line("{%s},", step)
		} else if !rerun.Lacks(call.Part) {
			line("{%s, as: %s},", step, quote(call.Step))
		}
	}
	line("]")
}

// WithoutCalls takes the calls, and what is expected of their results, out of a study that Study wrote.
func WithoutCalls(source []byte) ([]byte, error) {
	file, err := parser.ParseFile("study.cue", source, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	ast.Walk(file, func(node ast.Node) bool {
		if list, isList := node.(*ast.ListLit); isList {
			list.Elts = slices.DeleteFunc(list.Elts, isCall)
		} else if fields, isStruct := node.(*ast.StructLit); isStruct {
			fields.Elts = slices.DeleteFunc(fields.Elts, expectsResults)
		}
		return true
	}, nil)
	return format.Node(file)
}

func expectsResults(declared ast.Decl) bool {
	field, isField := declared.(*ast.Field)
	if !isField {
		return false
	}
	name, _, _ := ast.LabelName(field.Label) // a pattern has none
	return strings.Contains(name, resultsArrive)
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
	if len(p.Servers) == 1 && p.Project == nil {
		return cmp.Or(ownName(p.Servers[0].Recording), p.Servers[0].Name)
	}
	var names []string
	for _, server := range p.Servers {
		names = append(names, server.Name)
	}
	if p.Project != nil {
		names = append(names, "a project's files")
	}
	return strings.Join(names, ", ")
}
