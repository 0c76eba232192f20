package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Plan lists the selected runs in the order in which live ones are made. live says whether --live is given.
func (s *Study) Plan(selection Selection, live bool) (*result.Plan, error) {
	jobs, err := s.study.Plan(selection)
	if err != nil {
		return nil, err
	}
	plan := &result.Plan{Runs: make([]result.Planned, len(jobs))}
	recipes := map[*study.Agent]*recipe.Recipe{}
	for i, job := range jobs {
		if recipes[job.Agent] == nil {
			recipes[job.Agent], err = s.study.Recipes.Read(job.Agent.App, job.Agent.Settings())
			if err != nil {
				return nil, fmt.Errorf("the recipe of %s, for agent %q: %w", job.Agent.App, job.Agent.Name, err)
			}
		}
		plan.Runs[i] = result.Planned{
			ID: job.ID(), App: job.Agent.App, Version: job.Agent.Version, Mode: modeOf(live || job.Scenario.Live), Skipped: job.Scenario.Live && !live,
		}
	}
	plan.Download = missing(slices.Collect(maps.Values(recipes)))
	for _, scenario := range s.study.Scenarios {
		plan.Expectations += len(scenario.Expectations)
	}
	return plan, nil
}

func modeOf(live bool) result.Mode {
	if live {
		return result.Live
	}
	return result.Scripted
}
