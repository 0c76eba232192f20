package scaffold

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"cuelang.org/go/cue/literal"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/assess"
	"github.com/dyetrace/dyetrace/engine/internal/model/provider"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/suggest"
	"github.com/dyetrace/dyetrace/engine/recording"
)

//go:embed *.tmpl
var templates embed.FS

// ownStudy fills in a template for a study of the user's own server.
type ownStudy struct {
	Server, Recording, Tool string
	Prompts                 []string
	Agents                  []agent
	HasTools                bool
	// Calls are the recorded ones or, with a Tool, the one call that stands for a run.
	Calls []declaration.RecordedCall
}

type agent struct {
	Name string
	engine.Release
}

// check refuses what would only fail after the server has been recorded.
func (o Options) check() error {
	switch {
	case o.Server == nil && (o.FirstCall != "" || len(o.Prompts)+len(o.Agents) > 0):
		return errors.New("--first-call, --prompt and --agent are for a study of your own server; give its command after --, or --url or --config")
	case o.FirstCall != "" && len(o.Prompts) == 0:
		return errors.New("--first-call needs a --prompt: a request of a user's that the server is for")
	case o.FirstCall == "" && len(o.Prompts) > 1:
		return errors.New("several prompts are for --first-call")
	case slices.ContainsFunc(o.Prompts, func(prompt string) bool { return strings.TrimSpace(prompt) == "" }):
		return errors.New("a --prompt cannot be blank")
	}
	return nil
}

func (o Options) agents() (agents []agent, err error) {
	names := o.Agents
	if names == nil {
		names = recipe.Defaults()
	}
	releases, err := engine.ParseReleases(names)
	if err != nil {
		return nil, err
	}
	for _, release := range releases {
		r, err := recipe.NewBook().Read(release.App, recipe.Settings{Version: release.Version})
		if err != nil {
			return nil, err
		}
		if o.FirstCall != "" && (r.ScriptedOnly || provider.Find(r.Provider) == nil) {
			return nil, fmt.Errorf("%s cannot run live: its recipe is for a scripted model only", release.App)
		}
		name := release.App
		if slices.ContainsFunc(releases, func(other engine.Release) bool { return other.App == release.App && other != release }) {
			name = assess.Target{App: release.App, Version: release.Version}.Agent()
		}
		agents = append(agents, agent{name, release})
	}
	return agents, nil
}

// ofOwnServer records the server, and writes a study that finds the recording in a file.
func (o Options) ofOwnServer(ctx context.Context, file string) (source []byte, recorded *recording.Recording, err error) {
	own := ownStudy{Recording: file, Tool: o.FirstCall, Prompts: o.Prompts}
	if own.Agents, err = o.agents(); err != nil {
		return nil, nil, err
	}
	if recorded, err = recording.Record(ctx, *o.Server); err != nil {
		return nil, nil, err
	}
	own.Server, own.Calls = assess.Name(recorded.Declared()), recorded.Declared().Calls
	var tools []string
	for _, tool := range recorded.Declared().Server("").Items[declaration.Tools] {
		tools = append(tools, tool.Key)
	}
	own.HasTools = len(tools) > 0
	name := "own.tmpl"
	if own.Tool != "" {
		if !slices.Contains(tools, own.Tool) {
			return nil, nil, fmt.Errorf("the server has no tool %q%s", own.Tool, suggest.Hint(own.Tool, tools))
		}
		name, own.Calls = "first-call.tmpl", typicalCalls(own.Tool, own.Calls, tools)
	}
	var text bytes.Buffer
	functions := template.FuncMap{"quote": func(parts ...string) string { return literal.String.Quote(strings.Join(parts, "")) }, "next": func(i int) int { return i + 1 }}
	err = template.Must(template.New("").Funcs(functions).ParseFS(templates, "*.tmpl")).ExecuteTemplate(&text, name, own)
	return text.Bytes(), recorded, err
}

// typicalCalls stand for a run in which the model starts with a tool: its call, and one of the next tool.
func typicalCalls(first string, recorded []declaration.RecordedCall, tools []string) (calls []declaration.RecordedCall) {
	others := slices.DeleteFunc(slices.Clone(tools), func(tool string) bool { return tool == first })
	for _, tool := range append([]string{first}, others[:min(1, len(others))]...) {
		call := declaration.RecordedCall{Tool: tool}
		if at := slices.IndexFunc(recorded, func(call declaration.RecordedCall) bool { return call.Tool == tool }); at >= 0 {
			call.Arguments = recorded[at].Arguments
		}
		if calls = append(calls, call); call.Arguments == "" {
			break // a live run ends at a call that was not recorded
		}
	}
	return calls
}
