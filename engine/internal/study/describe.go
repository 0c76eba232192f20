package study

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/result"
)

// Describe is the scenario as a reader of its results needs it.
func (s *Scenario) Describe() result.Scenario {
	described := result.Scenario{Name: s.Name, Title: s.Title, Source: s.Source, Prompt: s.Prompt, Markers: []result.Marker{}, Steps: labels(s.Script)}
	for _, m := range s.Markers {
		described.Markers = append(described.Markers, result.Marker{Name: m.Name, In: m.In, Title: m.Title})
		if m.Name == s.Hint {
			described.Hint = cmp.Or(m.Title, m.In)
		}
	}
	for _, q := range s.Questions {
		described.Questions = append(described.Questions, q.Question)
	}
	return described
}

// AppTitles has the real name of each agent's app.
func (s *Study) AppTitles() map[string]string {
	titles := map[string]string{}
	for _, agent := range s.Agents {
		if titles[agent.App] != "" {
			continue
		}
		titles[agent.App] = agent.App
		if r, err := s.Recipes.Read(agent.App, agent.Settings()); err == nil {
			titles[agent.App] = cmp.Or(r.Title, agent.App)
		}
	}
	return titles
}

// DescribeAgents has the agents as a reader of the study's answers needs them. It is nil if the study asks no question.
func (s *Study) DescribeAgents() []result.Agent {
	if !slices.ContainsFunc(s.Scenarios, func(scenario *Scenario) bool { return len(scenario.Questions) > 0 }) {
		return nil
	}
	titles, described := s.AppTitles(), make([]result.Agent, len(s.Agents))
	for i, agent := range s.Agents {
		described[i] = result.Agent{Name: agent.Name, App: agent.App, Title: titles[agent.App], Setup: agent.Setup()}
		if len(agent.Through) == 1 {
			described[i].Gateway = new(s.DescribeGateway(agent, agent.Through[0], titles[agent.App]))
		}
	}
	return described
}

// DescribeGateway has one of an agent's gateways in the place of its app, whose title is given.
func (s *Study) DescribeGateway(agent *Agent, hop *Hop, appTitle string) result.Agent {
	described := result.Agent{Name: agent.Name, App: hop.Gateway, Title: hop.Gateway}
	if r, err := s.Recipes.Read(hop.Gateway, hop.Settings()); err == nil {
		described.Title = r.Title
	}
	described.Setup = result.Setup{Packages: hop.Chosen(), Serving: appTitle + " " + agent.Version, Way: strings.TrimSpace(hop.way())}
	return described
}

// Setup is how the agent departs from its recipe's defaults.
func (a *Agent) Setup() result.Setup {
	setup := result.Setup{Model: a.Model, Options: strings.Join(slices.Sorted(maps.Keys(a.Options)), ", "), Terminal: a.Terminal, Ask: a.Ask, NoWait: a.NoWait}
	setup.Packages = a.Chosen()
	setup.Through = strings.Join(names(a.Through, func(hop *Hop) string { return hop.Describe(hop.Version) }), ", ")
	if len(a.Args)+len(a.Env)+len(a.Files)+len(a.Remote) > 0 {
		setup.Own = a.Name
	}
	return setup
}
