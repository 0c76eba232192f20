package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/study/want"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Compare lists the runs, expectations and questions that after adds, drops or alters. before may be nil.
func Compare(before, after *Study) (changes []result.Change) {
	if before == nil {
		before = &Study{}
	}
	pair(before.Scenarios, after.Scenarios, scenarioName, func(name string, old, now *Scenario) {
		if old == nil {
			old = &Scenario{}
		} else if now == nil {
			now = &Scenario{}
		}
		pair(old.Agents, now.Agents, agentName, func(agent string, a, b *Agent) {
			for _, subject := range compareRuns(old, now, a, b) {
				changes = append(changes, result.Change{Scenario: name, Agent: agent, Subject: subject})
			}
		})
		pair(old.Expectations, now.Expectations, func(e *Expectation) string { return e.Name }, func(title string, a, b *Expectation) {
			change := result.Change{Scenario: name}
			switch {
			case a == nil:
				change.Subject = fmt.Sprintf("adds expectation %q: %s", title, b.describe())
			case b == nil:
				change.Subject = fmt.Sprintf("drops expectation %q", title)
			case a.describe() != b.describe():
				change.Subject, change.Before, change.After = fmt.Sprintf("alters expectation %q:", title), a.describe(), b.describe()
			default:
				return
			}
			changes = append(changes, change)
		})
		changes = append(changes, compareQuestions(name, old.Questions, now.Questions)...)
	})
	return changes
}

func compareQuestions(scenario string, before, after []*Question) (changes []result.Change) {
	describe := func(q *Question) string { return fmt.Sprintf("%q: %s", q.Ask, q.demand()) }
	pair(before, after, func(q *Question) string { return q.Name }, func(name string, a, b *Question) {
		change := result.Change{Scenario: scenario}
		switch {
		case a == nil:
			change.Subject = fmt.Sprintf("adds question %q: %s", name, describe(b))
		case b == nil:
			change.Subject = fmt.Sprintf("drops question %q", name)
		case describe(a) != describe(b):
			change.Subject, change.Before, change.After = fmt.Sprintf("alters question %q:", name), describe(a), describe(b)
		default:
			return
		}
		changes = append(changes, change)
	})
	return changes
}

// pair visits the items of both lists by name. An item that one list lacks is nil.
func pair[T any](before, after []*T, name func(*T) string, visit func(name string, old, now *T)) {
	remaining := map[string]*T{}
	for _, old := range before {
		remaining[name(old)] = old
	}
	for _, now := range after {
		visit(name(now), remaining[name(now)], now)
		delete(remaining, name(now))
	}
	for _, old := range before {
		if remaining[name(old)] != nil {
			visit(name(old), old, nil)
		}
	}
}

func compareRuns(old, now *Scenario, a, b *Agent) (subjects []string) {
	runs := func(verb string, n int) string {
		if n == 1 {
			return verb + " 1 run"
		}
		return fmt.Sprintf("%s %d runs", verb, n)
	}
	switch {
	case a == nil:
		return []string{runs("adds", now.Repeats)}
	case b == nil:
		return []string{runs("drops", old.Repeats)}
	case now.Repeats > old.Repeats:
		subjects = append(subjects, runs("adds", now.Repeats-old.Repeats))
	case now.Repeats < old.Repeats:
		subjects = append(subjects, runs("drops", old.Repeats-now.Repeats))
	}
	altered := alteredFields(old, now, a, b)
	if len(altered) > 0 {
		subjects = append(subjects, runs("alters", min(old.Repeats, now.Repeats))+": "+strings.Join(altered, ", "))
	}
	return subjects
}

func (e *Expectation) describe() string {
	return e.demand() + " on " + strings.Join(slices.Sorted(slices.Values(names(e.Agents, agentName))), ", ")
}

func (e *Expectation) demand() string {
	text := want.Identity(e.Want)
	if e.Rate.Exists() {
		text += " at rate " + want.Show(e.Rate)
	}
	if e.Beats != nil {
		text += " more often than in " + e.Beats.Name
	}
	if e.Sequential {
		text += ", stopping early"
	}
	return text
}
