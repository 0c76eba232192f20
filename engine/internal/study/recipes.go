package study

import (
	"maps"
	"slices"
	"time"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/errors"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

var sampleSettings = recipe.Settings{Version: "1.0.0"}

// withSampleRuns fills in the run field of the study's own recipes. Without it, much of a recipe has no value yet.
func (l *loader) withSampleRuns(root cue.Value) cue.Value {
	for list, runField := range map[string]func(recipe.Settings, recipe.Launch) cue.Value{"apps": recipe.RunField, "gateways": recipe.GatewayRunField} {
		for name, value := range fields(field(root, list)) {
			if field(value, "run").Exists() {
				root = root.FillPath(cue.MakePath(cue.Str(list), cue.Str(name), cue.Str("run")), runField(sampleSettings, recipe.Launch{}))
			}
		}
	}
	return root
}

// recipes checks the study's own recipes, and lists all apps and all gateways.
func (l *loader) recipes() (apps, gateways []string) {
	ownApps, ownGateways := maps.Collect(fields(field(l.root, "apps"))), maps.Collect(fields(field(l.root, "gateways")))
	apps, gateways = slices.AppendSeq(recipe.Builtin(), maps.Keys(ownApps)), slices.AppendSeq(recipe.Gateways(), maps.Keys(ownGateways))
	l.study.Recipes = recipe.NewBookWith(ownApps, ownGateways)
	for _, list := range []string{"apps", "gateways"} {
		for name, value := range fields(field(l.root, list)) {
			l.distrust(value, "a recipe installs and runs a package of the study's choice")
			if list == "gateways" && (slices.Contains(apps, name) || name == result.AtApp || name == result.AtUnknown) {
				l.report(value, "a gateway needs a name that is no app's, and not %q or %q", result.AtApp, result.AtUnknown)
				continue
			}
			sample, err := l.sampleStart(name, sampleSettings, &declaration.Server{Name: "sample", Transport: "stdio"})
			if err != nil {
				l.report(value, "%s", errors.Errors(err)[0])
				continue
			}
			for path := range sample.Files {
				l.checkFilePath(field(value, "files"), path)
			}
		}
	}
	return apps, gateways
}

// sampleStart tries a recipe out, so that its mistakes show before any run.
func (l *loader) sampleStart(app string, settings recipe.Settings, server *declaration.Server) (*recipe.Start, error) {
	r, err := l.study.Recipes.Read(app, settings)
	if err != nil {
		return nil, err
	}
	return r.Start(recipe.Launch{Servers: []recipe.Server{
		{Name: server.Name, Transport: server.Transport, Args: []string{"a", "b", "c"}, Env: server.Env, Headers: server.Headers},
	}})
}

// checkRecipeHeeds refuses a setting that a recipe never passes to its app. The app would get the blame.
func (l *loader) checkRecipeHeeds(agent *Agent, server *declaration.Server) {
	if len(agent.Bridges()) > 0 {
		server = l.route(agent, server)
	} else if !l.study.Recipes.Configures(agent.App, agent.Settings(), server.Transport) {
		l.report(field(field(l.root, "servers"), server.Name), "the recipe of %s cannot configure the transport %q", agent.App, server.Transport)
	}
	if !agent.Ask && len(server.Env)+len(server.Headers) == 0 {
		return
	}
	start := func(ask bool, server *declaration.Server) jsondoc.Doc {
		settings := agent.Settings()
		settings.Ask = ask
		sample, err := l.sampleStart(agent.App, settings, server)
		if err != nil {
			l.report(field(field(l.root, "apps"), agent.App), "%s", errors.Errors(err)[0])
		}
		return jsondoc.Of(sample)
	}
	configured := start(agent.Ask, server)
	if agent.Ask && configured == start(false, server) {
		l.report(field(field(field(l.root, "agents"), agent.Name), "approval"), "the recipe of %s does not use run.ask", agent.App)
	}
	if len(server.Env)+len(server.Headers) > 0 && configured == start(agent.Ask, &declaration.Server{Name: server.Name, Transport: server.Transport}) {
		l.report(field(field(l.root, "servers"), server.Name), "the recipe of %s does not pass on a server's env or headers", agent.App)
	}
}

func (l *loader) checkModel(agent *Agent, model cue.Value) {
	if agent.Model == "" {
		return
	}
	if err := l.study.Recipes.CheckModel(agent.App, agent.Settings()); err != nil {
		l.report(model, "%s", err)
	}
}

// choice reads what an agent or a hop says about its packages.
func (l *loader) choice(app string, settings recipe.Settings, value cue.Value) recipe.Choice {
	choice := recipe.Choice{AsOf: text(field(value, "asOf")), Pins: textMap(field(value, "pins"))}
	if _, err := time.Parse(time.DateOnly, choice.AsOf); err != nil && field(value, "asOf").Exists() {
		l.report(field(value, "asOf"), `%q is not a day, such as "2026-08-21"`, choice.AsOf)
	}
	for name, version := range fields(field(value, "pins")) {
		// A recipe that cannot be read is reported by itself.
		if r, err := l.study.Recipes.Read(app, settings); err == nil {
			if err := r.CheckPin(name, text(version)); err != nil {
				l.report(version, "%s", err)
			}
		}
	}
	return choice
}

// options gives those that an agent turns on. Each must be one that its recipe offers.
func (l *loader) options(agent *Agent, value cue.Value) map[string]bool {
	on := map[string]bool{}
	for name, option := range fields(value) {
		// A recipe that cannot be read is reported by itself.
		r, err := l.study.Recipes.Read(agent.App, agent.Settings())
		if err == nil && l.known(option, "option", name, slices.Sorted(maps.Keys(r.Options))) && isTrue(option) {
			on[name] = true
		}
	}
	return on
}
