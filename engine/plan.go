package engine

import (
	"fmt"
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/observe/check"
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
	var own []study.Job
	for i, job := range jobs {
		if !s.study.Recipes.IsBuiltin(job.Agent.App) {
			own = append(own, job)
		}
		plan.Runs[i] = result.Planned{
			ID: job.ID(), App: job.Agent.App, Version: job.Agent.Version, Mode: modeOf(live || job.Scenario.Live), Skipped: job.Scenario.Live && !live,
		}
	}
	// A study's own recipe can have a mistake that only one agent's settings bring out.
	if _, err := s.recipesOf(own); err != nil {
		return nil, err
	}
	for _, scenario := range s.study.Scenarios {
		plan.Expectations += len(scenario.Expectations)
		if (live || scenario.Live) && slices.ContainsFunc(jobs, func(job study.Job) bool { return job.Scenario == scenario }) {
			for _, e := range scenario.Expectations {
				if problem := check.TooFewRepeats(scenario, e); problem != "" {
					plan.Hopeless = append(plan.Hopeless, problem)
				}
			}
		}
	}
	return plan, nil
}

// Download says what the selected runs need and the cache lacks.
func (s *Study) Download(selection Selection) (result.Download, error) {
	jobs, err := s.study.Plan(selection)
	if err != nil {
		return result.Download{}, err
	}
	recipes, err := s.recipesOf(jobs)
	return missing(recipes), err
}

// recipesOf reads the recipe of each agent that has one of the jobs.
func (s *Study) recipesOf(jobs []study.Job) (recipes []*recipe.Recipe, err error) {
	read := map[*study.Agent]bool{}
	for _, job := range jobs {
		if read[job.Agent] {
			continue
		}
		r, err := s.study.Recipes.Read(job.Agent.App, job.Agent.Settings())
		if err != nil {
			return nil, fmt.Errorf("the recipe of %s, for agent %q: %w", job.Agent.App, job.Agent.Name, err)
		}
		read[job.Agent], recipes = true, append(recipes, r)
	}
	return recipes, nil
}

func modeOf(live bool) result.Mode {
	if live {
		return result.Live
	}
	return result.Scripted
}
