package study

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/support/suggest"
)

// Job is one run to make.
type Job struct {
	Scenario *Scenario
	Agent    *Agent
	// Repeat counts from 1.
	Repeat int
}

// ID names the run in commands and file names.
func (j Job) ID() string {
	return fmt.Sprintf("%s.%s.%d", Slug(j.Scenario.Name), Slug(j.Agent.Name), j.Repeat)
}

// Slug is a name that is safe in a shell and in any file system, and still unique.
func Slug(name string) string {
	const longest = 60
	plain := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r == '_' || r == '-' {
			return r
		}
		return '_'
	}, strings.ToLower(name))
	if plain == name && name != "" && name[0] != '-' && len(name) <= longest {
		return name
	}
	return strings.TrimLeft(plain[:min(len(plain), longest)], "-") + "+" + digest(name)[:6]
}

// Selection is a part of a study's runs. The zero Selection is all but those of extra agents.
type Selection struct {
	// Agents are names or groups. Default: those that are not extra.
	Agents    []string `json:"agents,omitempty"`
	Scenarios []string `json:"scenarios,omitempty"`
	// Shard counts from 1 to Shards.
	Shard  int `json:"shard,omitempty"`
	Shards int `json:"shards,omitempty"`
}

// Partial reports whether the selection names a part.
func (s Selection) Partial() bool { return len(s.Agents)+len(s.Scenarios) > 0 || s.Shards > 1 }

// Flags are those of the command that choose the same scenarios and agents.
func (s Selection) Flags() (flags []string) {
	for i, names := range [][]string{s.Scenarios, s.Agents} {
		if len(names) > 0 {
			// These flags take a line of CSV.
			var line strings.Builder
			_ = csv.NewWriter(&line).WriteAll([][]string{names}) // a Builder does not fail
			flags = append(flags, []string{"--scenario=", "--agent="}[i]+strings.TrimSuffix(line.String(), "\n"))
		}
	}
	return flags
}

// ShardName is "I/N", or "" for a selection that is no shard.
func (s Selection) ShardName() string {
	if s.Shards == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Shard, s.Shards)
}

// Plan lists the selected runs. All first repeats come first, then all second
// ones, so that the arms of a comparison are interleaved.
func (s *Study) Plan(selection Selection) ([]Job, error) {
	agents, err := s.choose(selection.Agents)
	if err := errors.Join(err, checkNames("scenario", selection.Scenarios, names(s.Scenarios, scenarioName))); err != nil {
		return nil, err
	}
	var round []Job
	for _, scenario := range s.Scenarios {
		for _, agent := range scenario.Agents {
			if selects(selection.Scenarios, scenario.Name) && agents[agent] {
				round = append(round, Job{Scenario: scenario, Agent: agent})
			}
		}
	}
	if len(round) == 0 {
		return nil, errors.New("none of the chosen scenarios runs on the chosen agents")
	}
	var jobs []Job
	for repeat := 1; len(round) > 0; repeat++ {
		for i, job := range round {
			// Each round starts a shard further on, so that no shard gets one costly app throughout.
			job.Repeat = repeat
			if selection.Shards == 0 || (i+repeat-1)%selection.Shards == selection.Shard-1 {
				jobs = append(jobs, job)
			}
		}
		round = slices.DeleteFunc(round, func(job Job) bool { return job.Scenario.Repeats == repeat })
	}
	return jobs, nil
}

// Whole reports whether a selection leaves none of the study's runs out.
func (s *Study) Whole(selection Selection) bool {
	agents, err := s.choose(selection.Agents)
	return err == nil && len(agents) == len(s.Agents) && len(selection.Scenarios) == 0 && selection.Shards <= 1
}

// choose resolves names and groups. An agent's name comes before a group's.
func (s *Study) choose(wanted []string) (map[*Agent]bool, error) {
	declared := names(s.Agents, agentName)
	groups := slices.DeleteFunc(slices.Clone(wanted), func(name string) bool { return slices.Contains(declared, name) })
	if err := checkNames("agent", slices.DeleteFunc(slices.Clone(groups), recipe.IsGroup), declared); err != nil {
		return nil, err
	}
	chosen := map[*Agent]bool{}
	for _, agent := range s.Agents {
		inGroup := func(group string) bool { return s.Recipes.InGroup(agent.App, group) }
		if len(wanted) == 0 && !agent.Extra || slices.Contains(wanted, agent.Name) || slices.ContainsFunc(groups, inGroup) {
			chosen[agent] = true
		}
	}
	return chosen, nil
}

func selects(chosen []string, name string) bool {
	return len(chosen) == 0 || slices.Contains(chosen, name)
}

func checkNames(what string, chosen, declared []string) error {
	for _, name := range chosen {
		if !slices.Contains(declared, name) {
			return fmt.Errorf("the study has no %s %q%s", what, name, suggest.Hint(name, declared))
		}
	}
	return nil
}

func names[T any](items []T, name func(T) string) []string {
	out := make([]string, len(items))
	for i, item := range items {
		out[i] = name(item)
	}
	return out
}
