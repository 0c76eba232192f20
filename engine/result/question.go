package result

import (
	"encoding/json"
	"regexp"
	"strconv"

	"github.com/dustin/go-humanize"
)

// Question is something that a scenario settles, in the words of the study's author.
type Question struct {
	Name  string `json:"name"`
	Topic string `json:"topic,omitempty"`
	Ask   string `json:"ask"`
	// OfGateways says that each answer is that of an agent's gateway, and not of its client.
	OfGateways bool `json:"ofGateways,omitempty"`
	// Table is the title of the table in which an atlas shows it, in a column with Heading. Both may be "".
	Table   string `json:"table,omitempty"`
	Heading string `json:"column,omitempty"`
	// Note qualifies every answer.
	Note string `json:"note,omitempty"`
	// Answers are the possible ones. A name in braces, such as {kept}, stands for a measured figure.
	Answers []string `json:"answers"`
	// Markers are those that the answers look at. OnScreen says that they are about what the person is shown.
	Markers  []string `json:"markers,omitempty"`
	OnScreen bool     `json:"onScreen,omitempty"`
}

// Subject is what gives the answers: "client" or "gateway".
func (q Question) Subject() string {
	if q.OfGateways {
		return "gateway"
	}
	return "client"
}

// Answered is what one run makes of a question. It has either Answer or Untold.
type Answered struct {
	// Answer is one of the question's Answers, and Figures has the JSON of each value that it quotes.
	Answer  string                     `json:"answer,omitempty"`
	Figures map[string]json.RawMessage `json:"figures,omitempty"`
	// Untold says why the run has no answer.
	Untold string `json:"untold,omitempty"`
	// Printed says that the answer rests on what dyetrace's own script printed in the app's code mode.
	Printed bool `json:"printed,omitempty"`
	// Basis is the part of the observation that the answer looks at, unless that is long. Findings leave it out.
	Basis json.RawMessage `json:"basis,omitempty"`
}

// AnswerSubject starts the subject of an Answered in findings. The question's name follows.
const AnswerSubject = "answer "

// FigureName matches the place of a figure in an answer. Its group is the figure's name.
var FigureName = regexp.MustCompile(`\{([\w.]+)\}`)

// Text is the answer with its figures, or else the reason why there is none.
func (a Answered) Text() string {
	if a.Answer == "" {
		return "Not measured: " + a.Untold
	}
	return withFigures(a.Answer, func(name string) string { return figureText(a.Figures[name]) })
}

func withFigures(answer string, figure func(name string) string) string {
	return FigureName.ReplaceAllStringFunc(answer, func(place string) string { return figure(place[1 : len(place)-1]) })
}

func wholeNumber(figure json.RawMessage) (int64, bool) {
	n, err := strconv.ParseInt(string(figure), 10, 64)
	return n, err == nil
}

// figureText writes a whole number with commas, a string without its quotes, and anything else as JSON.
func figureText(figure json.RawMessage) string {
	if n, isNumber := wholeNumber(figure); isNumber {
		return humanize.Comma(n)
	}
	var text *string
	if json.Unmarshal(figure, &text) == nil && text != nil {
		return *text
	}
	return string(figure)
}
