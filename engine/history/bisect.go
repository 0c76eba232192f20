package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/internal/store/findings"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Bisection is where an agent's verdicts change.
type Bisection struct {
	// Agree says that both ends have the same verdicts. Before and After are then the ends.
	Agree bool
	// Before is the last release found with the first end's verdicts, and After the next usable one.
	Before, After string
	// Unusable lists the releases between them, which could not be installed or run.
	Unusable []string
	// More says that After differs from the last end too, so there is another change.
	More    bool
	Changes []result.Change
	// Tried counts the releases that were run, of all Releases in the range.
	Tried, Releases int
}

// Bisect is a history that goes by verdicts alone, repeats no run and stops at the first change.
// Each release's results go into a folder within options.Out, where a later call finds them.
func Bisect(ctx context.Context, s *engine.Study, options Options) (*Bisection, error) {
	h := &historian{Options: options, study: s}
	if err := cmp.Or(h.begin(), s.CheckTrust(options.Options)); err != nil {
		return nil, err
	}
	if !h.hasExpectation() {
		return nil, fmt.Errorf("agent %q has no expectation whose verdict could change", h.agent.Name)
	}
	releases, err := h.releasesBetween(ctx, options.From, options.To)
	if err != nil {
		return nil, err
	}
	h.history.Releases = releases
	tried := map[string]*result.Results{}
	for release := h.history.NextToBisect(); release != ""; release = h.history.NextToBisect() {
		results, err := h.run(ctx, release, options.Scenarios, filepath.Join(options.Out, release))
		if err != nil || ctx.Err() != nil {
			return nil, errors.Join(err, ctx.Err())
		}
		tried[release] = results
		failed := firstError(results)
		if failed == nil {
			h.Logf("%s: %d passed, %d failed", release, results.Count(result.Pass), results.Count(result.Fail))
			continue
		}
		h.Logf("%s: unusable: %s", release, failed.Cause)
		if release == releases[0] || release == releases[len(releases)-1] {
			return nil, &engine.BrokenOff{Cause: fmt.Errorf("%s cannot be an end of the search: %s", release, failed.Cause)}
		}
	}
	found := &Bisection{Before: releases[0], After: releases[len(releases)-1], Tried: len(tried), Releases: len(releases)}
	before, after := h.history.FirstChange()
	if found.Agree = after < 0; !found.Agree {
		found.Before, found.After, found.Unusable = releases[before], releases[after], releases[before+1:after]
		found.More = !h.history.SameVerdicts(found.After, releases[len(releases)-1])
	}
	found.Changes = findings.Diff(findings.From(tried[found.Before]), findings.From(tried[found.After]))
	return found, nil
}

// hasExpectation reports whether any of the history's scenarios expects something of its agent.
func (h *historian) hasExpectation() bool {
	return slices.ContainsFunc(h.study.Loaded().Scenarios, func(scenario *study.Scenario) bool {
		return h.history.Scenario(scenario.Name) != nil &&
			slices.ContainsFunc(scenario.Expectations, func(e *study.Expectation) bool { return slices.Contains(e.Agents, h.agent) })
	})
}
