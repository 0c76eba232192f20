package engine

import (
	"context"
	"fmt"

	"github.com/dyetrace/dyetrace/engine/internal/app/install"
	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/store/findings"
)

// pins are what earlier runs recorded of their packages, and later ones must find again. Nil pins hold a run to nothing.
type pins struct {
	byPackage map[string]findings.Install
	// unhashed has the agents that have findings, but no hash of the package that gave them.
	unhashed map[string]bool
	// listDependencies is false for findings of the first method, which recorded none.
	listDependencies bool
}

// pins is nil unless the run is frozen or published, and the study has findings.
func (s *Study) pins(options Options) (*pins, error) {
	if !options.Frozen && s.site == nil {
		return nil, nil
	}
	baseline, err := s.Baseline()
	switch {
	case err != nil:
		return nil, err
	case baseline.Exists():
		return newPins(baseline.earlier), nil
	case options.Frozen:
		return nil, fmt.Errorf("--frozen needs %s; write it with --update", baseline.Path)
	}
	return nil, nil
}

func newPins(earlier *findings.Findings) *pins {
	p := &pins{byPackage: map[string]findings.Install{}, unhashed: map[string]bool{}, listDependencies: earlier.Method > 0}
	for used := range earlier.Uses {
		for _, own := range append(earlier.GatewaysOf(used.Agent), used.Install) {
			if own.Package != "" && own.Integrity != "" {
				p.byPackage[own.Package] = own
			} else if used.Valid { // an install that failed has no hash to give
				p.unhashed[used.Name] = true
			}
		}
	}
	return p
}

func (p *pins) of(pkg string) findings.Install {
	if p == nil {
		return findings.Install{}
	}
	return p.byPackage[pkg]
}

// ensure installs one of an agent's packages, as the pins have it.
func (p *pins) ensure(ctx context.Context, cache *install.Cache, agent string, r *recipe.Recipe) (*install.Installed, error) {
	earlier := p.of(r.PackageID())
	installed, err := cache.Ensure(ctx, r, install.Recorded{Integrity: earlier.Integrity, RuntimeIntegrity: earlier.RuntimeIntegrity, Dependencies: earlier.Dependencies})
	if err != nil {
		return installed, err
	}
	return installed, p.check(agent, r.PackageID(), installed)
}

// check says why an agent's install may not be started. A hash that is missing is no match.
func (p *pins) check(agent, pkg string, installed *install.Installed) error {
	pinned, node := p.of(pkg), installed.Runtime.Node
	switch {
	case p != nil && p.unhashed[agent]:
		return fmt.Errorf("the findings have no hash for agent %q, so its package cannot be checked", agent)
	case pinned.Package == "": // it is another release's, or another platform's
		return nil
	case pinned.Integrity != installed.Integrity:
		return fmt.Errorf("the package %s has the hash %s, not the recorded %s", installed.Package, installed.Integrity, pinned.Integrity)
	case p.listDependencies && len(pinned.Dependencies) == 0 && len(installed.Dependencies) > 0:
		return fmt.Errorf("the findings have no hashes for the dependencies of %s", installed.Package)
	case node != nil && (pinned.Runtime == "" || pinned.RuntimeIntegrity == ""):
		return fmt.Errorf("the findings have no hash for %s", node.Package)
	case node != nil && node.Package == pinned.Runtime && node.Integrity != pinned.RuntimeIntegrity:
		return fmt.Errorf("the package %s has the hash %s, not the recorded %s", node.Package, node.Integrity, pinned.RuntimeIntegrity)
	}
	return nil
}
