package scenarios_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"

	"github.com/dyetrace/dyetrace/engine/history"
	"github.com/dyetrace/dyetrace/engine/result"
	"github.com/dyetrace/dyetrace/scenarios"
)

var update = flag.Bool("update", false, "write the tables into docs/findings.md")

// TestTheTablesOfTheFindingsPage makes each table that follows a comment "table: NAME" from the findings files.
func TestTheTablesOfTheFindingsPage(t *testing.T) {
	const page = "../docs/findings.md"
	tables := map[string][][]string{
		"releases": releasesTable(), "clients": clientsTable(), "crashes": crashesTable(),
		"field-reports": reportsTable(), "histories": historiesTable(), "changes": changesTable(),
	}
	for name, rows := range byApp {
		tables[name] = appsTable(rows)
	}
	committed := string(must(os.ReadFile(page)))
	slot := regexp.MustCompile(`(?m)^<!-- table: (\S+) -->\n(\|.*\n)*`)
	made := slot.ReplaceAllStringFunc(committed, func(old string) string {
		name := slot.FindStringSubmatch(old)[1]
		defer delete(tables, name)
		return "<!-- table: " + name + " -->\n" + markdown(tables[name])
	})
	if len(tables) > 0 {
		t.Errorf("the page has no place for the tables %q", slices.Sorted(maps.Keys(tables)))
	}
	if *update {
		must(0, os.WriteFile(page, []byte(made), 0o644))
	} else if made != committed {
		t.Error("docs/findings.md is not what the findings files give; run `make tables`")
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func markdown(rows [][]string) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = "| " + strings.Join(row, " | ") + " |\n"
	}
	return lines[0] + strings.Repeat("|---", len(rows[0])) + "|\n" + strings.Join(lines[1:], "")
}

var (
	usualAgents = []string{"claude", "codex", "gemini", "grok", "opencode1", "opencode2"}
	usualTitles = []string{"Claude Code", "Codex", "Gemini CLI", "Grok Build", "OpenCode 1", "OpenCode 2"}
)

func appsTable(rows []row) [][]string {
	table := [][]string{append([]string{""}, usualTitles...)}
	for _, row := range rows {
		cells := []string{row.label}
		for _, agent := range usualAgents {
			cells = append(cells, row.read(agent))
		}
		table = append(table, cells)
	}
	return table
}

func releasesTable() [][]string {
	return appsTable([]row{{"Release", func(agent string) string { return findingsOf("channels").Get("agents." + agent + ".version").Str }}})
}

// releaseOf names an agent of a study as people would.
func releaseOf(study, agent string) string {
	found := findingsOf(study).Get("agents").Map()[agent]
	recipe := must(os.ReadFile("../schema/apps/" + found.Get("app").Str + ".cue"))
	name := string(regexp.MustCompile(`(?m)^title: +"(.*)"`).FindSubmatch(recipe)[1]) + " " + found.Get("version").Str
	if strings.HasSuffix(agent, "-terminal") {
		name += " in the terminal"
	}
	return name
}

func clientsTable() [][]string {
	header := []string{"Client"}
	for _, column := range byClient {
		header = append(header, column.label)
	}
	var rows [][]string
	for agent := range findingsOf("channels").Get("agents").Map() {
		if strings.HasSuffix(agent, "-terminal") {
			continue
		}
		cells := []string{releaseOf("channels", agent)}
		for _, column := range byClient {
			cells = append(cells, column.read(agent))
		}
		rows = append(rows, cells)
	}
	slices.SortFunc(rows, slices.Compare)
	return append([][]string{header}, rows...)
}

// scenarioFields reads the strings of a study's scenarios.
func scenarioFields(study string) func(scenario, field string) string {
	source := cuecontext.New().CompileBytes(must(scenarios.Files.ReadFile(study + "/study.cue")))
	return func(scenario, field string) string {
		return must(source.LookupPath(cue.MakePath(cue.Str("scenarios"), cue.Str(scenario), cue.Str(field))).String())
	}
}

func crashesTable() [][]string {
	table, field := [][]string{{"The server has", "These end", "When"}}, scenarioFields("crashes")
	for scenario, agents := range findingsOf("crashes").Get("observed").ForEach {
		byStep := map[string][]string{}
		for agent, found := range agents.ForEach {
			if step := found.Get("crash.step"); step.Exists() {
				byStep[step.Str] = append(byStep[step.Str], releaseOf("crashes", agent.Str))
			}
		}
		for _, step := range slices.Sorted(maps.Keys(byStep)) {
			when := map[string]string{"prompt": "at the start", "call": "at the call"}[step]
			table = append(table, []string{field(scenario.Str, "title"), strings.Join(byStep[step], ", "), when})
		}
	}
	return table
}

// reportsTable has, for each report, the expectations that pass, whose names say whether it reproduces.
func reportsTable() [][]string {
	var rows [][]string
	for _, study := range []string{"field-reports", "field-reports-slow"} {
		field := scenarioFields(study)
		for scenario, agents := range findingsOf(study).Get("verdicts").ForEach {
			releases := map[string][]string{}
			for agent, verdicts := range agents.ForEach {
				for name, verdict := range verdicts.ForEach {
					if verdict.Str == "pass" {
						releases[name.Str] = append(releases[name.Str], releaseOf(study, agent.Str))
					}
				}
			}
			var sentences []string
			for _, name := range slices.Backward(slices.Sorted(maps.Keys(releases))) {
				sentences = append(sentences, fmt.Sprintf("%s%s (%s).", strings.ToUpper(name[:1]), name[1:], strings.Join(releases[name], ", ")))
			}
			link := fmt.Sprintf("[%s](%s)", strings.TrimPrefix(field(scenario.Str, "title"), "Reported: "), field(scenario.Str, "source"))
			rows = append(rows, []string{scenario.Str[:2], link, strings.Join(sentences, " ")})
		}
	}
	slices.SortFunc(rows, slices.Compare)
	return append([][]string{{"N", "It is reported that", "We find"}}, rows...)
}

func histories() (all []*result.History) {
	for _, path := range must(filepath.Glob("history/*.history.json")) {
		all = append(all, must(history.Read(path)))
	}
	return all
}

func historiesTable() [][]string {
	table := [][]string{{"App", "From", "To", "Releases", "Run in every scenario", "With no telling in some"}}
	for _, h := range histories() {
		run, untold := 0, 0
		for i := range h.Releases {
			if !slices.ContainsFunc(h.Scenarios, func(s result.ScenarioHistory) bool { return s.Standings[i] != result.Measured }) {
				run++
			}
			if slices.ContainsFunc(h.Scenarios, func(s result.ScenarioHistory) bool { return !s.Standings[i].IsKnown() }) {
				untold++
			}
		}
		table = append(table, []string{h.AppTitle, h.Releases[0], h.Releases[len(h.Releases)-1], fmt.Sprint(len(h.Releases)), fmt.Sprint(run), fmt.Sprint(untold)})
	}
	return table
}

// changesTable has the confirmed changes in what became of a marker.
func changesTable() [][]string {
	table := [][]string{{"App", "Last without", "First with", "Scenario", "Change"}}
	for _, h := range histories() {
		for _, s := range h.Scenarios {
			for _, change := range s.Changes {
				var lines []string
				for _, difference := range change.Differences {
					if slices.ContainsFunc(s.Markers, func(m result.Marker) bool { return strings.HasPrefix(difference.Subject, m.Name+" ") }) {
						lines = append(lines, "`"+difference.String()+"`")
					}
				}
				if change.Kind == result.Confirmed && len(lines) > 0 {
					table = append(table, []string{h.AppTitle, change.Before, change.After, s.Name, strings.Join(lines, "<br>")})
				}
			}
		}
	}
	return table
}
