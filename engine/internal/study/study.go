// Package study loads a CUE study, checks it, and expands it into runs. It starts
// nothing and uses no network.
package study

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"cuelang.org/go/cue"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/marker"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Latest stands for an app's newest release.
const Latest = "latest"

// Study is a valid study.
type Study struct {
	Title, Question string
	Agents          []*Agent
	Scenarios       []*Scenario
	Recipes         *recipe.Book
	// Untrusted lists what the study would run or set on its own say.
	Untrusted Problems
	// Vacuous lists the parts of wants that apply to nothing. They make a study
	// invalid, except for a stored one: an earlier release may have accepted it.
	Vacuous Problems
	// Notes list what is valid, but may not mean what its author thinks.
	Notes Problems

	Location Location
	// Files holds every file that the study reads, by its path from the root.
	Files map[string][]byte
}

// Agent is one release of one app, set up in one way.
type Agent struct {
	Name    string            `json:"-"`
	Version string            `json:"-"`
	App     string            `json:"app"`
	Model   string            `json:"model,omitempty"`
	NoWait  bool              `json:"noWait,omitempty"`
	Ask     bool              `json:"ask,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	Files   map[string]string `json:"files,omitempty"`
	Remote  []Remote          `json:"remote,omitempty"`
	// Terminal says that the app runs in its own interface.
	Terminal bool `json:"terminal,omitempty"`
	// Options has those of the recipe's options that are turned on.
	Options map[string]bool `json:"options,omitempty"`
	recipe.Choice
	// Through has the gateways, those nearest to the app first.
	Through []*Hop `json:"through,omitempty"`
	// Extra says that it runs only when it is chosen.
	Extra bool `json:"-"`
	// MayUseFiles says that the agent has its own recipe, arguments, environment or files, which may name the user's files.
	MayUseFiles bool `json:"-"`
}

// Settings are what the agent's recipe is read for, in a scripted run.
func (a *Agent) Settings() recipe.Settings {
	return recipe.Settings{Version: a.Version, Model: a.Model, Wait: !a.NoWait, Ask: a.Ask, Terminal: a.Terminal, Options: a.Options, Choice: a.Choice}
}

// Remote is the declared reply to requests that are not for the model.
type Remote struct {
	// Pattern matches a request's host and path, as path.Match does.
	Pattern string      `json:"pattern"`
	Status  int         `json:"status"`
	Body    jsondoc.Doc `json:"body"`
}

// Scenario is one experiment, to be run on each of its agents.
type Scenario struct {
	Name string
	// Title and Source are for readers, and may be "".
	Title, Source string
	Agents        []*Agent
	// The Servers of Origins have all that any of the agents gets. ServersFor has what one of them does.
	workspace.Origins
	Markers []marker.Marker
	Prompt  string
	Script  []script.Step
	Repeats int
	Live    bool
	// Hint names the marker that is to steer a live model, or is "".
	Hint string
	// Challengers counts the sequential comparisons whose rival this is.
	Challengers int
	// MayUseFiles says that a message is a command or a mention, which may name the user's files.
	MayUseFiles bool
	// Timeout is 0 for the default.
	Timeout      time.Duration
	Measure      Measure
	Expectations []*Expectation
	Questions    []*Question

	declared         []declaredServer
	workspaceDigests []string
	// judgesCrashOf names the agents for which a want names crash.
	judgesCrashOf []string
}

// Measure says which of the costlier observations to take.
type Measure struct {
	Texts, Tokens, Replies bool
	Messages               bool `json:",omitempty"`
	// Patterns are the regular expressions in the wants on messages.
	Patterns []string `json:"-"`
	// Crash has a run in which the app crashed observed, and not taken for an error. It depends on the agent, so Basis leaves it out.
	Crash bool `json:"-"`
}

// MeasureFor is Measure with Crash set if a want for the agent names crash.
func (s *Scenario) MeasureFor(agent string) Measure {
	measure := s.Measure
	measure.Crash = slices.Contains(s.judgesCrashOf, agent)
	return measure
}

// Expectation is a constraint on a scenario's runs.
type Expectation struct {
	Name   string
	Agents []*Agent
	Want   cue.Value
	// Rate does not exist if all runs must hold.
	Rate cue.Value
	// Beats is nil unless the expectation is a comparison.
	Beats *Scenario
	// Sequential says that the comparison stops once it is decided.
	Sequential bool
	// NamesCrash says that the want is judged on a run in which the app crashed.
	NamesCrash bool
	Position
}

// ServersFor lists the servers as an agent gets them. A recording can differ from client to client.
func (s *Scenario) ServersFor(agent *Agent) (servers []*declaration.Server) {
	for _, server := range s.declared {
		given := cmp.Or(server.views[agent.Name], &server).Server
		if at := slices.IndexFunc(s.Workspaces, func(w *workspace.Workspace) bool { return slices.Contains(w.Servers, given.Name) }); at >= 0 {
			given = given.Clone()
			given.Plugin = s.Workspaces[at].Name
		}
		servers = append(servers, given)
	}
	return servers
}

// Design places the scenario's markers. length is that of a probe of its search, and else 0.
func (s *Scenario) Design(agent *Agent, length int) capture.Design {
	marked, placed, err := marker.Place(s.Name, workspace.Origins{Servers: s.ServersFor(agent), Workspaces: s.Workspaces}, marker.Probing(s.Markers, length))
	if err != nil {
		return capture.Design{} // loading has placed them once, so only a damaged probe's length does not fit
	}
	return capture.Design{Origins: marked, Markers: placed, Prompt: s.Prompt, Script: s.Script}
}

// Inputs is a digest of all that the study decides about a run, except the app's version.
func (s *Scenario) Inputs(agent *Agent) string {
	return digest([]any{s.Name, s.originDigests(agent), s.Markers, s.Prompt, s.Script, agent})
}

// Basis is Inputs with all else that decides an agent's findings in a history: what is measured, expected and asked,
// and the versions that do not vary. gateway is the one whose version does, or "" if the app's does.
func (s *Scenario) Basis(agent *Agent, gateway string) string {
	expected := map[string]string{}
	for _, hop := range agent.Through {
		if hop.Gateway == gateway {
			expected[agent.VersionKey(hop)] = agent.Version
		} else {
			expected[agent.VersionKey(hop)] = hop.Version
		}
	}
	for _, e := range s.Expectations {
		if slices.Contains(e.Agents, agent) {
			expected[e.Name] = e.demand()
		}
	}
	for _, q := range s.Questions {
		if slices.Contains(q.Agents, agent) {
			expected[result.AnswerSubject+q.Name] = q.demand()
		}
	}
	return digest([]any{s.Inputs(agent), s.Measure, s.Repeats, expected})
}

func (s *Scenario) originDigests(agent *Agent) []string {
	return append(names(s.declared, func(server declaredServer) string { return cmp.Or(server.views[agent.Name], &server).digest }), s.workspaceDigests...)
}

// Timed reports whether the scenario measures timing on an agent, and so needs the machine to itself.
func (s *Scenario) Timed(agent *Agent) bool {
	return agent.NoWait || slices.ContainsFunc(s.Servers, func(server *declaration.Server) bool { return len(server.Delay) > 0 })
}

// Digest identifies the study by its files.
func (s *Study) Digest() string { return digest([]any{s.Location.Entry, s.Files}) }

func digest(value any) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(jsondoc.Of(value))))[:32]
}

// Position is a place in a study's files.
type Position struct {
	File         string
	Line, Column int
}

// Problem is something wrong with a study.
type Problem struct {
	Position
	Message string
}

// Problems is the error for a bad study.
type Problems []Problem

func (p Problems) Error() string {
	const most = 20
	var lines []string
	for _, problem := range p[:min(len(p), most)] {
		lines = append(lines, fmt.Sprintf("%s:%d:%d: %s", problem.File, problem.Line, problem.Column, problem.Message))
	}
	if len(p) > most {
		lines = append(lines, fmt.Sprintf("and %d more", len(p)-most))
	}
	return strings.Join(lines, "\n")
}
