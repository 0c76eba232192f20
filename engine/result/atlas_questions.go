package result

import "slices"

// AtlasQuestion is a question, as all of an atlas's studies and histories answer it.
type AtlasQuestion struct {
	Tally
	// Behaviours are the scenarios that ask it.
	Behaviours []*Behaviour
	Lines      []AnswerLine
}

// AnswerLine is one history's answers to one question.
type AnswerLine struct {
	ReleaseLine
	// Readings has one for each release. It has no Version where nothing is known.
	Readings []Reading
}

// Questions joins the questions of all behaviours by their words.
func (a *Atlas) Questions() (all []*AtlasQuestion) {
	var asked Asked
	byWords := map[string]*AtlasQuestion{}
	for _, b := range a.Behaviours {
		for _, question := range b.Questions {
			if byWords[question.Ask] == nil {
				byWords[question.Ask] = &AtlasQuestion{}
			}
			q := byWords[question.Ask]
			q.Behaviours = append(q.Behaviours, b)
			for _, reading := range b.Readings[question.Name] {
				reading.Behaviour = b.ID
				asked.Add(question, reading)
			}
			for _, line := range b.Lines {
				if answers := line.Answers(question.Name); answers.newest() != nil && line.OfGateway == question.OfGateways {
					q.Lines = append(q.Lines, answers)
				}
			}
		}
	}
	// The results come first, since a client's first reading decides its usual setup.
	for _, b := range a.Behaviours {
		for _, question := range b.Questions {
			for _, line := range byWords[question.Ask].Lines {
				asked.Add(question, *line.newest())
			}
		}
	}
	for _, tally := range asked.Tallies() {
		byWords[tally.Ask].Tally = tally
		all = append(all, byWords[tally.Ask])
	}
	return all
}

// Answers reads a question's answer in each release.
func (l ReleaseLine) Answers(question string) AnswerLine {
	line := AnswerLine{l, make([]Reading, len(l.Releases))}
	for _, stretch := range l.Found.Stretches {
		reading, found := ReadingIn(stretch.Findings, question)
		reading.Agent = Agent{Name: l.Agent, App: l.App, Title: l.AppTitle, Setup: l.Setup}
		for i := stretch.From; found && i <= stretch.To; i++ {
			if l.Found.Standings[i].IsKnown() {
				reading.Version, reading.Released = l.Releases[i], l.Packages[l.Releases[i]].Released
				line.Readings[i] = reading
			}
		}
	}
	return line
}

// newest is the last reading that is known, or nil.
func (l AnswerLine) newest() *Reading {
	for i, reading := range slices.Backward(l.Readings) {
		if reading.Version != "" {
			return &l.Readings[i]
		}
	}
	return nil
}

// Since is the release from which a client has given its answer.
type Since struct {
	Release string `json:"release"`
	// Released is that release's UTC day, or "".
	Released string `json:"released,omitempty"`
	// Before is the last release with another answer. It is "" if the history has none, so that Release is only the oldest that was measured.
	Before string `json:"before,omitempty"`
	// Gap says in a sentence which releases are missing between the two, if any.
	Gap string `json:"gap,omitempty"`
}

// Since is nil unless a history of the client, with the same setup, has the same answer for the same release.
func (q *AtlasQuestion) Since(client Reading) *Since {
	for _, line := range q.Lines {
		at := slices.Index(line.Releases, client.Version)
		if at < 0 || line.App != client.App || line.Setup != client.Setup || client.Answer == "" || line.Readings[at].Text() != client.Text() {
			continue
		}
		since := &Since{}
		for _, reading := range slices.Backward(line.Readings[:at+1]) {
			switch {
			case reading.Answer == "":
			case reading.Text() == client.Text():
				since.Release, since.Released = reading.Version, reading.Released
			default:
				since.Before, since.Gap = reading.Version, line.Gap(reading.Version, since.Release)
				return since
			}
		}
		return since
	}
	return nil
}
