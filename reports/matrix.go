package reports

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/result"
)

// matrix is one scenario's observations, by agent, in words.
type matrix struct {
	result.Scenario
	Columns []result.Cell
	Rows    []matrixRow
	// HasDifferences says that some rows are there only because the agents differ in them.
	HasDifferences bool
}

type matrixRow struct {
	Label string
	// Marker is "" for a row about something else.
	Marker string
	// Subagent is the step whose subagent the row is about, and "" for the main loop.
	Subagent string
	// OnScreen says that the row is about the person, and not the model.
	OnScreen bool
	// Cells has the phrases for each column: one, or one for each outcome of the repeats.
	Cells [][]string
}

// mostTools is the most tools that get a row each.
const mostTools = 16

func matrices(results *result.Results) (all []matrix) {
	byScenario := map[string][]result.Cell{}
	for _, cell := range results.Cells() {
		byScenario[cell.Scenario] = append(byScenario[cell.Scenario], cell)
	}
	for _, scenario := range results.Scenarios {
		if m := (matrix{Scenario: scenario, Columns: byScenario[scenario.Name]}); len(m.Columns) > 0 {
			m.fill()
			isJudged := func(e result.Expectation) bool { return e.Scenario == scenario.Name }
			if len(m.Columns) > 1 && len(scenario.Questions) == 0 && !slices.ContainsFunc(results.Expectations, isJudged) {
				m.addDifferences()
			}
			all = append(all, m)
		}
	}
	return all
}

// fill adds the markers, and then whatever else the scenario seems to be about.
func (m *matrix) fill() {
	var valid []*result.Observed
	for _, column := range m.Columns {
		for _, run := range column.Valid() {
			valid = append(valid, run.Observed)
		}
	}
	for _, marker := range m.Markers {
		m.add(marker.Name, marker.Name, func(o *result.Observed) string { return markerPhrase(o.Markers[marker.Name]) })
		if slices.ContainsFunc(valid, func(o *result.Observed) bool { return o.Markers[marker.Name].LargestWhole != nil }) {
			m.add("largest that arrives whole", "", func(o *result.Observed) string { return countPhrase(o.Markers[marker.Name].LargestWhole) })
		}
	}
	if len(valid) == 0 {
		if len(m.Rows) == 0 {
			m.add("run", "", nil)
		}
		return
	}
	m.addSubagents(valid)
	m.addScreen(valid)
	for _, path := range slices.Sorted(maps.Keys(valid[0].Media)) {
		m.add(path, "", func(o *result.Observed) string { return mediaPhrase(o.Media[path]) })
	}
	m.addTraffic(valid)
	live := m.Columns[0].Runs[0].Mode == result.Live
	if live {
		m.add("first call", "", func(o *result.Observed) string { return orElse(o.FirstCall, "none") })
	} else if len(m.Rows) == 0 {
		m.addTools(valid[0])
	}
	if valid[0].Tokens != nil {
		m.addTokens()
	}
	for i, label := range m.Steps {
		outcome := func(o *result.Observed) string {
			return strings.Join(o.Steps[min(i, len(o.Steps)):min(i+1, len(o.Steps))], "")
		}
		if !live && slices.ContainsFunc(valid, func(o *result.Observed) bool { return outcome(o) != "done" }) {
			m.add("step "+label, "", outcome)
		}
	}
	if slices.ContainsFunc(valid, func(o *result.Observed) bool { return o.Crash != nil }) {
		m.add("crash", "", crashPhrase)
	}
	if slices.ContainsFunc(valid, func(o *result.Observed) bool { return len(o.Rejected) > 0 }) {
		m.add("provider limits", "", rejectionPhrase)
	}
}

func (m *matrix) addSubagents(valid []*result.Observed) {
	for _, label := range m.Steps {
		if !slices.ContainsFunc(valid, func(o *result.Observed) bool { return o.Subagents[label].Markers != nil }) {
			continue
		}
		for _, marker := range m.Markers {
			m.add(marker.Name+" in "+label, marker.Name, func(o *result.Observed) string {
				if subagent, ok := o.Subagents[label]; ok {
					return markerPhrase(subagent.Markers[marker.Name])
				}
				return "-"
			})
			m.Rows[len(m.Rows)-1].Subagent = label
		}
	}
}

func (m *matrix) addTools(sample *result.Observed) {
	if len(sample.Tools) <= mostTools {
		for _, ref := range slices.Sorted(maps.Keys(sample.Tools)) {
			m.add(ref, "", func(o *result.Observed) string { return withBlame(o.Tools[ref].Offered, o.Tools[ref].LostAt) })
		}
	}
	m.add("all tools", "", func(o *result.Observed) string {
		var parts []string
		c := o.ToolCounts
		for i, n := range []int{c.Upfront, c.Deferred, c.Unreachable, c.Unknown} {
			if n > 0 {
				parts = append(parts, thousands(n)+" "+[]string{result.Upfront, result.Deferred, result.Unreachable, result.Unknown}[i])
			}
		}
		return strings.Join(parts, ", ")
	})
}

func (m *matrix) addTokens() {
	add := func(label string, count func(*result.Tokens) int) {
		m.add(label, "", func(o *result.Observed) string {
			if o.Tokens == nil {
				return "-"
			}
			return "~" + thousands(count(o.Tokens))
		})
	}
	add("tokens up front", func(t *result.Tokens) int { return t.Upfront })
	add("tokens from searches", func(t *result.Tokens) int { return t.Found })
	add("tokens paid for results", func(t *result.Tokens) int { return t.Paid })
}

func (m *matrix) add(label, marker string, phrase func(*result.Observed) string) {
	row := matrixRow{Label: label, Marker: marker}
	for _, column := range m.Columns {
		var phrases []string
		counts := map[string]int{}
		for _, run := range column.Runs {
			text := string(run.Status)
			if run.Status == result.OK && run.Observed != nil {
				text = phrase(run.Observed)
			}
			counts[text]++
			if counts[text] == 1 {
				phrases = append(phrases, text)
			}
		}
		if len(phrases) > 1 {
			for i, text := range phrases {
				phrases[i] = fmt.Sprintf("%s (%d/%d)", text, counts[text], len(column.Runs))
			}
		}
		row.Cells = append(row.Cells, phrases)
	}
	m.Rows = append(m.Rows, row)
}

func crashPhrase(o *result.Observed) string {
	switch {
	case o.Crash == nil:
		return "no"
	case o.Crash.Step == "prompt":
		return "before the first step"
	}
	return "at step " + o.Crash.Step
}

func rejectionPhrase(o *result.Observed) string {
	if o.Rejected == nil {
		return "not checked"
	} else if len(o.Rejected) == 0 {
		return "met"
	}
	return "broken: " + o.Rejected[0].Rule
}

func orElse(text *string, fallback string) string {
	if text == nil {
		return fallback
	}
	return *text
}

// releaseNote stands under an agent's name.
func releaseNote(run result.Facts) string {
	return strings.TrimSpace(run.Version + " " + run.Interface)
}

// grid lays the matrix out as a table.
func (m *matrix) grid() grid {
	g := grid{header: [][]string{{m.Name}}}
	for _, column := range m.Columns {
		run := column.Runs[0].Facts
		header := []string{column.Agent, releaseNote(run)}
		for _, gateway := range column.Runs[0].Gateways {
			header = append(header, "+ "+gateway.Name, "  "+gateway.Version)
		}
		if run.Library != "" && slices.ContainsFunc(m.Columns, func(other result.Cell) bool {
			return other.Runs[0].App == run.App && other.Runs[0].Version == run.Version && other.Runs[0].Library != run.Library
		}) {
			header = append(header, strings.Split(run.Library, ", ")...)
		}
		g.header = append(g.header, header)
	}
	for _, row := range m.Rows {
		line := append([][]string{{row.Label}}, row.Cells...)
		for i := 1; i < len(line) && strings.HasPrefix(row.Label, differenceSign); i++ {
			// Narrow cells keep the agents side by side.
			line[i] = wrap(strings.Join(line[i], " "), max(14, 54/len(m.Columns)))
		}
		g.rows = append(g.rows, line)
	}
	return g
}
