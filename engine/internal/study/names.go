package study

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"cuelang.org/go/cue"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/study/want"
	"github.com/dyetrace/dyetrace/engine/internal/support/suggest"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
	"github.com/dyetrace/dyetrace/engine/result"
)

// A want that is about a marker, tool or step that the scenario lacks could never fail, so its names are checked.

// nameList is the names of one kind that a scenario has. They are listed only if a want uses any.
type nameList struct {
	what string
	list func() []string
}

func declare(what string, list func() []string) nameList { return nameList{what, sync.OnceValue(list)} }

// wantChecker checks the wants of one scenario.
type wantChecker struct {
	loader   *loader
	scenario *Scenario
	tools    nameList
	marked   markedTexts
}

// checkWant checks the names that a want uses, and has the scenario measure what it asks about.
func (l *loader) checkWant(e *Expectation, scenario *Scenario, marked markedTexts) {
	c := wantChecker{l, scenario, declare("tool", func() []string { return declaration.Refs(scenario.Servers, declaration.Tools) }), marked}
	servers := declare("server", func() []string {
		return names(scenario.Servers, func(server *declaration.Server) string { return server.Name })
	})
	toolKeys := declare("tool", func() []string {
		return names(c.tools.list(), func(ref string) string { return ref[strings.Index(ref, "/")+1:] })
	})
	root := []cue.Value{e.Want}
	scenario.Measure.Texts = scenario.Measure.Texts || len(c.within(root, "texts"))+len(c.within(root, "results")) > 0
	scenario.Measure.Tokens = scenario.Measure.Tokens || len(c.within(root, "tokens")) > 0
	scenario.Measure.Replies = scenario.Measure.Replies || len(c.within(root, "replies")) > 0
	messages := c.within(root, "messages")
	c.keys(messages, stepNames(scenario.Script))
	for _, value := range messages {
		scenario.Measure.Messages, scenario.Measure.Patterns = true, append(scenario.Measure.Patterns, want.Patterns(value)...)
	}
	crashes := c.within(root, "crash")
	if e.NamesCrash = len(crashes) > 0; e.NamesCrash {
		scenario.judgesCrashOf = append(scenario.judgesCrashOf, names(e.Agents, agentName)...)
	}

	c.texts(c.within(crashes, "step"), declare("step", func() []string { return append(allLabels(scenario.Script), string(script.Prompt)) }))
	c.checkAbsences(root)
	c.conversation(root, scenario.Script)
	subagents := stepsOf(scenario.Script, script.Subagent)
	c.keys(c.within(root, "subagents"), declare("subagent step", func() []string { return labels(subagents) }))
	for _, subagent := range subagents {
		c.conversation(c.within(c.within(root, "subagents"), subagent.Label), subagent.Steps)
	}
	c.keys(c.within(c.within(root, "tokens"), "results"), declare("call, read or skill step", func() []string {
		return labels(stepsOf(script.Singly(scenario.Script), script.Call, script.Read, script.Skill))
	}))
	c.keys(c.within(root, "replies"), declare("step of the model's", func() []string {
		return labels(slices.DeleteFunc(script.Singly(scenario.Script), func(step script.Step) bool { return !step.GetsReply() }))
	}))
	c.texts(elementsOf(c.keys(c.within(root, "toolOrder"), stepNames(scenario.Script))), c.tools)
	c.keys(c.within(root, "numbers"), declare("long number", func() []string { return numberPaths(scenario) }))
	person := c.within(root, "person")
	c.keys(c.within(person, "arguments"), declare("argument", func() []string { return slices.Sorted(maps.Keys(script.Arguments(scenario.Script))) }))
	c.texts(c.within(elementsOf(c.within(person, "dialogs")), "step"), stepNames(scenario.Script))
	c.servers(c.keys(c.within(root, "servers"), servers))
	c.hops(c.keys(c.within(root, "texts"), declare("string", func() []string { return slices.Sorted(maps.Keys(marked.prose())) })))
	c.hops(c.keys(c.within(root, "media"), declare("media block", func() []string { return slices.Sorted(maps.Keys(marked.media())) })))
	c.hops(c.keys(c.within(root, "results"), declare("result", func() (paths []string) {
		for _, server := range scenario.Servers {
			paths = append(paths, names(server.Results(), declaration.ToolResult.String)...)
		}
		return paths
	})))
	c.keys(c.within(c.within(root, "tokens"), "tools"), c.tools)
	c.texts(c.within(root, "firstCall"), c.tools)
	calls := elementsOf(c.within(root, "calls"))
	c.texts(c.within(calls, "server"), servers)
	c.texts(c.within(calls, "tool"), toolKeys)
	c.texts(c.within(elementsOf(c.within(root, "requests")), "step"), stepNames(scenario.Script))
}

// conversation checks what wants say about the markers, tools and skills of one conversation.
func (c wantChecker) conversation(wants []cue.Value, steps []script.Step) {
	markers := c.keys(c.within(wants, "markers"), declare("marker", func() []string { return names(c.scenario.Markers, markerName) }))
	tools := c.keys(c.within(wants, "tools"), declare("named tool", func() (named []string) {
		for _, server := range c.scenario.Servers {
			for _, tool := range server.Items[declaration.Tools] {
				if !tool.Filler {
					named = append(named, server.Name+"/"+tool.Key)
				}
			}
		}
		return named
	}))
	skills := c.keys(c.within(wants, "skills"), declare("named skill", func() []string {
		return names(slices.DeleteFunc(c.scenario.Skills(), func(skill workspace.Skill) bool { return skill.Filler }), workspace.Skill.Ref)
	}))
	c.keys(c.within(slices.Concat(markers, tools, skills), "during"), stepNames(steps))
	c.texts(c.within(tools, "landsOn"), c.tools)
	c.hops(slices.Concat(markers, tools))
}

// hops checks whom wants blame for a loss, or for a changed schema.
func (c wantChecker) hops(wants []cue.Value) {
	named := slices.Concat(c.within(wants, "lostAt"), elementsOf(c.within(c.within(wants, "schema"), "changedAt")))
	c.texts(named, declare("hop", func() []string {
		hops := []string{result.AtApp, result.AtUnknown}
		for _, agent := range c.scenario.Agents {
			hops = append(hops, names(agent.Through, func(hop *Hop) string { return hop.Gateway })...)
		}
		return hops
	}))
}

// servers checks what wants say about the servers' methods, actions and headers.
func (c wantChecker) servers(wants []cue.Value) {
	actions := declare("action", func() (paths []string) {
		for _, server := range c.scenario.Servers {
			for _, trigger := range server.Triggers() {
				paths = append(paths, names(trigger.Do, func(action declaration.Action) string { return action.Path })...)
			}
		}
		return paths
	})
	c.texts(elementsOf(slices.Concat(c.within(wants, "acted"), c.within(wants, "skipped"))), actions)
	for _, literal := range literals(c.within(wants, "headers")) {
		for name, entry := range want.Fields(literal) {
			if name.ConstraintType() != cue.PatternConstraint && name.Unquoted() != strings.ToLower(name.Unquoted()) {
				c.loader.vacuous(entry, "headers are observed under their names in lower case")
			}
		}
	}
}

// numberPaths lists the numbers that can be observed: the servers' long ones, and all in the script's arguments.
func numberPaths(scenario *Scenario) (found []string) {
	for _, server := range scenario.Servers {
		found = append(found, names(server.LongNumbers(), func(number declaration.Text) string { return number.Source.String() })...)
	}
	for _, step := range stepsOf(script.Singly(scenario.Script), script.Call) {
		found = append(found, names(declaration.Numbers(step.Arguments, step.ArgumentSource()), func(number declaration.Text) string { return number.Source.String() })...)
	}
	return found
}

func stepNames(steps []script.Step) nameList {
	return declare("step", func() []string { return append(labels(steps), string(script.Prompt)) })
}

// keys checks the field names and patterns of some wants, and returns what they ask of those fields.
func (c wantChecker) keys(wants []cue.Value, d nameList) (entries []cue.Value) {
	for _, literal := range literals(wants) {
		for name, entry := range want.Fields(literal) {
			entries = append(entries, entry)
			if name.ConstraintType() != cue.PatternConstraint {
				c.name(entry, name.Unquoted(), d)
			} else if !slices.ContainsFunc(d.list(), func(candidate string) bool { return want.Matches(name.Pattern(), candidate) }) {
				c.loader.vacuous(entry, "the pattern %s matches no %s, so this could never fail", want.Show(name.Pattern()), d.what)
			}
		}
	}
	return entries
}

// texts checks wants for a value that is a name.
func (c wantChecker) texts(wants []cue.Value, d nameList) {
	for _, value := range wants {
		for _, literal := range want.Literals(value) {
			if name, err := literal.String(); err == nil {
				c.name(value, name, d)
			}
		}
		switch op, operands := cue.Dereference(value).Expr(); {
		case op == cue.NotEqualOp && len(operands) == 1 && operands[0].Kind() == cue.StringKind:
			c.name(value, text(operands[0]), d)
		case op == cue.RegexMatchOp && !slices.ContainsFunc(d.list(), func(name string) bool { return want.Matches(value, name) }):
			c.loader.vacuous(value, "%s matches no %s", want.Show(value), d.what)
		}
	}
}

func (c wantChecker) name(at cue.Value, name string, d nameList) {
	if !slices.Contains(d.list(), name) {
		c.loader.vacuous(at, "there is no %s %q%s", d.what, name, suggest.Hint(name, d.list()))
	}
}

func (l *loader) vacuous(at cue.Value, format string, args ...any) {
	if problem := l.problem(at, format, args...); !slices.Contains(l.study.Vacuous, problem) {
		l.study.Vacuous = append(l.study.Vacuous, problem)
	}
}

func literals(wants []cue.Value) (all []cue.Value) {
	for _, value := range wants {
		all = append(all, want.Literals(value)...)
	}
	return all
}

// within lists what wants ask of a field: by name, optionally or through a pattern, and within any disjunction or validator.
func (c wantChecker) within(wants []cue.Value, field string) (found []cue.Value) {
	for _, literal := range literals(wants) {
		for name, value := range want.Fields(literal) {
			// A study that imports the schema gets all of #Observed's optional fields into each want.
			if name.ConstraintType() == cue.OptionalConstraint && !c.loader.isWritten(value) {
				continue
			}
			if isPattern := name.ConstraintType() == cue.PatternConstraint; isPattern && want.Matches(name.Pattern(), field) || !isPattern && name.Unquoted() == field {
				found = append(found, value)
			}
		}
	}
	return found
}

// elementsOf lists what wants ask of a list's elements, directly or through a validator such as list.MatchN.
func elementsOf(wants []cue.Value) (found []cue.Value) {
	for _, literal := range literals(wants) {
		if want.KindOf(literal) == cue.StructKind {
			found = append(found, literal)
		}
		found = append(found, want.Elements(literal)...)
	}
	return found
}

func stepsOf(steps []script.Step, verbs ...script.Verb) []script.Step {
	return slices.DeleteFunc(slices.Clone(steps), func(step script.Step) bool { return !slices.Contains(verbs, step.Verb) })
}

// allLabels has those of the steps within a subagent's too.
func allLabels(steps []script.Step) (all []string) {
	for _, step := range steps {
		all = append(append(all, step.Label), allLabels(step.Steps)...)
	}
	return all
}

func labels(steps []script.Step) []string {
	return names(steps, func(step script.Step) string { return step.Label })
}
