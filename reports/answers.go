package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/dyetrace/dyetrace/engine/result"
)

// These put a tally into words. The answers themselves are the study author's.

// printedNote qualifies an answer that rests on the scripted model's own code.
const printedNote = "In its code mode the model sees what a script prints, and ours prints all that it gets."

// answerPart is one answer of a question, and who gives it.
type answerPart struct{ Text, Who string }

// answerParts names the clients of each answer. It counts them if they are more than mostNamed, or twice that if each has a figure of its own.
func answerParts(t result.Tally, mostNamed int) (parts []answerPart) {
	for _, group := range t.Groups {
		part := answerPart{group.Text, Count(len(group.Clients), t.Subject())}
		isRange := slices.ContainsFunc(group.Clients, func(client result.ClientAnswer) bool { return client.Text() != group.Text })
		switch {
		case len(group.Clients) <= mostNamed, isRange && len(group.Clients) <= 2*mostNamed:
			part.Who = namedClients(group, t.Shared, len(t.Groups)+len(group.Clients) == 2)
		case len(t.Groups) == 1:
			part.Who = "all " + part.Who + " measured"
		}
		parts = append(parts, part)
	}
	return parts
}

// namedClients lists a group's clients, each with its own figures if the group's are a range.
func namedClients(group result.AnswerGroup, shared result.Setup, withVersions bool) string {
	var names []string
	for _, client := range group.Clients {
		name := client.Title
		if withVersions || len(client.Others) > 0 {
			name += " " + client.Version
		}
		name = strings.TrimSpace(name + " " + client.Setup.Besides(shared))
		if client.Text() != group.Text {
			name += " (" + client.Detail() + ")"
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

// answeredClients lists the clients of all answers.
func answeredClients(t result.Tally) (all []result.ClientAnswer) {
	for _, group := range t.Groups {
		all = append(all, group.Clients...)
	}
	return all
}

func titlesOf(clients []result.ClientAnswer) (titles []string) {
	for _, client := range clients {
		titles = append(titles, client.Title)
	}
	return titles
}

// sharedSetup is a sentence on what all clients of a tally have in common, or "".
func sharedSetup(t result.Tally) string {
	if words := t.Shared.Besides(result.Setup{}); words != "" {
		return "Measured " + words + "."
	}
	return ""
}

// qualifications are the sentences that must stand beside a question's answers. Past mostListed, a client's
// other answers are only pointed out.
func qualifications(t result.Tally, mostListed int) []string {
	sentences := []string{t.Note, sharedSetup(t)}
	var others []string
	var depending, printed []result.ClientAnswer
	for _, client := range answeredClients(t) {
		for _, qualifier := range client.Qualifiers() {
			others = append(others, client.Title+" "+qualifier+".")
		}
		if len(client.Others) > 0 {
			depending = append(depending, client)
		}
		if client.Printed {
			printed = append(printed, client)
		}
	}
	if len(others) > mostListed {
		others = []string{fmt.Sprintf("In %s it depends on the release or the setup.", fewClients(t, depending, 3))}
	}
	sentences = append(sentences, others...)
	if printed != nil {
		sentences = append(sentences, fmt.Sprintf("For %s it rests on what our script prints in code mode.", fewClients(t, printed, 3)))
	}
	if t.Untold != nil {
		sentences = append(sentences, fmt.Sprintf("Not measured in %s.", fewClients(t, t.Untold, max(3, mostListed))))
	}
	return slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" })
}

// fewClients names up to so many clients, and counts more.
func fewClients(t result.Tally, clients []result.ClientAnswer, mostNamed int) string {
	if len(clients) > mostNamed {
		return Count(len(clients), t.Subject())
	}
	return english.WordSeries(titlesOf(clients), "and")
}

// sinceSentence says from which release a client has given an answer. It is "" if no history tells.
func sinceSentence(since *result.Since) string {
	if since == nil {
		return ""
	}
	release := since.Release
	if since.Released != "" {
		release += " (" + since.Released + ")"
	}
	if since.Before == "" {
		return "Since " + release + " at least, the oldest release measured."
	}
	return strings.TrimSpace("Since " + release + ". " + since.Gap)
}

// answers writes the first questions with their answers or, if the screen is verbose, all of them.
func (s Screen) answers(tallies []result.Tally) {
	const mostQuestions, mostNamed = 3, 6
	shown, more := first(tallies, mostQuestions)
	if s.Verbose {
		shown, more = tallies, 0
	}
	for _, t := range shown {
		s.line("")
		s.paragraph(bold, "", t.Ask)
		for _, part := range answerParts(t, mostNamed) {
			s.paragraph(plainStyle, "  ", part.Text+": "+part.Who)
		}
		if notes := qualifications(t, mostNamed); len(notes) > 0 {
			s.paragraph(plainStyle, "  ", strings.Join(notes, " "))
		}
	}
	if more > 0 {
		s.paragraph(faint, "", "--verbose answers "+Count(more, "more question")+".")
	}
}

// AnswerMarkdown is a question with its answers. It names up to mostNamed clients for each, and since may be nil.
func AnswerMarkdown(t result.Tally, mostNamed int, since func(result.Reading) *result.Since) string {
	block := "**" + markdownText(t.Ask) + "**\n"
	for _, part := range answerParts(t, mostNamed) {
		block += "\n- " + markdownText(part.Text) + ": " + markdownText(part.Who)
	}
	notes := qualifications(t, mostNamed)
	for _, client := range answeredClients(t) {
		if since != nil && since(client.Reading) != nil && since(client.Reading).Before != "" {
			notes = append(notes, fmt.Sprintf("%s has given its answer since %s.", client.Title, since(client.Reading).Release))
		}
	}
	if len(notes) > 0 {
		block += "\n\n" + strings.Join(markdownTexts(notes), " ")
	}
	return block
}
