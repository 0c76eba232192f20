package scenarios_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/history"
	"github.com/dyetrace/dyetrace/engine/result"
	"github.com/dyetrace/dyetrace/reports"
)

var update = flag.Bool("update", false, "write the answers into docs/findings.md")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type release struct {
	Version  string
	Gateways []release
}

// atlasOfFindings has the studies of `make atlas` with the answers in their findings files, and the histories.
func atlasOfFindings(t *testing.T) *result.Atlas {
	t.Helper()
	atlas := &result.Atlas{}
	names := regexp.MustCompile(`(?s)\nATLAS := (.*?[^\\])\n`).FindSubmatch(must(os.ReadFile("../Makefile")))[1]
	for name := range strings.FieldsSeq(strings.ReplaceAll(string(names), `\`, "")) {
		var found struct {
			Agents   map[string]release
			Observed map[string]map[string]map[string]json.RawMessage
		}
		must(0, json.Unmarshal(must(os.ReadFile(name+"/findings.json")), &found))
		study := must(engine.Load(name)).Loaded()
		agents := study.DescribeAgents()
		for _, scenario := range study.Scenarios {
			b := &result.Behaviour{ID: name + "." + scenario.Name, Study: name, Scenario: scenario.Describe(), Readings: map[string][]result.Reading{}}
			for _, question := range scenario.Questions {
				for _, agent := range question.Agents {
					reading, has := result.ReadingIn(found.Observed[scenario.Name][agent.Name], question.Name)
					if !has {
						t.Errorf("%s has no finding on the question %s for %s; run `make findings`", b.ID, question.Name, agent.Name)
					}
					reading.Agent, reading.Version, reading.Run = agents[slices.Index(study.Agents, agent)], found.Agents[agent.Name].Version, agent.Name
					if question.OfGateways {
						reading.Agent, reading.Version = *reading.Gateway, found.Agents[agent.Name].Gateways[0].Version
					}
					b.Readings[question.Name] = append(b.Readings[question.Name], reading)
				}
			}
			atlas.Behaviours = append(atlas.Behaviours, b)
		}
	}
	for _, path := range must(filepath.Glob("*/*.history.json")) {
		published := result.PublishedHistory{History: must(history.Read(path))}
		atlas.Histories = append(atlas.Histories, published)
		for i, scenario := range published.Scenarios {
			b := atlas.Behaviours[slices.IndexFunc(atlas.Behaviours, func(b *result.Behaviour) bool { return b.ID == filepath.Dir(path)+"."+scenario.Name })]
			b.Lines = append(b.Lines, result.ReleaseLine{PublishedHistory: published, Found: &published.Scenarios[i]})
		}
	}
	return atlas
}

// TestTheFindingsPage makes each part between the comments "generated: NAME" and "end" from the answers that the atlas prints.
func TestTheFindingsPage(t *testing.T) {
	const page = "../docs/findings.md"
	atlas := atlasOfFindings(t)
	committed := string(must(os.ReadFile(page)))
	made := committed
	for name, text := range map[string]string{"releases": releasesPart(atlas), "answers": answersPart(atlas), "changes": changesPart(atlas)} {
		slot := regexp.MustCompile(`(?s)<!-- generated: ` + name + ` -->\n.*?<!-- end -->`)
		if !slot.MatchString(made) {
			t.Errorf("the page has no place for the %s", name)
		}
		made = slot.ReplaceAllLiteralString(made, "<!-- generated: "+name+" -->\n"+strings.TrimSpace(text)+"\n<!-- end -->")
	}
	if *update {
		must(0, os.WriteFile(page, []byte(made), 0o644))
	} else if made != committed {
		t.Error("docs/findings.md is not what the findings files give; run `make tables`")
	}
}

// releasesPart names the newest release of each client that answers the first question.
func releasesPart(atlas *result.Atlas) string {
	var releases []string
	for _, group := range atlas.Questions()[0].Groups {
		for _, client := range group.Clients {
			releases = append(releases, client.Title+" "+client.Version)
		}
	}
	slices.Sort(releases)
	return strings.Join(releases, ", ") + "."
}

func answersPart(atlas *result.Atlas) string {
	// Of 25 clients, only one answer can have more than this, so those that go unnamed are simply the rest.
	const mostNamed = 12
	var out strings.Builder
	topic := ""
	for _, q := range atlas.Questions() {
		if q.Topic != topic {
			topic = q.Topic
			fmt.Fprintf(&out, "## %s\n\n", topic)
		}
		var from []string
		for _, b := range q.Behaviours {
			from = append(from, fmt.Sprintf("[%s](../scenarios/%[1]s/study.cue)", b.Study))
			if b.Source != "" {
				from = append(from, "[the report]("+b.Source+")")
			}
		}
		fmt.Fprintf(&out, "%s\n\n", strings.Replace(reports.AnswerMarkdown(q.Tally, mostNamed, q.Since), "**\n", "** ("+strings.Join(slices.Compact(from), ", ")+")\n", 1))
	}
	return out.String()
}

func changesPart(atlas *result.Atlas) string {
	n := atlas.Coverage()
	var spans []string
	for _, h := range atlas.Histories {
		spans = append(spans, fmt.Sprintf("%s from %s to %s", h.AppTitle, h.Releases[0], h.Releases[len(h.Releases)-1]))
	}
	out := fmt.Sprintf("They cover %s. Of those releases %d were run, %d are inferred from their neighbours, and for %d there is no telling.\n\n",
		strings.Join(spans, ", "), n[result.Measured], n[result.Inferred], n[result.Untold])
	out += "| Released | Client | Last before | Question | Was | Is |\n|---|---|---|---|---|---|\n"
	for _, change := range atlas.Changes() {
		before := change.Before
		if change.Gap != "" {
			before += ", with a gap"
		}
		for _, answer := range change.Answers {
			if change.Kind == result.Confirmed {
				out += fmt.Sprintf("| %s | %s %s | %s | %s | %s | %s |\n", change.Released, change.Title, change.After, before, answer.Subject, strings.Trim(answer.Before, "“”"), strings.Trim(answer.After, "“”"))
			}
		}
	}
	return out
}

// The atlas joins questions by their words, so a slip in one study's copy would split a question in two.
func TestEveryScenarioAsksAndOneNameIsOneQuestion(t *testing.T) {
	byName := map[string]result.Question{}
	for _, name := range engine.BundledNames() {
		for _, scenario := range must(engine.Load(name)).Loaded().Scenarios {
			if len(scenario.Questions) == 0 {
				t.Errorf("%s.%s has no question", name, scenario.Name)
			}
			for _, q := range scenario.Describe().Questions {
				if first, known := byName[q.Name]; known && (first.Ask != q.Ask || first.Topic != q.Topic) {
					t.Errorf("%s asks %s as %q, and another study as %q", name, q.Name, q.Ask, first.Ask)
				}
				byName[q.Name] = q
			}
		}
	}
}
