package reports

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dyetrace/dyetrace/engine/result"
)

// historyOf is a client whose cut moves at every tenth release.
func historyOf(run result.Run, scenario result.Scenario, releases int, extra string) *result.History {
	h := &result.History{Study: "shop" + extra, Agent: run.Agent, App: run.App, AppTitle: "Title of " + run.App + extra, Complete: true}
	found := result.ScenarioHistory{Scenario: scenario}
	for i := range releases {
		h.Releases, found.Standings = append(h.Releases, fmt.Sprintf("1.%d.0", i)), append(found.Standings, result.Inferred)
		if i%10 == 0 || i%10 == 9 {
			found.Standings[i] = result.Measured
		}
		if i%10 != 0 {
			continue
		}
		seen := fmt.Appendf(nil, `{"fate":"cut","seen":true,"after":"prompt","place":"system","kept":%d,"sent":5000}`, 100+i)
		found.Stretches = append(found.Stretches, result.Stretch{From: i, To: min(i+9, releases-1), Findings: map[string]json.RawMessage{"marker head": seen}})
		if i > 0 {
			found.Changes = append(found.Changes, result.ReleaseChange{
				Kind: result.Confirmed, Before: h.Releases[i-1], After: h.Releases[i], Runs: [2]int{3, 3},
				Differences: []result.Change{{Subject: "head kept" + extra, Before: fmt.Sprint(90 + i), After: fmt.Sprint(100 + i)}},
			})
		}
	}
	h.Scenarios = []result.ScenarioHistory{found}
	return h
}

// atlasOf has a history of the first behaviour for every client.
func atlasOf(t *testing.T, behaviours, clients int, extra string) map[string][]byte {
	t.Helper()
	page := keepingPage(extra, slices.Repeat([]int{2048, 5000, 0}, clients)[:clients]...)
	atlas := &result.Atlas{Generator: "v9.9.9"}
	for i := range behaviours {
		atlas.Behaviours = append(atlas.Behaviours, &result.Behaviour{
			ID: fmt.Sprint("shop.tour", i), Study: "shop", StudyTitle: "The shop" + extra, Scenario: page.Results.Scenarios[0], Page: page, Folder: "studies/shop",
		})
	}
	for _, run := range page.Results.Runs {
		b := atlas.Behaviours[0]
		published := result.PublishedHistory{History: historyOf(run, b.Scenario, 20, extra), Path: "histories/" + run.App + ".json"}
		atlas.Clients = append(atlas.Clients, result.Client{ID: run.App, App: run.App, Title: page.Titles[run.App]})
		atlas.Histories, b.Lines = append(atlas.Histories, published), append(b.Lines, result.ReleaseLine{PublishedHistory: published, Found: &published.Scenarios[0]})
	}
	files, err := Atlas(atlas)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestAtlasFrontPageIsSmallAndHoldsNoEvidence(t *testing.T) {
	front := string(atlasOf(t, 40, 25, "")["index.html"])
	mustHold(t, front, "40 behaviours of 25 clients, with histories over 500 releases", `href="behaviours/shop.tour39.html#tour.c24.1~head"`)
	if len(front) >= 300_000 || strings.Contains(front, word) {
		t.Errorf("the front page has %d bytes, or holds evidence", len(front))
	}
}

// A finding holds only in its scenario, so a quote of the link must have both.
func TestAtlasFrontPageGivesEachFindingItsSetting(t *testing.T) {
	mustHold(t, string(atlasOf(t, 1, 3, "")["index.html"]), `<span class="setting">tour:</span> Of the 5,000 characters`)
}

func TestAtlasTellsRunReleasesFromInferredOnes(t *testing.T) {
	page := string(atlasOf(t, 1, 1, "")["behaviours/shop.tour0.html"])
	mustHold(t, page, "<title>1.0.0: run;", "<title>1.1.0 to 1.8.0: inferred;", "<b>1.10.0 to 1.19.0:</b> 110 of 5,000", "is missed")
}

func TestAtlasKeepsTextAsText(t *testing.T) {
	files := atlasOf(t, 2, 2, hostile)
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
