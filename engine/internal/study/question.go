package study

import (
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"
	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/study/want"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Question is something that a scenario settles, with the answers that a run can give.
type Question struct {
	result.Question
	Agents []*Agent
	// Needs are the labels of the steps without which a run has no answer.
	Needs []string
	// Choices has one for each of Answers.
	Choices []Choice
	Position
}

// Choice is a possible answer. Its Name is its words, and its Want says when it holds.
type Choice struct {
	*Expectation
	// Figures has, for each name that the words quote, a gjson path into the observation.
	Figures map[string]string
}

func (l *loader) question(name string, value cue.Value, scenario *Scenario, marked markedTexts) *Question {
	q := &Question{
		Question: result.Question{Name: name, Topic: text(field(value, "topic")), Ask: text(field(value, "ask")), Note: text(field(value, "note"))},
		Agents:   choose(l, field(value, "agents"), "agent in this scenario", scenario.Agents, agentName), Position: l.position(value),
	}
	q.Table, q.Heading = text(field(field(value, "table"), "title")), text(field(field(value, "table"), "column"))
	q.OfGateways = text(field(value, "about")) == "gateways"
	if at := slices.IndexFunc(q.Agents, func(agent *Agent) bool { return len(agent.Through) != 1 }); q.OfGateways && at >= 0 {
		l.report(field(value, "about"), "agent %q does not have exactly one gateway, so there is none to count its answer for", q.Agents[at].Name)
	}
	if strings.TrimSpace(q.Ask) == "" {
		l.report(fieldOr(value, "ask"), "a question cannot be blank")
	}
	if slices.ContainsFunc(scenario.Questions, func(other *Question) bool { return other.Ask == q.Ask }) {
		l.report(field(value, "ask"), "the scenario asks this twice")
	}
	for _, step := range elements(field(value, "needs")) {
		if l.known(step, "step", text(step), labels(scenario.Script)) {
			q.Needs = append(q.Needs, text(step))
		}
	}
	for words, constraint := range fields(field(value, "answers")) {
		choice := Choice{Expectation: &Expectation{Name: words, Agents: q.Agents, Want: constraint}}
		l.checkConstraint(choice.Expectation, scenario, marked)
		choice.Figures = l.figures(words, constraint)
		q.Answers, q.Choices = append(q.Answers, words), append(q.Choices, choice)
		q.noteEvidence(constraint)
	}
	if len(q.Choices) == 0 {
		l.report(fieldOr(value, "answers"), "a question needs answers")
	}
	return q
}

// noteEvidence records where a reader finds what an answer rests on.
func (q *Question) noteEvidence(constraint cue.Value) {
	for _, path := range leaves(constraint) {
		if len(path) > 1 && path[0] == "markers" && !slices.Contains(q.Markers, path[1]) {
			q.Markers = append(q.Markers, path[1])
		}
		q.OnScreen = q.OnScreen || slices.ContainsFunc(path, func(name string) bool { return name == "onScreen" || name == "screen" || name == "person" })
	}
}

// figures finds the field that each name in braces stands for: the only one of the constraint whose path ends with it.
func (l *loader) figures(words string, constraint cue.Value) map[string]string {
	if strings.TrimSpace(words) == "" {
		l.report(constraint, "an answer cannot be blank")
	}
	paths := map[string]string{}
	for _, place := range result.FigureName.FindAllStringSubmatch(words, -1) {
		var found []string
		for _, path := range leaves(constraint) {
			if strings.HasSuffix("."+strings.Join(path, "."), "."+place[1]) {
				found = append(found, strings.Join(names(path, gjson.Escape), "."))
			}
		}
		switch found = slices.Compact(slices.Sorted(slices.Values(found))); len(found) {
		case 0:
			l.report(constraint, "the answer quotes %s, and its constraint has no such field; name the field there, with _ for any value", place[0])
		case 1:
			paths[place[1]] = found[0]
		default:
			l.report(constraint, "%s could be %s; quote more of its path, with dots between", place[0], strings.Join(found, " or "))
		}
	}
	return paths
}

// leaves lists the paths of the plain values that a constraint names. An element of a list goes by its index.
func leaves(constraint cue.Value) (paths [][]string) {
	var walk func(value cue.Value, path []string)
	walk = func(value cue.Value, path []string) {
		kind := want.KindOf(value)
		if kind != cue.StructKind && kind != cue.ListKind {
			paths = append(paths, path)
			return
		}
		for _, literal := range want.Literals(value) {
			for name, child := range want.Fields(literal) {
				if name.ConstraintType() == 0 {
					walk(child, append(slices.Clip(path), name.Unquoted()))
				}
			}
			for i, child := range elements(literal) {
				walk(child, append(slices.Clip(path), strconv.Itoa(i)))
			}
		}
	}
	walk(constraint, nil)
	return paths
}

// demand is all that decides a run's answer.
func (q *Question) demand() string {
	return strings.Join(append(names(q.Choices, func(c Choice) string { return strconv.Quote(c.Name) + " if " + want.Identity(c.Want) }), q.Needs...), "; ")
}
