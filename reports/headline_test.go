package reports

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dyetrace/dyetrace/engine/result"
)

// Among the amounts that clients keep, these stand for a run that is an error, and for a text that no server sent.
const crashes, unsent = -1, -2

// keepingPage has a client for each amount that is kept of 5,000 characters.
func keepingPage(extra string, amounts ...int) *result.Page {
	page := studyPage(extra)
	page.Evidence, page.Results.Runs, page.Results.Expectations, page.Titles = nil, nil, nil, map[string]string{}
	for i, kept := range amounts {
		e := evidenceOf(fmt.Sprint("c", i), strings.Repeat("a", 5000), max(kept, 0), extra)
		if kept == crashes {
			e.Status, e.Observed, e.Strings = result.Error, nil, nil
		}
		if kept == unsent {
			never := result.TextSeen{Fate: result.Unsent, Unsent: result.CallFailed, Untried: true, Sent: 5000}
			for i := range e.Strings {
				e.Strings[i].Seen, e.Strings[i].Sighting, e.Strings[i].Cut = never, nil, nil
				e.Observed.Markers[e.Strings[i].Marker] = result.MarkerSeen{TextSeen: never}
			}
		}
		page.Evidence, page.Results.Runs = append(page.Evidence, e), append(page.Results.Runs, e.Run)
		page.Titles[e.App] = fmt.Sprint("Client ", string(rune('A'+i)), extra)
	}
	return page
}

func TestHeadlineIsTheFinding(t *testing.T) {
	for want, amounts := range map[string][]int{
		"Of the 5,000 characters of a server's instructions, Client A keeps 2,048.":                                {2048, 5000},
		"Of the 5,000 characters of a server's instructions, Client A keeps 10. Client B passes on none of it.":    {10, 0},
		"Of the 5,000 characters of a server's instructions, 4 of 5 clients keep from 1 to 4.":                     {1, 2, 3, 4, 5000},
		"All 4 clients pass a server's instructions to the model in full.":                                         {5000, 5000, 5000, 5000},
		"Client C passes a server's instructions to the model; the other 2 do not.":                                {0, 0, 5000},
		"Client A keeps a server's instructions from the model.":                                                   {0, 5000},
		"Client A passes a server's instructions to the model in full. For 1 more client there is no telling.":     {5000, crashes},
		"Client A passes a server's instructions to the model in full. The server never sent it to 1 more client.": {5000, unsent},
		"What arrives?": {crashes, unsent},
	} {
		heading := regexp.MustCompile(`<h1.*?>(.*)</h1>`).FindStringSubmatch(htmlOf(t, keepingPage("", amounts...)))
		if got := html.UnescapeString(heading[1]); got != want {
			t.Errorf("for %v:\n got %s\nwant %s", amounts, got, want)
		}
	}
}

func TestALinkToEvidenceOutlastsANewAgent(t *testing.T) {
	panels := func(page *result.Page) []string {
		return regexp.MustCompile(`href="#tour\.c1\.[^"]*"`).FindAllString(htmlOf(t, page), -1)
	}
	alone, joined := keepingPage("", 1, 2), keepingPage("", 1, 2)
	alone.Evidence, alone.Results.Runs = alone.Evidence[1:], alone.Results.Runs[1:]
	if before, after := panels(alone), panels(joined); len(before) == 0 || !slices.Equal(before, after) {
		t.Errorf("the links were %q, and are %q", before, after)
	}
}
