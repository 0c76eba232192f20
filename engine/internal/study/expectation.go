package study

import (
	"slices"
	"strings"

	"cuelang.org/go/cue"

	"github.com/dyetrace/dyetrace/engine/internal/script"
	"github.com/dyetrace/dyetrace/engine/internal/shape"
	"github.com/dyetrace/dyetrace/engine/internal/want"
)

func (l *loader) expectation(name string, value cue.Value, scenario *Scenario) *Expectation {
	e := &Expectation{
		Name: name, Position: l.position(value), Want: field(value, "want"), Rate: field(value, "rate"),
		Agents: choose(l, field(value, "agents"), "agent in this scenario", scenario.Agents, agentName),
	}
	if !e.Want.Exists() {
		l.report(value, "want is required")
		return e
	}
	before := len(l.problems)
	want.Conform(e.Want, l.definition("Observed"), func(at cue.Value, message string) { l.report(at, "%s", message) })
	if len(l.problems) == before && !want.Constrains(e.Want, l.definition("Observed")) {
		l.report(e.Want, "this constrains nothing, so it could never fail")
	}
	l.checkWant(e.Want, scenario)
	l.checkRate(e.Rate)
	if beats := field(value, "beats"); beats.Exists() {
		e.Beats = l.rival(beats, e, scenario)
	}
	return e
}

func (l *loader) checkRate(rate cue.Value) {
	const steps = 200
	if !rate.Exists() {
		return
	}
	if minimum, err := rate.Float64(); err == nil {
		if minimum <= 0 || minimum > 1 {
			l.report(rate, "a number is the least share of runs, above 0 and at most 1; for an upper limit write a bound, such as <=0.1")
		}
	} else if allowed := want.Allowed(rate, 0, 1, steps); allowed == 0 || allowed > steps {
		l.report(rate, "the bound must allow some rates from 0 to 1 and rule out others")
	}
}

func (l *loader) rival(value cue.Value, e *Expectation, scenario *Scenario) *Scenario {
	others := slices.DeleteFunc(slices.Clone(l.study.Scenarios), func(other *Scenario) bool { return other == scenario })
	if !l.known(value, "other scenario", text(value), names(others, scenarioName)) {
		return nil
	}
	rival := others[slices.Index(names(others, scenarioName), text(value))]
	if e.Rate.Exists() {
		l.report(value, "an expectation takes rate or beats, not both")
	}
	for _, agent := range e.Agents {
		if !slices.Contains(rival.Agents, agent) {
			l.report(value, "scenario %q does not run on agent %q", rival.Name, agent.Name)
		}
	}
	l.checkWant(e.Want, rival)
	return rival
}

// checkWant checks the names that a want uses, and has the scenario measure what it asks about.
func (l *loader) checkWant(value cue.Value, scenario *Scenario) {
	if !want.IsLiteral(value) {
		for _, operand := range want.Operands(value) {
			l.checkWant(operand, scenario)
		}
		return
	}
	scenario.Measure.Texts = scenario.Measure.Texts || field(value, "texts").Exists()
	scenario.Measure.Tokens = scenario.Measure.Tokens || field(value, "tokens").Exists()
	l.checkConversation(value, scenario, scenario.Script)
	subagents := stepsOf(scenario.Script, script.Subagent)
	for label, subagent := range fields(field(value, "subagents")) {
		if at := slices.Index(labels(subagents), label); l.known(subagent, "subagent step", label, labels(subagents)) {
			l.checkConversation(subagent, scenario, subagents[at].Steps)
		}
	}
	l.knownKeys(field(field(value, "tokens"), "results"), "call or read step", func() []string {
		return labels(stepsOf(scenario.Script, script.Call, script.Read))
	})
	serverNames := names(scenario.Servers, func(server *shape.Server) string { return server.Name })
	l.knownKeys(field(value, "servers"), "server", func() []string { return serverNames })
	l.knownKeys(field(value, "texts"), "string", func() []string { return paths(scenario, (*shape.Server).Prose) })
	l.knownKeys(field(value, "media"), "media block", func() []string { return paths(scenario, (*shape.Server).Media) })

	l.knownText(field(value, "firstCall"), "tool", func() []string { return shape.Refs(scenario.Servers, shape.Tools) })
	for _, call := range elements(field(value, "calls")) {
		l.knownText(field(call, "server"), "server", func() []string { return serverNames })
		l.knownText(field(call, "tool"), "tool", func() []string {
			return names(shape.Refs(scenario.Servers, shape.Tools), func(ref string) string { return ref[strings.Index(ref, "/")+1:] })
		})
	}
}

// checkConversation checks what a want says about the markers and tools of one conversation.
func (l *loader) checkConversation(value cue.Value, scenario *Scenario, steps []script.Step) {
	l.knownKeys(field(value, "markers"), "marker", func() []string { return names(scenario.Markers, markerName) })
	l.knownKeys(field(value, "tools"), "named tool", func() (named []string) {
		for _, server := range scenario.Servers {
			for _, tool := range server.Items[shape.Tools] {
				if !tool.Filler {
					named = append(named, server.Name+"/"+tool.Key)
				}
			}
		}
		return named
	})
	for _, group := range []string{"markers", "tools"} {
		for _, seen := range fields(field(value, group)) {
			l.knownKeys(field(seen, "during"), "step", func() []string { return append(labels(steps), string(script.Prompt)) })
			l.knownText(field(seen, "landsOn"), "tool", func() []string { return shape.Refs(scenario.Servers, shape.Tools) })
		}
	}
}

// knownKeys and knownText list the declared names only if the want uses any.
func (l *loader) knownKeys(value cue.Value, what string, list func() []string) {
	var declared []string
	for name, entry := range fields(value) {
		if declared == nil {
			declared = list()
		}
		l.known(entry, what, name, declared)
	}
}

func (l *loader) knownText(value cue.Value, what string, list func() []string) {
	if name, err := value.String(); err == nil {
		l.known(value, what, name, list())
	}
}

// paths lists the paths of some of the servers' strings.
func paths(scenario *Scenario, texts func(*shape.Server) []shape.Text) (found []string) {
	for _, server := range scenario.Servers {
		for _, text := range texts(server) {
			found = append(found, text.Path.String())
		}
	}
	return found
}

func stepsOf(steps []script.Step, verbs ...script.Verb) []script.Step {
	return slices.DeleteFunc(slices.Clone(steps), func(step script.Step) bool { return !slices.Contains(verbs, step.Verb) })
}

func labels(steps []script.Step) []string {
	return names(steps, func(step script.Step) string { return step.Label })
}
