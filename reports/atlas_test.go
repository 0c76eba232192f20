package reports

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/dyetrace/dyetrace/engine/result"
)

// historyOf is a client whose cut and default model move at 1.10.0. Later clients' releases come out on earlier days.
func historyOf(run result.Run, scenario result.Scenario, client int, extra string) *result.History {
	h := &result.History{Study: "shop" + extra, Agent: run.Agent, App: run.App, AppTitle: "Title of " + run.App + extra, Complete: true}
	h.Packages = map[string]result.Package{"1.10.0": {Date: "2026-12-01", Released: fmt.Sprintf("2026-01-%02d", 30-client)}}
	found := result.ScenarioHistory{Scenario: scenario}
	for i := range 20 {
		h.Releases, found.Standings = append(h.Releases, fmt.Sprintf("1.%d.0", i)), append(found.Standings, result.Inferred)
		if i%10 == 0 || i%10 == 9 {
			found.Standings[i] = result.Measured
		}
		if i%10 == 0 {
			seen := fmt.Appendf(nil, `{"fate":"cut","seen":true,"after":"prompt","place":"system","kept":%d,"sent":5000}`, 100+i)
			answer, _ := json.Marshal(keptAnswer(100+i, extra))
			found.Stretches = append(found.Stretches, result.Stretch{From: i, To: i + 9, Findings: map[string]json.RawMessage{"marker head": seen, "answer kept0": answer}})
		}
	}
	found.Changes = []result.ReleaseChange{{Kind: result.Confirmed, Before: "1.9.0", After: "1.10.0", Runs: [2]int{3, 3}, Differences: []result.Change{
		{Subject: "answer kept0", Before: "“100 characters”", After: "“110 characters”" + extra},
		{Subject: "head kept" + extra, Before: "100", After: "110"}, {Subject: "run model", Before: "small", After: "large" + extra},
	}}}
	h.Scenarios = []result.ScenarioHistory{found}
	return h
}

// atlasWith has a question for each behaviour. Every client has a history of the first two, and two in three cut the text.
func atlasWith(behaviours, clients int, extra string) *result.Atlas {
	atlas := &result.Atlas{Generator: "v9.9.9"}
	for i := range behaviours {
		page := keepingPage(extra, slices.Repeat([]int{2048, 5000, 10}, clients)[:clients]...)
		question := keptQuestion(i, extra)
		page.Results.Scenarios[0].Questions[0] = question
		for r, run := range page.Results.Runs {
			page.Results.Runs[r].Answers = map[string]result.Answered{question.Name: run.Answers["kept0"]}
		}
		scenario := page.Results.Scenarios[0]
		atlas.Behaviours = append(atlas.Behaviours, &result.Behaviour{
			ID: fmt.Sprint("shop.tour", i), Study: "shop", StudyTitle: "The shop" + extra, Scenario: scenario, Page: page, Folder: "studies/shop", Readings: page.Results.Readings(scenario),
		})
	}
	page := atlas.Behaviours[0].Page
	for i, run := range page.Results.Runs {
		published := result.PublishedHistory{History: historyOf(run, page.Results.Scenarios[0], i, extra), Path: "histories/" + run.App + ".json"}
		published.AppTitle = page.Titles[run.App]
		atlas.Clients, atlas.Histories = append(atlas.Clients, result.Client{ID: run.App, App: run.App, Title: page.Titles[run.App]}), append(atlas.Histories, published)
		for _, b := range atlas.Behaviours[:min(2, behaviours)] {
			b.Lines = append(b.Lines, result.ReleaseLine{PublishedHistory: published, Found: &published.Scenarios[0]})
		}
	}
	return atlas
}

func filesOf(t *testing.T, atlas *result.Atlas) map[string][]byte {
	t.Helper()
	files, err := Atlas(atlas)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestAtlasFrontPageIsSmallCountsTrulyAndHoldsNoEvidence(t *testing.T) {
	front := string(filesOf(t, atlasWith(150, 25, ""))["index.html"])
	mustHold(t, front, "150 questions about 25 clients, answered by 3,750 runs of 25 real releases.", "500 releases: 100 run, 400 inferred",
		`<a href="questions/kept149.html">How much of text 149 arrives?</a>`, "<b>10 to 2,048 characters:</b> 17 clients")
	if len(front) >= 300_000 || strings.Contains(front, word) {
		t.Errorf("the front page has %d bytes, or holds evidence", len(front))
	}
}

func TestAQuestionsPageHasTheNewestReleaseAndSinceWhen(t *testing.T) {
	mustHold(t, string(filesOf(t, atlasWith(1, 1, ""))["questions/kept0.html"]),
		"110 characters <span", "Since 1.10.0 (2026-01-30).", `<a href="../behaviours/shop.tour0.html#tour.c0.1~answer~kept0">1.2.3: 2,048 characters</a>`,
		"<title>1.0.0: run;", "<title>1.1.0 to 1.8.0: inferred;", "<b>1.10.0 to 1.19.0:</b> 110 characters", "is missed")
}

func TestAClientsPageSaysWhereItDiffers(t *testing.T) {
	atlas := atlasWith(4, 3, "")
	atlas.Behaviours[2].Readings["kept2"][1].Answered = result.Answered{Untold: "it crashed"}
	atlas.Behaviours[3].Readings["kept3"] = atlas.Behaviours[3].Readings["kept3"][:1]
	mustHold(t, string(filesOf(t, atlas)["clients/c1-app.html"]), "It has an answer to 2 of 4 questions, and differs from most clients in 1.",
		"For Client B 1.2.3 the answer is “All”, while for 2 of 3 clients it is “10 to 2,048 characters”.", "Not measured: it crashed", "No study asked it 1 question")
}

func TestAChangeIsOneEntryInTheOrderOfRelease(t *testing.T) {
	page := string(filesOf(t, atlasWith(2, 2, ""))["changes.html"])
	if n := strings.Count(page, "Its runs now use the model large, and used small."); n != 2 || strings.Index(page, `id="c0-app~1.10.0"`) > strings.Index(page, `id="c1-app~1.10.0"`) {
		t.Errorf("two clients have %d changes of model, or are out of order", n)
	}
	mustHold(t, page, "<time>2026-01-30</time>", "How much of text 0 arrives?</a> It is now “110 characters”, and was “100 characters”.")
}

// A history of a scenario without questions, as every one of the first format is, still shows all that it found.
func TestAHistoryWithoutQuestionsShowsItsMarkers(t *testing.T) {
	atlas := atlasWith(1, 1, "")
	atlas.Behaviours[0].Questions, atlas.Behaviours[0].Page = nil, nil
	files := filesOf(t, atlas)
	mustHold(t, string(files["behaviours/shop.tour0.html"])+string(files["clients/c0-app.html"]), "<b>1.10.0 to 1.19.0:</b> 110 of 5,000", "head kept 100 -&gt; 110")
	mustHold(t, string(files["index.html"]), `<a href="behaviours/shop.tour0.html">tour</a>`)
}

func TestAtlasDataFitsItsSchema(t *testing.T) {
	files := filesOf(t, atlasWith(2, 3, ""))
	read := func(text []byte) any {
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource(schemaName, read(files[schemaName])); err != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile(schemaName)
	if err := schema.Validate(read(files["atlas.json"])); err != nil {
		t.Error(err)
	}
	if schema.Validate(read(bytes.ReplaceAll(files["atlas.json"], []byte(`"ask":`), []byte(`"asks":`)))) == nil {
		t.Error("the schema takes a question without its words")
	}
}

func TestAtlasKeepsTextAsText(t *testing.T) {
	files := filesOf(t, atlasWith(2, 2, hostile))
	for name, data := range files {
		if text := string(data); strings.Contains(text, "<img") || name != "atlas.json" && strings.ContainsAny(text, "\x00\x1b\u202e") {
			t.Errorf("%s has markup or a control code of the study's", name)
		}
	}
	var parsed struct {
		Titles []string `xml:"entry>title"`
	}
	if err := xml.Unmarshal(files["changes.xml"], &parsed); err != nil || len(parsed.Titles) != 2 || !strings.Contains(parsed.Titles[0], "<img") {
		t.Errorf("the feed has the entries %q: %v", parsed.Titles, err)
	}
	if !json.Valid(files["atlas.json"]) {
		t.Error("the data is not JSON")
	}
}

func TestQuestionsOfOneTableStandSideBySide(t *testing.T) {
	atlas := atlasWith(3, 2, "")
	for i, b := range atlas.Behaviours[:2] {
		b.Questions[0].Table, b.Questions[0].Heading = "Which place?"+hostile, fmt.Sprint("Place ", i)
	}
	_, table, _ := strings.Cut(string(filesOf(t, atlas)["index.html"]), `class="matrix answered"`)
	table, _, _ = strings.Cut(table, "</table>")
	mustHold(t, table, `<a href="questions/kept0.html"`, "Place 0", "Place 1", "Client B", "2,048 characters")
	if cells := strings.Count(table, "<td"); cells != 4 || strings.Contains(table, "kept2") || strings.Contains(table, "<img") {
		t.Errorf("two questions on two clients give %d cells, or the table has what it should not:\n%s", cells, table)
	}
}
