package reports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/result"
)

// questionView is a question's page. The addresses in it lead from one of the site's folders.
type questionView struct {
	frame
	answerView
	source *result.AtlasQuestion
	// ID is safe as a file's name, and Path is the page's.
	ID, Path string
	// Unasked are the clients that no study put it to.
	Unasked    []string
	Band       bandFigure
	Changes    []changeView
	Behaviours []*behaviourView
	// Commands repeat its histories.
	Commands []string
}

func (s *atlasSite) addQuestions() {
	taken := map[string]bool{}
	for _, q := range s.Questions() {
		v := &questionView{source: q, ID: elementID(q.Name), Band: answerBands(q)}
		// Two studies may use one name for different questions, and some file systems ignore case.
		if taken[strings.ToLower(v.ID)] {
			v.ID = elementID(q.Name, q.Ask)
		}
		taken[strings.ToLower(v.ID)], v.Path = true, "questions/"+v.ID+".html"
		v.answerView = newAnswerView(q.Tally, func(reading result.Reading) string { return s.evidenceOf(q, reading) })
		var parts []string
		for _, part := range v.Parts {
			parts = append(parts, part.Text+": "+part.Who+".")
		}
		v.frame = s.frame(q.Ask, strings.Join(parts, " "), subfolder)
		subjects := s.subjectsOf(q.Question)
		for row := range v.rows {
			row.Since = sinceSentence(q.Since(row.Reading))
			row.Page = subfolder + clientPath(subjects[slices.IndexFunc(subjects, func(client result.Client) bool { return client.App == row.App })])
		}
		for _, client := range subjects {
			if q.Of(client.App) == nil {
				v.Unasked = append(v.Unasked, client.Title)
			}
		}
		for _, b := range q.Behaviours {
			v.Behaviours, s.byID[b.ID].Asks = append(v.Behaviours, s.byID[b.ID]), append(s.byID[b.ID].Asks, v)
		}
		for _, line := range q.Lines {
			v.Commands = append(v.Commands, historyCommand(line.ReleaseLine))
		}
		s.questions = append(s.questions, v)
	}
}

// evidenceOf is the address of a reading's panel or, for a history's reading, of that history's file.
func (s *atlasSite) evidenceOf(q *result.AtlasQuestion, reading result.Reading) string {
	if b := s.byID[reading.Behaviour]; b != nil {
		return subfolder + b.Path + b.View.Panels.forAnswer(reading.Run, q.Ask)
	}
	return subfolder + q.Lines[slices.IndexFunc(q.Lines, func(line result.AnswerLine) bool { return line.App == reading.App && line.Agent == reading.Name })].Path
}

// rowOf is a client's row, or nil if it was not asked.
func (q *questionView) rowOf(app string) *clientRow {
	for row := range q.rows {
		if row.App == app {
			return row
		}
	}
	return nil
}

// topicView is the questions of one topic.
type topicView struct {
	ID, Title string
	Questions []*questionView
}

// byTopic takes questions that are in the order of their topics.
func byTopic(questions []*questionView) (topics []topicView) {
	for _, q := range questions {
		if title := cmp.Or(q.Topic, "Questions"); len(topics) == 0 || topics[len(topics)-1].Title != title {
			topics = append(topics, topicView{ID: elementID("topic", strings.ReplaceAll(q.Topic, " ", "-")), Title: title})
		}
		topics[len(topics)-1].Questions = append(topics[len(topics)-1].Questions, q)
	}
	return topics
}
