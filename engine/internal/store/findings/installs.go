package findings

import (
	"maps"
	"slices"

	"github.com/dyetrace/dyetrace/engine/result"
)

// Install is all that an agent ran on.
type Install struct {
	Agent
	Dependencies map[string]string `json:"dependencies,omitempty"`
}

// latest is what an agent ran on in the last update that had it.
func (f *Findings) latest(agent string) Install {
	return Install{f.Agents[agent], f.Dependencies[f.Agents[agent].Package]}
}

// behind is the install that gave a scenario's findings for an agent.
func (f *Findings) behind(scenario, agent string) (used Install, isEarlier bool) {
	if used, isEarlier = f.Earlier[scenario][agent]; isEarlier {
		return used, true
	}
	return f.latest(agent), false
}

// Use is the install behind one scenario's findings for the agent of that Name. Valid says that it gave a valid run.
type Use struct {
	Install
	Name  string
	Valid bool
}

// Uses yields one for each scenario and agent. Those of the latest installs come last.
func (f *Findings) Uses(yield func(Use) bool) {
	for _, earlier := range []bool{true, false} {
		for _, scenario := range slices.Sorted(maps.Keys(f.Observed)) {
			for agent, subjects := range f.Observed[scenario] {
				used, isEarlier := f.behind(scenario, agent)
				status := result.Status(subjects["run"].Get("status").Str)
				if isEarlier == earlier && !yield(Use{used, agent, status != result.Error && status != result.NotLive}) {
					return
				}
			}
		}
	}
}

// keepInstalls notes the install behind the findings that newer does not replace, wherever newer has another.
func (f *Findings) keepInstalls(newer *Findings) {
	earlier := map[string]map[string]Install{}
	for scenario, agents := range f.Observed {
		for agent, subjects := range agents {
			used, _ := f.behind(scenario, agent)
			next := f.latest(agent)
			if _, ran := newer.Agents[agent]; ran {
				next = newer.latest(agent)
			}
			isKept := newer.Observed[scenario][agent] == nil && subjects["run"].Get("status").Str != string(result.NotLive)
			if isKept && (used.Agent != next.Agent || used.Dependencies != nil && !maps.Equal(used.Dependencies, next.Dependencies)) {
				if earlier[scenario] == nil {
					earlier[scenario] = map[string]Install{}
				}
				earlier[scenario][agent] = used
			}
		}
	}
	f.Earlier, f.Format = earlier, 1
	if len(earlier) > 0 {
		f.Format = Format // an older dyetrace must not read those findings as the latest install's
	}
}

// diffInstalls compares what each agent ran on: once for all scenarios, and apart for each that has an earlier install.
func diffInstalls(a, b *Findings) (changes []result.Change) {
	diff := func(scenario, agent string, x, y Install) {
		found := diffAgent(agent, x.Agent, y.Agent)
		if x.Package == y.Package {
			found = append(found, diffDependencies(agent, x.Dependencies, y.Dependencies)...)
		}
		for _, change := range found {
			change.Scenario = scenario
			changes = append(changes, change)
		}
	}
	for _, agent := range keys(a.Agents, b.Agents) {
		sharesLatest, hasEarlier := false, false
		for _, scenario := range keys(a.Observed, b.Observed) {
			x, xIsEarlier := a.behind(scenario, agent)
			y, yIsEarlier := b.behind(scenario, agent)
			switch {
			case a.Observed[scenario][agent] == nil || b.Observed[scenario][agent] == nil:
			case xIsEarlier || yIsEarlier:
				diff(scenario, agent, x, y)
				hasEarlier = true
			default:
				sharesLatest = true
			}
		}
		if sharesLatest || !hasEarlier {
			diff("", agent, a.latest(agent), b.latest(agent))
		}
	}
	return changes
}
