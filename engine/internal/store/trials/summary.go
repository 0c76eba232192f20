package trials

import (
	"maps"
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/store/findings"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Summary is the history as reports show it.
func (h *History) Summary() *result.History {
	summary := &result.History{
		Study: h.Study, Title: h.Title, Agent: h.Agent, App: h.App, AppTitle: h.AppTitle, OfGateway: h.OfGateway, Setup: h.Setup,
		Method: h.Method, Shard: h.Shard, Releases: h.Releases, Packages: h.Packages,
	}
	next, _ := h.Next(Stride)
	summary.Complete = next == ""
	for _, s := range h.Scenarios {
		summary.Scenarios = append(summary.Scenarios, s.summary(h.Releases))
	}
	return summary
}

func (s *Scenario) summary(releases []string) result.ScenarioHistory {
	summary := result.ScenarioHistory{Scenario: s.Scenario, Inputs: s.Inputs, Stretches: []result.Stretch{}, Changes: []result.ReleaseChange{}}
	trials := s.line(releases)
	for i, trial := range trials {
		summary.Standings = append(summary.Standings, trials.standing(i))
		if trial != nil {
			summary.Runs += trial.Valid + trial.Errors
		}
		if !trial.usable() {
			continue
		}
		before := trials.usableFrom(i-1, -1)
		if before >= 0 && maps.Equal(trials[before].Findings, trial.Findings) {
			summary.Stretches[len(summary.Stretches)-1].To = i
			continue
		}
		summary.Stretches = append(summary.Stretches, result.Stretch{From: i, To: i, Findings: findings.Raw(trial.Findings)})
		if before >= 0 {
			summary.Changes = append(summary.Changes, trials.change(releases, before, i)...)
		}
	}
	return summary
}

func (l line) standing(i int) result.Standing {
	before, after := l.usableFrom(i, -1), l.usableFrom(i, +1)
	switch {
	case l[i].usable():
		return result.Measured
	case l[i] != nil:
		return result.Unusable
	case before >= 0 && after >= 0 && maps.Equal(l[before].Findings, l[after].Findings) && !slices.ContainsFunc(l[before+1:after], func(t *Trial) bool { return t != nil }):
		return result.Inferred
	}
	return result.Untold
}

// change tells what really differs between two releases from what only differs between the runs of one.
func (l line) change(releases []string, before, after int) (changes []result.ReleaseChange) {
	a, b := l[before], l[after]
	firm, racy := findings.DiffCells(a.Findings, b.Findings)
	add := func(kind result.ChangeKind, differences []result.Change) {
		if len(differences) > 0 {
			changes = append(changes, result.ReleaseChange{
				Kind: kind, Before: releases[before], After: releases[after], Between: after - before - 1, Runs: [2]int{a.Valid, b.Valid}, Differences: differences,
			})
		}
	}
	if min(a.Valid, b.Valid) >= confirmations {
		add(result.Confirmed, firm)
	} else {
		add(result.Unconfirmed, firm)
	}
	add(result.Race, racy)
	return changes
}
