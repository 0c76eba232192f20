package reports

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/dyetrace/dyetrace/engine/result"
)

// verdictGroup is one expectation's agents that share a verdict and need no line of their own.
type verdictGroup struct {
	result.Expectation
	Agents []string
}

// Title is the name with its scenario.
func (g verdictGroup) Title() string { return g.Scenario + ": " + g.Name }

// groups puts passes first and failures last, where a terminal's reader ends up.
func groups(results *result.Results) (all []verdictGroup) {
	for _, verdict := range []result.Verdict{result.Pass, result.Skipped, result.Inconclusive, result.Fail} {
		for _, e := range results.Expectations {
			if e.Verdict != verdict {
				continue
			}
			if last := len(all) - 1; last >= 0 && isShared(e) && isShared(all[last].Expectation) && all[last].Reason == e.Reason &&
				all[last].Verdict == verdict && all[last].Scenario == e.Scenario && all[last].Name == e.Name {
				all[last].Agents = append(all[last].Agents, e.Agent)
			} else {
				all = append(all, verdictGroup{e, []string{e.Agent}})
			}
		}
	}
	return all
}

// isShared reports whether a verdict has no figures or evidence of its own, so that several agents can have one line.
func isShared(e result.Expectation) bool {
	return e.Verdict == result.Skipped || e.Verdict == result.Pass && e.Bound == "" && e.Comparison == nil && e.Valid == 1
}

func ratePhrase(rate result.Rate) string {
	return fmt.Sprintf("%d of %d (95%% interval %.0f%% to %.0f%%)", rate.Held, rate.Valid, 100*rate.Interval[0], 100*rate.Interval[1])
}

func testPhrase(c *result.Comparison) string {
	if c.Sequential {
		return fmt.Sprintf("sequential p = %.2g", c.P)
	}
	return fmt.Sprintf("Fisher's p = %.2g", c.P)
}

// detail is one labelled line under a verdict.
type detail struct {
	Label, Text string
	// ToCopy keeps a command or a file's place from being broken over lines.
	ToCopy bool
}

// details explain a verdict. dir is the results folder, for the command that shows the evidence.
func details(e result.Expectation, dir string) (lines []detail) {
	if e.Verdict == result.Skipped && (e.Reason == result.HintUndelivered || e.Reason == result.HintUntriable) {
		return []detail{{Label: "why", Text: e.Reason}}
	}
	if e.Verdict == result.Skipped || isShared(e) && e.Reason == "" {
		return nil
	}
	if e.Verdict != result.Pass {
		lines = append(lines, detail{"at", fmt.Sprintf("%s:%d", e.File, e.Line), true})
	}
	if e.Valid > 1 || e.Valid > 0 && (e.Bound != "" || e.Comparison != nil || e.Errors > 0) {
		held := ratePhrase(e.Rate)
		if e.Errors > 0 {
			held += ", and " + Count(e.Errors, "error")
		}
		lines = append(lines, detail{Label: "held", Text: held})
	}
	addModels := func(rates []result.ModelRate) {
		for _, m := range rates {
			lines = append(lines, detail{Label: "with", Text: m.Model + ": " + ratePhrase(m.Rate)})
		}
	}
	addModels(e.Models)
	if misses := missesPhrase(e.Misses); misses != "" {
		lines = append(lines, detail{Label: "misses", Text: misses})
	}
	if c := e.Comparison; c != nil {
		lines = append(lines, detail{Label: "against", Text: fmt.Sprintf("%s: %s; %s", c.Scenario, ratePhrase(c.Rate), testPhrase(c))})
		addModels(c.Models)
	}
	if e.Reason != "" {
		lines = append(lines, detail{Label: "why", Text: e.Reason})
	}
	const mostMismatches, longest = 8, 400
	for _, m := range e.Mismatches[:min(len(e.Mismatches), mostMismatches)] {
		lines = append(lines, detail{Label: "want", Text: shorten(m.Path+": "+m.Want, longest)}, detail{Label: "got", Text: briefValue(m.Got, longest)})
	}
	if e.Run != "" && dir != "" {
		args := []string{"show", dir, e.Run}
		if len(e.Mismatches) > 0 && e.Mismatches[0].Marker != "" {
			args = append(args, "--marker", e.Mismatches[0].Marker)
		}
		lines = append(lines, detail{"see", Command(args...), true})
	}
	return lines
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// briefValue shortens JSON. In a list or an object the long strings give way first, so that its shape still shows.
func briefValue(value string, longest int) string {
	const longestString = 50
	if len(value) > longest && !strings.HasPrefix(value, `"`) {
		value = jsonString.ReplaceAllStringFunc(value, func(text string) string { return columns.Truncate(text, longestString, `..."`) })
	}
	return shorten(value, longest)
}

// summary counts verdicts and runs.
func summary(results *result.Results) string {
	parts := []string{fmt.Sprintf("%d passed, %d failed", results.Count(result.Pass), results.Count(result.Fail))}
	if len(results.Expectations) == 0 {
		parts = []string{"No expectations"}
	}
	for _, verdict := range []result.Verdict{result.Inconclusive, result.Skipped} {
		if n := results.Count(verdict); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, verdict))
		}
	}
	statuses := map[result.Status]int{}
	for _, run := range results.Runs {
		statuses[run.Status]++
	}
	runs := Count(statuses[result.OK], "valid run")
	if n := statuses[result.Error]; n > 0 {
		runs += ", " + Count(n, "error")
	}
	if n := statuses[result.NotLive]; n > 0 {
		runs += ", " + Count(n, "skipped run")
	}
	if results.Shard != "" {
		runs += " in shard " + results.Shard
	}
	return strings.Join(parts, ", ") + "; " + runs + "."
}

// failure is the runs of one agent that ended with one cause.
type failure struct {
	Agent, Cause string
	IDs          []string
}

func (f failure) String() string {
	if len(f.IDs) == 1 {
		return f.IDs[0] + ": " + f.Cause
	}
	return fmt.Sprintf("%s and %s of %s: %s", f.IDs[0], Count(len(f.IDs)-1, "more run"), f.Agent, f.Cause)
}

func failures(results *result.Results) (all []failure) {
	for _, run := range results.Runs {
		if run.Status != result.Error {
			continue
		}
		at := slices.IndexFunc(all, func(f failure) bool { return f.Agent == run.Agent && f.Cause == run.Cause })
		if at < 0 {
			at, all = len(all), append(all, failure{Agent: run.Agent, Cause: run.Cause})
		}
		all[at].IDs = append(all[at].IDs, run.ID)
	}
	return all
}

// caveats say what the results do and do not show, from how their runs were made.
func caveats(results *result.Results) (notes []string) {
	note := func(applies bool, text string) {
		if applies && !slices.Contains(notes, text) {
			notes = append(notes, text)
		}
	}
	for _, run := range results.Runs {
		if run.Status != result.OK || run.Observed == nil {
			continue
		}
		note(run.Mode == result.Scripted, "The model was scripted: this shows what the apps send, not what a model chooses.")
		note(run.Remote != "", "The study gave "+run.Agent+" its own replies to "+run.Remote+".")
		note(run.Options != "", "The study turned on "+run.Options+" for "+run.Agent+".")
		note(run.Remote == "" && run.MachineConfig == "", "The apps ran with their built-in defaults; an account's remote flags or model catalogue can differ.")
		note(run.Mode == result.Live && run.Upstream != "", "An upstream at "+run.Upstream+" answered in the provider's place, so these are its choices.")
		note(run.Isolation == "process-group", "Some runs had no namespaces: only the proxy variables kept the app off the network, and it could see the user's files.")
		note(run.Isolation == "landlock" && run.Visible == result.Everything, "Runs with the study's own arguments, environment, files, recipe or mentions could see all files, since Landlock confined only their TCP ports.")
		note(run.MachineConfig != "", run.Agent+" could read the machine-wide config in "+run.MachineConfig+", which may have changed what it sent.")
		note(run.Visible == result.UsersFiles, "Runs with the study's own arguments, environment, files, recipe or mentions could see the user's files.")
		note(run.Observed.Tokens != nil, "Token counts marked ~ are estimates, made with the o200k vocabulary.")
	}
	notes = append(notes, liveNotes(results)...)
	note(len(results.Programs) > 0, sdkNote(sdkAgents(results)))
	return append(notes, packagesNotes(results.Runs)...)
}

// liveNotes name the models that answered each agent, and count the runs that a recording could not follow.
func liveNotes(results *result.Results) (notes []string) {
	models, unrecorded, example := map[string][]string{}, 0, ""
	for _, run := range results.Runs {
		if run.Live == nil {
			continue
		}
		models[run.Agent] = append(models[run.Agent], run.Live.Models...)
		if run.Live.Unrecorded != "" {
			unrecorded, example = unrecorded+1, cmp.Or(example, run.Live.Unrecorded+" in "+run.ID)
		}
	}
	for _, agent := range slices.Sorted(maps.Keys(models)) {
		if names := slices.Compact(slices.Sorted(slices.Values(models[agent]))); len(names) > 1 {
			notes = append(notes, agent+" asked for "+english.OxfordWordSeries(names, "and")+". Its verdicts pool them, and its rates are given for each too.")
		}
	}
	if unrecorded > 0 {
		notes = append(notes, Count(unrecorded, "run")+" ended at a call that the recording cannot answer, such as "+example+". The first call counts, but no want on what follows does.")
	}
	return notes
}

// worstFirst reorders groups for a reader who starts at the top.
func worstFirst(all []verdictGroup) []verdictGroup {
	order := []result.Verdict{result.Fail, result.Inconclusive, result.Pass, result.Skipped}
	slices.SortStableFunc(all, func(a, b verdictGroup) int { return slices.Index(order, a.Verdict) - slices.Index(order, b.Verdict) })
	return all
}

func isSettled(verdict result.Verdict) bool {
	return verdict == result.Pass || verdict == result.Skipped
}

// findingDetails are an audit finding's evidence and its fix.
func findingDetails(finding result.Finding) (lines []detail) {
	for _, evidence := range finding.Evidence {
		lines = append(lines, detail{Label: "seen", Text: evidence})
	}
	if finding.Fix != "" {
		lines = append(lines, detail{Label: "fix", Text: finding.Fix})
	}
	return lines
}

// detailLines are details as clean plain text.
func detailLines(details []detail) string {
	lines := make([]string, len(details))
	for i, d := range details {
		lines[i] = fmt.Sprintf("%-4s  %s", d.Label, Clean(d.Text))
	}
	return strings.Join(lines, "\n")
}
