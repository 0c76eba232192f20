package reports

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/result"
)

type changesView struct {
	frame
	Changes []changeView
}

// changeView is one difference between two releases, in one behaviour.
type changeView struct {
	result.ReleaseChange
	ID, App, Client, Heading string
	Behaviour                *behaviourView
	// Sentences say what became of markers. Date is the day on which the later release was run.
	Sentences []string
	Date      string
	// age counts the releases since.
	age int
}

// changesOf lists the latest first: by the day on which they were found, and then by how few releases have followed.
func changesOf(behaviours []*behaviourView) (all []changeView) {
	for _, b := range behaviours {
		for _, line := range b.Lines {
			for _, change := range line.Found.Changes {
				after := slices.Index(line.Releases, change.After)
				all = append(all, changeView{
					ReleaseChange: change, ID: elementID(b.ID, line.Agent, change.After, string(change.Kind)), App: line.App, Client: line.AppTitle,
					Heading: changeHeading(change), Behaviour: b, Sentences: markerChanges(line, change, after),
					Date: line.Packages[change.After].Date, age: len(line.Releases) - after,
				})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b changeView) int { return cmp.Or(strings.Compare(b.Date, a.Date), a.age-b.age) })
	return all
}

// markerChanges says in words how a confirmed change bears on markers. after is the place of its later release.
func markerChanges(line result.ReleaseLine, change result.ReleaseChange, after int) (sentences []string) {
	at := slices.IndexFunc(line.Found.Stretches, func(s result.Stretch) bool { return s.From == after })
	if change.Kind != result.Confirmed || at < 1 {
		return nil
	}
	for _, marker := range line.Found.Markers {
		was, is := outcomeIn(line.Found.Stretches[at-1].Findings, marker.Name), outcomeIn(line.Found.Stretches[at].Findings, marker.Name)
		if was != is && was.isFirm() && is.isFirm() {
			sentences = append(sentences, fmt.Sprintf("What reaches the model of %s went from %s to %s.", describePath(marker.In), was.phrase, is.phrase))
		}
	}
	return sentences
}

func (o outcome) isFirm() bool { return o.tone != toneMixed && o.tone != toneNone }

// feed is an Atom feed.
type feed struct {
	XMLName xml.Name    `xml:"http://www.w3.org/2005/Atom feed"`
	Author  string      `xml:"author>name"`
	Entries []feedEntry `xml:"entry"`
	feedEntry
}

type feedEntry struct {
	ID      string   `xml:"id"`
	Title   string   `xml:"title"`
	Updated string   `xml:"updated"`
	Link    feedLink `xml:"link"`
	Summary string   `xml:"summary,omitempty"`
}

type feedLink struct {
	Href string `xml:"href,attr"`
}

// writeFeed has the confirmed changes. Its links are relative, since a site does not know its own address.
func (s *atlasSite) writeFeed() error {
	const never = "1970-01-01"
	midnight := func(day string) string { return cmp.Or(day, never) + "T00:00:00Z" }
	own := feedEntry{ID: "urn:dyetrace:changes", Title: "Changes in what agent apps pass to their model", Updated: midnight(""), Link: feedLink{"changes.html"}}
	var entries []feedEntry
	for _, change := range s.changes {
		if change.Kind != result.Confirmed {
			continue
		}
		summary := slices.Concat(change.Sentences, []string{change.Heading + ":"})
		for _, difference := range change.Differences {
			summary = append(summary, difference.String()+".")
		}
		entries = append(entries, feedEntry{
			ID: "urn:dyetrace:change:" + change.ID, Title: fmt.Sprintf("%s %s: %s", change.Client, change.After, change.Behaviour.Title),
			Updated: midnight(change.Date), Link: feedLink{(&url.URL{Path: "changes.html", Fragment: change.ID}).String()}, Summary: strings.Join(summary, " "),
		})
		own.Updated = max(own.Updated, midnight(change.Date))
	}
	text, err := xml.MarshalIndent(feed{feedEntry: own, Author: "dyetrace", Entries: entries}, "", " ")
	s.files["changes.xml"] = []byte(xml.Header + cleanMarkup(string(text)) + "\n")
	return err
}
