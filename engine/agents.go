package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/dyetrace/dyetrace/engine/internal/app/install"
	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/app/sandbox"
	"github.com/dyetrace/dyetrace/engine/internal/model/live"
	"github.com/dyetrace/dyetrace/engine/internal/model/provider"
	"github.com/dyetrace/dyetrace/engine/internal/run"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
	"github.com/dyetrace/dyetrace/engine/result"
)

// agentSetup is what all runs of one agent share. Run fills it in by stages: setUpAgents
// reads the recipe, takeKeys the key, resolveVersions settles "latest", and install fetches the app.
type agentSetup struct {
	ready   run.Agent
	recipes *recipe.Book
	// recipeDigest covers the whole recipe, with what it says for servers and for later turns.
	recipeDigest string
	// gatewayDigests do the same for the gateways.
	gatewayDigests []string
	// err is why the agent cannot run. Its runs are then errors, and the others go on.
	err error
}

type agentSetups map[*study.Agent]*agentSetup

// setUpAgents reads the recipe of each agent that has a job.
func (s *Study) setUpAgents(jobs []study.Job, options Options, sandboxes *sandbox.Opener) (agentSetups, error) {
	budget := &live.Budget{Requests: options.MaxRequests, Tokens: options.MaxTokens}
	agents, pool := agentSetups{}, &run.Pool{}
	for _, job := range jobs {
		agent := job.Agent
		if agents[agent] != nil {
			continue
		}
		setup := &agentSetup{ready: run.Agent{Declared: agent, Sandboxes: sandboxes, Budget: budget, Pool: pool}, recipes: s.study.Recipes}
		agents[agent] = setup
		settings := s.withVersion(agent.Name, agent.Settings(), options)
		settings.Live = options.Live
		if err := cmp.Or(setup.readRecipe(settings), s.setUpGateways(setup, options)); err != nil {
			return nil, err
		}
		if options.Live && (provider.Find(setup.ready.Recipe.Provider) == nil || setup.ready.Recipe.ScriptedOnly) {
			return nil, fmt.Errorf("agent %q cannot run live: the recipe of %s is for a scripted model only", agent.Name, agent.App)
		}
		if options.Live && agent.Terminal {
			return nil, fmt.Errorf("agent %q cannot run live: in the terminal the scripted user would approve whatever a model asks for", agent.Name)
		}
	}
	return agents, nil
}

// takeKeys gives each agent of a live study its way to the provider.
func (agents agentSetups) takeKeys(options Options) error {
	upstream, err := options.upstream()
	if err != nil || !options.Live {
		return err
	}
	// keyless lists the agents that lack a key, by its variable.
	keyless := map[string][]string{}
	for agent, setup := range agents {
		p := provider.Find(setup.ready.Recipe.Provider)
		key := strings.TrimSpace(os.Getenv(p.KeyVariable))
		setup.ready.Forwarder = &live.Forwarder{Host: p.Host, Upstream: upstream, Dummy: run.DummyKey, Key: key}
		if key == "" {
			keyless[p.KeyVariable] = append(keyless[p.KeyVariable], agent.Name)
		}
	}
	for _, variable := range slices.Sorted(maps.Keys(keyless)) {
		err = errors.Join(err, fmt.Errorf("--live needs %s, for %s", variable, strings.Join(slices.Sorted(slices.Values(keyless[variable])), ", ")))
	}
	if err != nil && upstream != nil {
		err = errors.Join(err, errors.New(`if the upstream takes no key, set it to "none"`))
	}
	return err
}

// withVersion puts in the version that is to run, which may be "latest". key is an agent's name, or a gateway's VersionKey.
func (s *Study) withVersion(key string, settings recipe.Settings, options Options) recipe.Settings {
	named := settings.Version
	switch {
	case options.Versions[key] != "":
		settings.Version = options.Versions[key]
	case options.Latest:
		settings.Version = study.Latest
	case s.site != nil:
		settings.Version = cmp.Or(s.site.Versions[key], named)
	}
	// A day and pins belong to the release that the study names. On another they could hide its fix.
	if settings.Chosen() != "" && (options.Versions[key] != "" || options.Latest || settings.Version != named && named != study.Latest) {
		options.Logf("agent %s runs %s with that release's own packages, and not %s", key, settings.Version, settings.Chosen())
		settings.Choice = recipe.Choice{}
	}
	return settings
}

func (o Options) upstream() (*url.URL, error) {
	if o.Upstream == "" {
		return nil, nil
	}
	if !o.Live {
		return nil, errors.New("--upstream needs --live")
	}
	upstream, err := url.Parse(o.Upstream)
	if err != nil || upstream.Host == "" || upstream.User != nil || upstream.Scheme != "http" && upstream.Scheme != "https" {
		return nil, errors.New("--upstream must be an http or https URL without a user name, such as http://127.0.0.1:8080")
	}
	return upstream, nil
}

func (a *agentSetup) readRecipe(settings recipe.Settings) error {
	agent := a.ready.Declared
	r, err := a.recipes.Read(agent.App, settings)
	if err == nil {
		a.ready.Recipe = r
		a.recipeDigest, err = a.recipes.Digest(agent.App)
	}
	if err != nil {
		return fmt.Errorf("the recipe of %s, for agent %q: %w", agent.App, agent.Name, err)
	}
	return nil
}

// resolveVersions asks what "latest" is, once for each app. It returns every agent's version by name, and every gateway's by its VersionKey.
func (agents agentSetups) resolveVersions(ctx context.Context) map[string]string {
	versions, latest := map[string]string{}, map[string]string{}
	for agent, setup := range agents {
		settings := setup.ready.Recipe.Settings
		if settings.Version == study.Latest && latest[agent.App] == "" {
			latest[agent.App], setup.err = install.SourceOf(setup.ready.Recipe).Latest(ctx)
		}
		if settings.Version == study.Latest && setup.err == nil {
			settings.Version = latest[agent.App]
			setup.err = setup.readRecipe(settings)
		}
		versions[agent.Name] = settings.Version
		setup.resolveGateways(ctx, versions, latest)
	}
	return versions
}

// install gets the apps of the needed agents, before any run competes with it for the machine.
// They stay in the cache until done is called, which also ends the gateways that runs share.
func (agents agentSetups) install(ctx context.Context, needed []*study.Agent, pinned *pins, user *notifier) (done func()) {
	const atOnce = 3
	cache, err := install.Default(user.log)
	if err != nil {
		for _, agent := range needed {
			agents[agent].err = errors.Join(agents[agent].err, err)
		}
		return func() {}
	}
	var recipes []*recipe.Recipe
	for _, agent := range needed {
		recipes = append(recipes, agents[agent].ready.Recipe)
		for _, gateway := range agents[agent].ready.Through {
			recipes = append(recipes, gateway.Recipe)
		}
	}
	if download := missing(recipes); download.Releases > 1 && download.Megabytes > 0 {
		user.log("%s", download)
	}
	var group errgroup.Group
	group.SetLimit(atOnce)
	for _, agent := range needed {
		if setup := agents[agent]; setup.err == nil {
			group.Go(func() error {
				setup.ready.Installed, setup.err = pinned.ensure(ctx, cache, agent.Name, setup.ready.Recipe)
				for _, gateway := range setup.ready.Through {
					if setup.err == nil {
						gateway.Installed, setup.err = pinned.ensure(ctx, cache, agent.Name, gateway.Recipe)
					}
				}
				return nil
			})
		}
	}
	_ = group.Wait() // errors are the agents' own
	return func() {
		for _, agent := range needed {
			agents[agent].ready.Pool.Close()
		}
		cache.Close()
	}
}

func (a *agentSetup) cost() float64 {
	cost := a.ready.Recipe.Cost
	for _, gateway := range a.ready.Through {
		cost += gateway.Recipe.Cost
	}
	return max(cost, 0.1)
}

// digest covers how the app is started and who answers it.
func (a *agentSetup) digest() string {
	parts := []string{a.ready.Recipe.Fingerprint(), a.upstreamHost(), a.recipeDigest, a.ready.Recipe.Settings.Chosen()}
	return strings.TrimSpace(strings.Join(append(parts, a.gatewayDigests...), " "))
}

func (a *agentSetup) upstreamHost() string {
	if a.ready.Forwarder == nil || a.ready.Forwarder.Upstream == nil {
		return ""
	}
	return a.ready.Forwarder.Upstream.Hostname()
}

// wouldRepeat reports whether making a stored capture's run again would start the app in the same way.
func (a *agentSetup) wouldRepeat(c *capture.Capture) bool {
	return c.Setup == a.digest() && a.ready.Sandboxes.Accepts(c.Run.Isolation)
}

// newCapture has all that is known of a run before it is made.
func (a *agentSetup) newCapture(job study.Job, length int) *capture.Capture {
	app := a.ready.Recipe
	c := &capture.Capture{
		Format: capture.Format, Run: factsOf(job, app.Settings.Version, a.ready.Forwarder != nil),
		Inputs: job.Scenario.Inputs(job.Agent), Setup: a.digest(), Design: job.Scenario.Design(job.Agent, length),
	}
	a.addHops(c)
	for _, remote := range job.Agent.Remote {
		c.Remote = append(c.Remote, remote.Pattern)
	}
	c.Run.Package, c.Run.Upstream, c.Run.Remote = app.PackageID(), a.upstreamHost(), strings.Join(c.Remote, ", ")
	c.Run.Date = time.Now().UTC().Format(time.DateOnly)
	if installed := a.ready.Installed; installed != nil {
		c.Run.Integrity, c.Dependencies = installed.Integrity, installed.Dependencies
		c.Run.Runtime, c.Run.Released = installed.Runtime.Name, *installed.Released
		c.Run.AsOf, c.Run.Library = installed.AsOf, installed.Versions(app.MCPLibraries)
		if node := installed.Runtime.Node; node != nil {
			c.Run.RuntimePackage, c.Run.RuntimeIntegrity = node.Package, node.Integrity
		}
	}
	if app.Program != nil {
		c.Run.Program, c.Program = app.Program.Hash(), (*result.Program)(app.Program)
	}
	c.Run.Options, c.Way = strings.Join(slices.Sorted(maps.Keys(app.Settings.Options)), ", "), app.Way
	if len(c.Workspaces) > 0 || len(c.Skills()) > 0 {
		c.Places = app.Workspace.Places
		c.Places.Flags = slices.DeleteFunc(slices.Clone(c.Places.Flags), func(flag workspace.Flag) bool {
			return slices.ContainsFunc(job.Agent.Remote, func(remote study.Remote) bool { return strings.Contains(string(remote.Body), flag.Name) })
		})
	}
	return c
}
