package engine

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/app/install"
	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/run"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/result"
)

// setUpGateways reads the recipes of an agent's gateways.
func (s *Study) setUpGateways(a *agentSetup, options Options) error {
	agent := a.ready.Declared
	a.gatewayDigests = make([]string, len(agent.Through))
	for i, hop := range agent.Through {
		if options.Live && hop.Provider != "" {
			return fmt.Errorf("agent %q cannot run live: only the scripted model can stand behind %s", agent.Name, hop.Gateway)
		}
		a.ready.Through = append(a.ready.Through, &run.Gateway{Declared: hop})
		if err := a.readGateway(i, s.withVersion(agent.VersionKey(hop), hop.Settings(), options)); err != nil {
			return err
		}
	}
	return nil
}

func (a *agentSetup) readGateway(i int, settings recipe.Settings) error {
	gateway := a.ready.Through[i]
	name := gateway.Declared.Gateway
	r, err := a.recipes.Read(name, settings)
	digest, digestErr := a.recipes.Digest(name)
	if err := cmp.Or(err, digestErr); err != nil {
		return fmt.Errorf("the recipe of %s, for agent %q: %w", name, a.ready.Declared.Name, err)
	}
	gateway.Recipe, a.gatewayDigests[i] = r, r.PackageID()+" "+digest
	return nil
}

// resolveGateways adds the version of each gateway to versions. latest has what is known already, by the gateway's name.
func (a *agentSetup) resolveGateways(ctx context.Context, versions, latest map[string]string) {
	for i, gateway := range a.ready.Through {
		name, settings := gateway.Declared.Gateway, gateway.Recipe.Settings
		if settings.Version == study.Latest && a.err == nil && latest[name] == "" {
			latest[name], a.err = install.SourceOf(gateway.Recipe).Latest(ctx)
		}
		if settings.Version == study.Latest && a.err == nil {
			settings.Version = latest[name]
			a.err = a.readGateway(i, settings)
		}
		versions[a.ready.Declared.VersionKey(gateway.Declared)] = settings.Version
	}
}

// addHops gives a new capture the agent's gateways.
func (a *agentSetup) addHops(c *capture.Capture) {
	versions := map[string]string{}
	for _, gateway := range a.ready.Through {
		r := gateway.Recipe
		hop := &capture.Hop{Gateway: result.Gateway{Name: r.App, Title: r.Title, Version: r.Settings.Version, Provider: r.Settings.Provider, Package: r.PackageID()}}
		if installed := gateway.Installed; installed != nil {
			hop.Integrity, hop.Dependencies = installed.Integrity, installed.Dependencies
			hop.Released, hop.AsOf, hop.Library = *installed.Released, installed.AsOf, installed.Versions(r.MCPLibraries)
			if node := installed.Runtime.Node; node != nil {
				hop.RuntimePackage, hop.RuntimeIntegrity = node.Package, node.Integrity
			}
		}
		c.Hops, versions[a.ready.Declared.VersionKey(gateway.Declared)] = append(c.Hops, hop), hop.Version
	}
	c.Run.Through = through(a.ready.Declared, versions)
}

// through is an agent's result.Facts.Through. A gateway that versions lacks has the study's.
func through(agent *study.Agent, versions map[string]string) string {
	var hops []string
	for _, hop := range agent.Through {
		hops = append(hops, hop.Describe(cmp.Or(versions[agent.VersionKey(hop)], hop.Version)))
	}
	return strings.Join(hops, ", ")
}
