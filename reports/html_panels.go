package reports

import (
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/result"
)

// These keep a page small whatever the size of its study.
const (
	mostStringPanels = 1500
	mostEvents       = 80
)

// shortText is the most code points of a text on whose panel padding goes unexplained.
const shortText = 100

// maskStart begins what stands for an app's own text in a published capture.
const maskStart = "[masked"

func holdsMask(screens []result.Screen) bool {
	return slices.ContainsFunc(screens, func(screen result.Screen) bool { return strings.Contains(screen.Text, maskStart) })
}

// panels are the pieces of evidence that a click opens.
type panels struct {
	Runs    []*runPanel
	Strings []stringPanel
	Tools   []toolPanel
	Answers []answerPanel
	Lists   []listPanel
	runs    map[string]*runPanel
	ids     map[*result.Traced]string
	taken   map[string]bool
	names   map[string]clientName
	// questions are by scenario, and answers by run and question.
	questions map[string][]result.Question
	answers   map[string]map[string]result.Answered
}

// runPanel is a run's facts and its timeline.
type runPanel struct {
	*result.Evidence
	Panel string
	// Client is the agent's name for a reader. Capture is the address of the run's capture, or "" if it is not published.
	Client, AppTitle, Capture string
	Lanes                     []lane
	Events                    []result.Event
	MoreEvents                int
}

// lane is one kind of traffic, as positions in the run's time.
type lane struct {
	Name string
	At   []string
}

// stringPanel is what became of one string in one run.
type stringPanel struct {
	*result.Traced
	Panel         string
	Run           *runPanel
	Bar           bar
	Kept, Absence string
	Changes       []string
	// Missing is the start of a text of which nothing came. Definition is the panel of its tool, if not all of it came.
	Missing, Definition string
	// Without is a screen on which the person would have seen the text, if they were never shown it.
	Without *result.Screen
	// LargestWhole is the outcome of its marker's search, or nil.
	LargestWhole *int
	// Padded and Masked say that its excerpts may hold padding, and do hold a mask.
	Padded, Masked bool
	// Sides are those of the hop that lost it.
	Sides []detail
}

// newPanels takes the path from the page to its site's files.
func newPanels(page *result.Page, base string) *panels {
	p := &panels{runs: map[string]*runPanel{}, ids: map[*result.Traced]string{}, taken: map[string]bool{}, names: clientNames(page)}
	p.questions, p.answers = map[string][]result.Question{}, map[string]map[string]result.Answered{}
	for _, scenario := range page.Results.Scenarios {
		p.questions[scenario.Name] = scenario.Questions
	}
	for _, run := range page.Results.Runs {
		p.answers[run.ID] = run.Answers
	}
	for _, e := range page.Evidence {
		run := &runPanel{Evidence: e, Panel: elementID(e.ID), Lanes: lanes(e), Client: p.names[e.Agent].Short, AppTitle: p.names[e.Agent].Title}
		if page.Reproduce != "" {
			run.Capture = fileURL(base + "captures/" + e.ID + ".json")
		}
		run.Events, run.MoreEvents = first(e.Timeline, mostEvents)
		p.Runs, p.runs[e.ID] = append(p.Runs, run), run
	}
	return p
}

func lanes(e *result.Evidence) []lane {
	all := []lane{{Name: result.LaneMCP}, {Name: result.LaneModel}, {Name: result.LaneOther}}
	end := e.Seconds
	for _, event := range e.Timeline {
		end = max(end, event.Seconds)
	}
	for _, event := range e.Timeline {
		l := &all[len(all)-1]
		if at := slices.IndexFunc(all, func(l lane) bool { return l.Name == event.Lane }); at >= 0 {
			l = &all[at]
		}
		// Events that would be drawn on top of each other are drawn once.
		const places = 200
		l.At = slices.Compact(append(l.At, percent(float64(int(places*event.Seconds/max(end, 0.001))), places)))
	}
	return all
}

// forRun is the ID of a run's panel, or "" if the page has no evidence for it.
func (p *panels) forRun(id string) string {
	if run := p.runs[id]; run != nil {
		return run.Panel
	}
	return ""
}

// forMarker is the ID of a marker's panel or, failing that, its run's.
func (p *panels) forMarker(id, marker string) string {
	if run := p.runs[id]; run != nil && marker != "" {
		if at := slices.IndexFunc(run.Strings, func(t result.Traced) bool { return t.Marker == marker }); at >= 0 {
			return p.forString(run, &run.Strings[at])
		}
	}
	return p.forRun(id)
}

// forString is the ID of a string's panel or, once the page is full, its run's.
func (p *panels) forString(run *runPanel, t *result.Traced) string {
	if p.ids[t] == "" && (len(p.Strings) >= mostStringPanels || run.Observed == nil) {
		return run.Panel
	}
	return p.addString(run, t)
}

// addString is forString, however full the page is.
func (p *panels) addString(run *runPanel, t *result.Traced) string {
	if id, made := p.ids[t]; made {
		return id
	}
	// A marker in several strings has its name for the first.
	id := elementID(run.ID, t.Marker)
	if t.Marker == "" || p.taken[id] {
		id = elementID(run.ID, t.Marker, t.Path)
	}
	p.taken[id] = true
	panel := stringPanel{Traced: t, Panel: id, Run: run, Bar: newBar(t.Seen, t), Kept: keptSentence(t.Seen)}
	panel.Sides = passageSides(*t)
	panel.Changes, panel.Without = alterationLines(*t), screenWithout(run.Evidence, t)
	if run.Observed != nil {
		panel.LargestWhole = run.Observed.Markers[t.Marker].LargestWhole
	}
	panel.Padded = t.Marker != "" && t.Seen.Sent > shortText
	panel.Masked = t.Screen != nil && holdsMask([]result.Screen{*t.Screen}) || slices.ContainsFunc([]*result.Excerpt{t.Sighting, t.Cut}, func(e *result.Excerpt) bool {
		return e != nil && strings.Contains(e.Before+e.After, maskStart)
	})
	if t.Sighting == nil {
		panel.Absence = absenceSentence(run.Evidence, *t)
	}
	if t.Marker == "" && t.Seen.Kept == 0 {
		panel.Missing = shorten(t.Text, auditPassageEnd)
	}
	if t.Marker == "" && t.Seen.Kept < t.Seen.Sent && isInDefinition(run.Evidence, t.Path) {
		panel.Definition = p.forTool(run, t.Path)
	}
	p.Strings, p.ids[t] = append(p.Strings, panel), panel.Panel
	return panel.Panel
}
