package findings

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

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

// GatewaysOf has the installs of an agent's gateways.
func (f *Findings) GatewaysOf(agent Agent) (installs []Install) {
	for _, g := range agent.Gateways {
		installs = append(installs, Install{g, f.Dependencies[g.Package]})
	}
	return installs
}

// packages lists those whose dependencies stand in Findings.Dependencies. An earlier install holds only its app's itself.
func (f *Findings) packages() (names []string) {
	var gateways []Agent
	for _, agent := range f.Agents {
		names, gateways = append(names, agent.Package), append(gateways, agent.Gateways...)
	}
	for _, installs := range f.Earlier {
		for _, used := range installs {
			gateways = append(gateways, used.Gateways...)
		}
	}
	for _, gateway := range gateways {
		names = append(names, gateway.Package)
	}
	return names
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
			if isKept && (!reflect.DeepEqual(used.Agent, next.Agent) || used.Dependencies != nil && !maps.Equal(used.Dependencies, next.Dependencies)) {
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

func diffInstall(agent string, x, y Install) []result.Change {
	changes := diffAgent(agent, x.Agent, y.Agent)
	if x.Package == y.Package {
		changes = append(changes, diffDependencies(agent, x.Dependencies, y.Dependencies)...)
	}
	return changes
}

func diffGateways(agent string, x, y []Install) (changes []result.Change) {
	way := func(installs []Install) string {
		var names []string
		for _, gateway := range installs {
			names = append(names, gateway.App)
		}
		return cmp.Or(strings.Join(names, ", "), "none")
	}
	if way(x) != way(y) {
		return []result.Change{{Agent: agent, Subject: "gateways", Before: way(x), After: way(y)}}
	}
	for i := range x {
		for _, change := range diffInstall(agent, x[i], y[i]) {
			change.Subject = x[i].App + "'s " + change.Subject
			changes = append(changes, change)
		}
	}
	return changes
}

// diffInstalls compares what each agent ran on: once for all scenarios, and apart for each that has an earlier install.
func diffInstalls(a, b *Findings) (changes []result.Change) {
	diff := func(scenario, agent string, x, y Install) {
		found := diffInstall(agent, x, y)
		if x.App != "" && y.App != "" {
			found = append(found, diffGateways(agent, a.GatewaysOf(x.Agent), b.GatewaysOf(y.Agent))...)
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
