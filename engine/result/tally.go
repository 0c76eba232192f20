package result

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Tally is a question, with each client under its answer. A client is an app, and counts once however many agents run it.
type Tally struct {
	Question
	// Groups are the answers that some client gives, the most common first.
	Groups []AnswerGroup
	// Untold are the clients that were asked, and have no answer.
	Untold []ClientAnswer
	// Shared is the setup of every client's answer, if they all have the same, and else at most the client that all gateways served.
	Shared Setup
}

// AnswerGroup is the clients that give one answer, by name.
type AnswerGroup struct {
	// Answer is as the question has it. Text has the clients' figures in their places, as a range where they differ.
	Answer, Text string
	Clients      []ClientAnswer
}

// ClientAnswer is the reading that stands for a client.
type ClientAnswer struct {
	Reading
	// Others are its other releases and setups that answer differently.
	Others []Reading
}

// NewTally counts each client under the answer of its newest release, set up as in the client's first reading.
func NewTally(question Question, readings []Reading) Tally {
	byApp := map[string][]Reading{}
	for _, reading := range readings {
		byApp[reading.App] = append(byApp[reading.App], reading)
	}
	var clients []ClientAnswer
	for _, own := range byApp {
		clients = append(clients, newClientAnswer(own))
	}
	slices.SortFunc(clients, func(a, b ClientAnswer) int {
		return cmp.Or(strings.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title)), strings.Compare(a.App, b.App))
	})
	t := Tally{Question: question}
	for _, client := range clients {
		t.add(client)
	}
	if len(clients) > 0 && !slices.ContainsFunc(clients, func(client ClientAnswer) bool { return client.Setup != clients[0].Setup }) {
		t.Shared = clients[0].Setup
	} else if len(clients) > 0 && !slices.ContainsFunc(clients, func(client ClientAnswer) bool { return client.Setup.Serving != clients[0].Setup.Serving }) {
		t.Shared.Serving = clients[0].Setup.Serving
	}
	for i, group := range t.Groups {
		t.Groups[i].Text = withFigures(group.Answer, group.figureRange)
	}
	slices.SortStableFunc(t.Groups, func(a, b AnswerGroup) int {
		return cmp.Or(len(b.Clients)-len(a.Clients), slices.Index(t.Answers, a.Answer)-slices.Index(t.Answers, b.Answer))
	})
	return t
}

func (t *Tally) add(client ClientAnswer) {
	switch at := t.GroupOf(client.Reading); {
	case client.Answer == "":
		t.Untold = append(t.Untold, client)
	case at < 0:
		t.Groups = append(t.Groups, AnswerGroup{Answer: client.Answer, Clients: []ClientAnswer{client}})
	default:
		t.Groups[at].Clients = append(t.Groups[at].Clients, client)
	}
}

// GroupOf is the place among Groups of a reading's answer, or -1 if no client gives it.
func (t Tally) GroupOf(reading Reading) int {
	return slices.IndexFunc(t.Groups, func(group AnswerGroup) bool { return group.Clients[0].kind() == reading.kind() })
}

// kind is what the answers of one group share: their words, with all figures but the whole numbers.
func (a Answered) kind() string {
	return withFigures(a.Answer, func(name string) string {
		if _, isNumber := wholeNumber(a.Figures[name]); isNumber {
			return "{}"
		}
		return string(a.Figures[name])
	})
}

// newClientAnswer takes the readings of one client. One with an answer comes before one without, and one with a run before a history's.
func newClientAnswer(readings []Reading) ClientAnswer {
	usual := readings[0].Setup
	first := func(a, b bool) int { return strings.Compare(strconv.FormatBool(b), strconv.FormatBool(a)) }
	slices.SortStableFunc(readings, func(a, b Reading) int {
		return cmp.Or(first(a.Answer != "", b.Answer != ""), first(a.Setup == usual, b.Setup == usual), compareVersions(b.Version, a.Version), first(a.Run != "", b.Run != ""))
	})
	client := ClientAnswer{Reading: readings[0]}
	for _, reading := range readings[1:] {
		isTold := func(told Reading) bool { return told.Setup == reading.Setup && told.Text() == reading.Text() }
		// Another setup is held against the usual one on the same release, if that was run.
		counterpart := readings[max(0, slices.IndexFunc(readings, func(other Reading) bool { return other.Setup == usual && other.Version == reading.Version }))]
		if reading.Setup == usual {
			counterpart = client.Reading
		}
		if reading.Text() != counterpart.Text() && !slices.ContainsFunc(client.Others, isTold) {
			client.Others = append(client.Others, reading)
		}
	}
	return client
}

// compareVersions puts anything that is no version, such as an unresolved "latest", first.
func compareVersions(a, b string) int {
	parsed := func(version string) *semver.Version {
		known, _ := semver.NewVersion(version)
		return cmp.Or(known, &semver.Version{})
	}
	return parsed(a).Compare(parsed(b))
}

// figureRange is the figure that all clients of the group have, or the range of their numbers.
func (g AnswerGroup) figureRange(name string) string {
	byNumber := func(a, b ClientAnswer) int {
		x, _ := wholeNumber(a.Figures[name])
		y, _ := wholeNumber(b.Figures[name])
		return cmp.Compare(x, y)
	}
	ends := []string{figureText(slices.MinFunc(g.Clients, byNumber).Figures[name]), figureText(slices.MaxFunc(g.Clients, byNumber).Figures[name])}
	return strings.Join(slices.Compact(ends), " to ")
}

// Measured counts the clients that have an answer.
func (t Tally) Measured() (n int) {
	for _, group := range t.Groups {
		n += len(group.Clients)
	}
	return n
}

// Most is the answer of more than half of the measured clients, or nil.
func (t Tally) Most() *AnswerGroup {
	if len(t.Groups) == 0 || 2*len(t.Groups[0].Clients) <= t.Measured() {
		return nil
	}
	return &t.Groups[0]
}

// Of is an app's answer, or nil if it was not asked.
func (t Tally) Of(app string) *ClientAnswer {
	for _, group := range append([]AnswerGroup{{Clients: t.Untold}}, t.Groups...) {
		if at := slices.IndexFunc(group.Clients, func(client ClientAnswer) bool { return client.App == app }); at >= 0 {
			return &group.Clients[at]
		}
	}
	return nil
}

// Qualifiers are the client's other readings in words, such as "2.1.301 with the model m: Both".
func (c ClientAnswer) Qualifiers() (all []string) {
	for _, other := range c.Others {
		all = append(all, fmt.Sprintf("%s: %s", strings.TrimSpace(other.Version+" "+other.Setup.Besides(c.Setup)), other.Text()))
	}
	return all
}

// Tallies has one for each question of the results. Scenarios that ask in the same words share theirs.
func (r *Results) Tallies() []Tally {
	var asked Asked
	for _, scenario := range r.Scenarios {
		readings := r.Readings(scenario)
		for _, question := range scenario.Questions {
			asked.Add(question, readings[question.Name]...)
		}
	}
	return asked.Tallies()
}

// Asked gathers readings by the words of their question, so that several scenarios and studies can answer one.
type Asked struct {
	questions []Question
	readings  map[string][]Reading
}

// Add takes in a question's readings. The first question with those words gives the name, the topic and the note.
func (a *Asked) Add(question Question, readings ...Reading) {
	if len(readings) == 0 {
		return
	}
	if a.readings == nil {
		a.readings = map[string][]Reading{}
	}
	if a.readings[question.Ask] == nil {
		a.questions = append(a.questions, question)
	}
	a.readings[question.Ask] = append(a.readings[question.Ask], readings...)
}

// Tallies has the questions by topic, in the order in which they were first added.
func (a *Asked) Tallies() (all []Tally) {
	for _, question := range a.questions {
		all = append(all, NewTally(question, a.readings[question.Ask]))
	}
	place := func(t Tally) int {
		return slices.IndexFunc(a.questions, func(q Question) bool { return q.Topic == t.Topic })
	}
	slices.SortStableFunc(all, func(x, y Tally) int { return place(x) - place(y) })
	return all
}
