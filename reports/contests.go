package reports

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/dyetrace/dyetrace/engine/result"
)

// contestView is the arms of one experiment on one agent, the rival first.
type contestView struct {
	Title string
	Rows  []contestRow
	// Advice says what to ship.
	Advice string
}

// contestRow has no Arm if the scenario has no valid run. Note then says why, and else sorts the misses.
type contestRow struct {
	Name, Note string
	Arm        *rateArm
	rate       result.Rate
}

func contestViews(results *result.Results) (views []contestView) {
	for _, c := range results.Contests() {
		view := contestView{Title: fmt.Sprintf("%s, against %s (%s)", c.Name, c.Rival.Scenario, c.Agent), Advice: advise(c)}
		add := func(name string, rate result.Rate, models []result.ModelRate, note string) {
			row := contestRow{Name: name, Note: note, rate: rate}
			if rate.Valid > 0 {
				row.Arm = new(newRateArm(name, rate))
			}
			view.Rows = append(view.Rows, row)
			for _, m := range models {
				view.Rows = append(view.Rows, contestRow{Name: "- " + m.Model, Arm: new(newRateArm(m.Model, m.Rate)), rate: m.Rate})
			}
		}
		if c.Rival.Valid > 0 {
			add(c.Rival.Scenario, c.Rival.Rate, c.Rival.Models, "")
		}
		for _, arm := range c.Arms {
			switch {
			case arm.Valid > 0:
				add(arm.Hint, arm.Rate, arm.Models, missesPhrase(arm.Misses))
			case arm.Untriable:
				add(arm.Hint, arm.Rate, nil, "cannot be tried in a live run, and so not run")
			case arm.Verdict == result.Skipped:
				add(arm.Hint, arm.Rate, nil, "undelivered, and so not run")
			default:
				add(arm.Hint, arm.Rate, nil, "no valid run")
			}
		}
		views = append(views, view)
	}
	return views
}

// isArm reports whether a verdict is shown in a contest.
func isArm(results *result.Results, e result.Expectation) bool {
	return e.Beats != "" && (e.Misses != nil || results.Deliveries[e.Scenario][e.Agent].CannotCome())
}

func missesPhrase(misses *result.Misses) string {
	if misses == nil {
		return ""
	}
	var parts []string
	for i, count := range []int{misses.Unchosen, misses.Unsearched, misses.Undelivered, misses.Untold} {
		if count > 0 {
			parts = append(parts, thousands(count)+" "+[]string{
				"seen and not chosen", "delivered only after a search that the model did not make", "never delivered", "not seen, with no telling why",
			}[i])
		}
	}
	return strings.Join(parts, "; ")
}

func hintsOf(arms []result.Arm) (places []string) {
	for _, arm := range arms {
		places = append(places, arm.Hint)
	}
	return places
}

func advise(c result.Contest) string {
	untried := hintsOf(slices.DeleteFunc(slices.Clone(c.Arms), func(arm result.Arm) bool { return !arm.Untriable }))
	switch winners := hintsOf(c.Winners()); {
	case len(winners) > 1:
		return fmt.Sprintf("Ship the hint in %s. It beat %s in %s too, and this is no test of those against each other.", winners[0], c.Rival.Scenario, english.OxfordWordSeries(winners[1:], "and"))
	case len(winners) == 1:
		return fmt.Sprintf("Ship the hint in %s: it beat %s.", winners[0], c.Rival.Scenario)
	case c.IsLost() && len(untried) > 0:
		return "There is no telling for " + english.OxfordWordSeries(untried, "and") + ", which a live run cannot try. No other hint is known to help."
	case c.IsLost():
		return "Ship none of these: each hint was undelivered, or did not help by 20 points."
	}
	return "There is no telling yet which to ship."
}

// overallAdvice is for several contests, and else "".
func overallAdvice(results *result.Results) string {
	contests := results.Contests()
	if len(contests) < 2 {
		return ""
	}
	everywhere := hintsOf(contests[0].Winners())
	for _, c := range contests {
		everywhere = slices.DeleteFunc(everywhere, func(place string) bool { return !slices.Contains(hintsOf(c.Winners()), place) })
	}
	if len(everywhere) == 0 {
		return fmt.Sprintf("No one place has won in all %d comparisons, so go by each agent's.", len(contests))
	}
	return fmt.Sprintf("Ship the hint in %s: it won in all %d comparisons.", english.OxfordWordSeries(everywhere, "or"), len(contests))
}

// picture draws a rate within its interval, on a scale from 0 to 100%.
func picture(rate result.Rate) string {
	const steps = 20
	at := func(share float64) int { return int(math.Round(share * steps)) }
	marks := []byte(strings.Repeat(" ", steps+1))
	for i := at(rate.Interval[0]); i <= at(rate.Interval[1]); i++ {
		marks[min(max(i, 0), steps)] = '-'
	}
	marks[min(max(at(float64(rate.Held)/float64(rate.Valid)), 0), steps)] = 'o'
	return "|" + string(marks) + "|"
}

// lines are the rows as plain text, under a scale.
func (v contestView) lines() []detail {
	const longestName = 30
	width := 0
	for _, row := range v.Rows {
		width = max(width, columns.StringWidth(shorten(Clean(row.Name), longestName)))
	}
	label := func(name string) string { return columns.FillRight(shorten(Clean(name), longestName), width) }
	lines := []detail{{label(""), "0%       50%       100%", true}}
	for _, row := range v.Rows {
		if row.Arm == nil {
			lines = append(lines, detail{Label: label(row.Name), Text: row.Note})
			continue
		}
		figures := fmt.Sprintf(" %d of %d (%.0f%% to %.0f%%)", row.rate.Held, row.rate.Valid, 100*row.rate.Interval[0], 100*row.rate.Interval[1])
		lines = append(lines, detail{label(row.Name), picture(row.rate) + figures, true})
		if row.Note != "" {
			lines = append(lines, detail{Label: label(""), Text: "misses: " + row.Note})
		}
	}
	return lines
}

func (s Screen) contests(results *result.Results) {
	for _, view := range contestViews(results) {
		s.line("")
		s.paragraph(bold, "", view.Title)
		s.details(view.lines())
		s.paragraph(plainStyle, "", view.Advice)
	}
	if advice := overallAdvice(results); advice != "" {
		s.line("")
		s.paragraph(bold, "", advice)
	}
}

func (c *comment) contests(results *result.Results) {
	if advice := overallAdvice(results); advice != "" {
		c.add("**" + markdownText(advice) + "**")
	}
	for _, view := range contestViews(results) {
		c.add(markdownText(view.Title+". "+view.Advice) + codeBlock(view.lines()))
	}
}
