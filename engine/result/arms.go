package result

import (
	"cmp"
	"slices"
)

// Significance is the p-value up to which a difference counts.
const Significance = 0.05

// Contest is the scenarios with a hint that one expectation compares with one rival, on one agent.
type Contest struct {
	Name, Agent string
	// Rival has a rate once any arm has been compared with it.
	Rival Comparison
	Arms  []Arm
}

// Arm is one scenario of a contest. Hint says where its hint stands.
type Arm struct {
	Hint string
	// Untriable says that the runs could not show what the hint would do.
	Untriable bool
	Expectation
}

// Contests groups the verdicts, in their order.
func (r *Results) Contests() (all []Contest) {
	hints := map[string]string{}
	for _, scenario := range r.Scenarios {
		hints[scenario.Name] = scenario.Hint
	}
	for _, e := range r.Expectations {
		if e.Beats == "" || hints[e.Scenario] == "" || e.Verdict == Skipped && !r.Deliveries[e.Scenario][e.Agent].CannotCome() {
			continue
		}
		at := slices.IndexFunc(all, func(c Contest) bool { return c.Name == e.Name && c.Agent == e.Agent && c.Rival.Scenario == e.Beats })
		if at < 0 {
			at, all = len(all), append(all, Contest{Name: e.Name, Agent: e.Agent, Rival: Comparison{Scenario: e.Beats}})
		}
		if e.Comparison != nil {
			all[at].Rival = *e.Comparison
		}
		all[at].Arms = append(all[at].Arms, Arm{hints[e.Scenario], r.Deliveries[e.Scenario][e.Agent] == Untriable, e})
	}
	return all
}

// Winners lists the arms that beat the rival, the one with the highest lower bound first.
// Of many arms one may pass by chance, so they share the significance, as sequential tests have done already.
func (c Contest) Winners() []Arm {
	winners := slices.DeleteFunc(slices.Clone(c.Arms), func(arm Arm) bool {
		return arm.Verdict != Pass || !arm.Comparison.Sequential && arm.Comparison.P*float64(len(c.Arms)) > Significance
	})
	slices.SortStableFunc(winners, func(a, b Arm) int { return cmp.Compare(b.Interval[0], a.Interval[0]) })
	return winners
}

// IsLost reports whether every arm is known not to help, besides those that could not be tried.
func (c Contest) IsLost() bool {
	return !slices.ContainsFunc(c.Arms, func(arm Arm) bool { return arm.Verdict != Fail && arm.Verdict != Skipped })
}
