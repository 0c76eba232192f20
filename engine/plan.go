package engine

import "github.com/dyetrace/dyetrace/engine/result"

// Plan lists the selected runs in the order in which live ones are made. live says whether --live is given.
func (s *Study) Plan(selection Selection, live bool) (*result.Plan, error) {
	jobs, err := s.study.Plan(selection)
	if err != nil {
		return nil, err
	}
	plan := &result.Plan{Runs: make([]result.Planned, len(jobs))}
	for i, job := range jobs {
		plan.Runs[i] = result.Planned{
			ID: job.ID(), App: job.Agent.App, Version: job.Agent.Version, Mode: modeOf(live || job.Scenario.Live), Skipped: job.Scenario.Live && !live,
		}
	}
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
