package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/dyetrace/dyetrace/engine/internal/app/bisect"
	"github.com/dyetrace/dyetrace/engine/internal/app/install"
	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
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

// bisector runs one agent's scenarios on release after release.
type bisector struct {
	study   Study
	options Options
	tried   map[string]*result.Results
}

// Bisect finds the neighbouring releases between which the verdicts of the one
// agent in options change. Each release's results go into a folder within options.Out.
func (s *Study) Bisect(ctx context.Context, from, to string, options Options) (*Bisection, error) {
	jobs, err := s.study.Plan(options.Selection)
	if err != nil {
		return nil, err
	}
	agent, err := onlyAgent(options.Agents, jobs)
	if err != nil {
		return nil, err
	}
	options.Agents = []string{agent.Name}
	if !slices.ContainsFunc(jobs, func(job study.Job) bool {
		return !job.Scenario.Live && slices.ContainsFunc(job.Scenario.Expectations, func(e *study.Expectation) bool { return slices.Contains(e.Agents, agent) })
	}) {
		return nil, fmt.Errorf("agent %q has no expectation whose verdict could change", agent.Name)
	}
	if err := s.checkTrust(options); err != nil {
		return nil, err
	}
	releases, err := s.releasesBetween(ctx, agent, from, to)
	if err != nil {
		return nil, err
	}
	b := &bisector{study: *s, options: options, tried: map[string]*result.Results{}}
	return b.search(ctx, releases)
}

// releasesBetween lists the ends, and what npm has between them, from the first end to the second.
func (s *Study) releasesBetween(ctx context.Context, agent *study.Agent, from, to string) ([]string, error) {
	if !study.ValidVersion(from) || !study.ValidVersion(to) {
		return nil, errors.New(`--from and --to take an exact version, or "latest"`)
	}
	r, err := s.study.Recipes.Read(agent.App, recipe.Settings{Model: agent.Model})
	if err != nil {
		return nil, err
	}
	var ends []*semver.Version
	for _, end := range []string{from, to} {
		if end == study.Latest {
			end, err = install.SourceOf(r).Latest(ctx)
			if err != nil {
				return nil, &BrokenOff{err}
			}
		}
		ends = append(ends, semver.MustParse(end))
	}
	if !ends[0].LessThan(ends[1]) {
		return nil, fmt.Errorf("--from %s is not before --to %s", ends[0], ends[1])
	}
	versions, err := install.SourceOf(r).Versions(ctx)
	if err != nil {
		return nil, &BrokenOff{err}
	}
	releases := []string{ends[0].String()}
	for _, version := range versions {
		if version.GreaterThan(ends[0]) && version.LessThan(ends[1]) {
			releases = append(releases, version.String())
		}
	}
	return append(releases, ends[1].String()), nil
}

// try runs a release. cause says why it is unusable, if it is.
func (b *bisector) try(ctx context.Context, version string) (cause string, err error) {
	options := b.options
	options.Out, options.Resume, options.Progress = filepath.Join(options.Out, version), !options.Overwrite, nil
	b.study.versions = map[string]string{options.Agents[0]: version}
	results, err := b.study.Run(ctx, options)
	if err != nil || ctx.Err() != nil {
		return "", errors.Join(err, ctx.Err())
	}
	b.tried[version] = results
	summary := fmt.Sprintf("%d passed, %d failed", results.Count(result.Pass), results.Count(result.Fail))
	if at := slices.IndexFunc(results.Runs, func(run result.Run) bool { return run.Status == result.Error }); at >= 0 {
		cause = results.Runs[at].Cause
		summary = "unusable: " + cause
	}
	if options.Log != nil {
		options.Log(version + ": " + summary)
	}
	return cause, nil
}

func (b *bisector) agree(x, y string) bool {
	return slices.EqualFunc(b.tried[x].Expectations, b.tried[y].Expectations, func(a, b result.Expectation) bool { return a.Verdict == b.Verdict })
}

func (b *bisector) search(ctx context.Context, releases []string) (*Bisection, error) {
	first, last := releases[0], releases[len(releases)-1]
	for _, end := range []string{first, last} {
		if cause, err := b.try(ctx, end); err != nil {
			return nil, err
		} else if cause != "" {
			return nil, &BrokenOff{fmt.Errorf("%s cannot be an end of the search: %s", end, cause)}
		}
	}
	found := &Bisection{Agree: b.agree(first, last), Before: first, After: last, Releases: len(releases)}
	if !found.Agree {
		before, after, err := bisect.Search(len(releases), func(i int) (bisect.Side, error) {
			switch cause, err := b.try(ctx, releases[i]); {
			case err != nil || cause != "":
				return bisect.Unusable, err
			case b.agree(first, releases[i]):
				return bisect.Old, nil
			}
			return bisect.New, nil
		})
		if err != nil {
			return nil, err
		}
		found.Before, found.After, found.Unusable = releases[before], releases[after], releases[before+1:after]
		found.More = !b.agree(found.After, last)
	}
	found.Tried, found.Changes = len(b.tried), findings.Diff(findings.From(b.tried[found.Before]), findings.From(b.tried[found.After]))
	return found, nil
}
