package study

import (
	"slices"
	"strings"

	"cuelang.org/go/cue"

	"github.com/dyetrace/dyetrace/engine/internal/study/want"
)

func (l *loader) expectation(name string, value cue.Value, scenario *Scenario, marked markedTexts) *Expectation {
	e := &Expectation{
		Name: name, Position: l.position(value), Want: field(value, "want"), Rate: field(value, "rate"),
		Agents: choose(l, field(value, "agents"), "agent in this scenario", scenario.Agents, agentName),
	}
	if !e.Want.Exists() {
		l.report(value, "want is required")
		return e
	}
	l.checkConstraint(e, scenario, marked)
	l.checkRate(e.Rate)
	if beats := field(value, "beats"); beats.Exists() {
		e.Beats = l.rival(beats, e, scenario)
	}
	if e.Sequential = isTrue(field(value, "sequential")); e.Sequential && e.Beats != nil {
		e.Beats.Challengers++
	} else if e.Sequential && !field(value, "beats").Exists() {
		l.report(field(value, "sequential"), "only a comparison can stop early; name a rival with beats")
	}
	return e
}

// checkConstraint makes sure that a want, or an answer's, is about something that is observed and could be otherwise.
func (l *loader) checkConstraint(e *Expectation, scenario *Scenario, marked markedTexts) {
	before := len(l.problems)
	want.Conform(e.Want, l.definition("Observed"), func(at cue.Value, message string) { l.report(at, "%s", message) })
	if len(l.problems) == before && !want.Constrains(e.Want, l.definition("Observed")) {
		l.report(e.Want, "this constrains nothing, so it could never fail")
	}
	l.checkWant(e, scenario, marked)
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
	// What the want names in vain only there is the fault of the comparison.
	before := len(l.study.Vacuous)
	l.checkWant(e, rival, textsOf(rival))
	if len(l.study.Vacuous) > before {
		_, problem, _ := strings.Cut(l.study.Vacuous[before].Message, ": ")
		problem, _, _ = strings.Cut(problem, "; did you mean")
		l.study.Vacuous = l.study.Vacuous[:before]
		l.vacuous(value, `the want is put to scenario %q too, and in that one %s; give both the same servers and markers, or use a pattern that fits both, such as =~"/lookup$"`, rival.Name, problem)
	}
	return rival
}
