package result

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Reading is what one release, set up in one way, makes of a question.
type Reading struct {
	Agent
	// Released is the UTC day of Version, or "".
	Version, Released string
	Answered
	// Spread is "" unless the repeats differ. It then has each of their answers, and Answer is Varies.
	Spread string
	// Run is the ID of one that stands for the reading, and Behaviour that of its scenario in an atlas.
	// A reading from a history has no run.
	Run, Behaviour string
}

// Varies is the answer of a reading whose repeats differ.
const Varies = "It varies from run to run"

// Text is the reading's answer, in full.
func (r Reading) Text() string {
	if r.Spread != "" {
		return Varies + ": " + r.Spread
	}
	return r.Answered.Text()
}

// Detail is what sets the reading apart from others with the same answer: its figures, or the spread of its repeats.
func (r Reading) Detail() string {
	var figures []string
	for _, place := range FigureName.FindAllStringSubmatch(r.Answer, -1) {
		figures = append(figures, figureText(r.Figures[place[1]]))
	}
	return cmp.Or(r.Spread, strings.Join(figures, ", "))
}

// Readings has, for each question of a scenario by its name, one for each agent that was asked.
func (r *Results) Readings(scenario Scenario) map[string][]Reading {
	all := map[string][]Reading{}
	if len(scenario.Questions) == 0 {
		return all
	}
	for _, cell := range r.Cells() {
		at := slices.IndexFunc(r.Agents, func(agent Agent) bool { return agent.Name == cell.Agent })
		if cell.Scenario != scenario.Name || at < 0 {
			continue
		}
		run, valid := cell.Representative(), cell.Valid()
		for _, question := range scenario.Questions {
			answered, asked := run.Answers[question.Name]
			if !asked {
				continue
			}
			reading := Reading{Agent: r.Agents[at], Version: run.Version, Released: run.Released, Answered: answered, Run: run.ID}
			if own := r.Agents[at].Gateway; question.OfGateways && own != nil && len(run.Gateways) == 1 {
				reading.Agent, reading.Version, reading.Released = *own, run.Gateways[0].Version, run.Gateways[0].Released
			}
			reading.Setup.Live = run.Mode == Live
			if spread := spreadOf(valid, question.Name); spread != "" {
				reading.Answered, reading.Spread = Answered{Answer: Varies}, spread
			}
			all[question.Name] = append(all[question.Name], reading)
		}
	}
	return all
}

// spreadOf counts the runs of each answer. It is "" if all have the same.
func spreadOf(runs []*Run, question string) string {
	var texts []string
	counts := map[string]int{}
	for _, run := range runs {
		text := run.Answers[question].Text()
		if counts[text]++; counts[text] == 1 {
			texts = append(texts, text)
		}
	}
	if len(texts) < 2 {
		return ""
	}
	for i, text := range texts {
		texts[i] = fmt.Sprintf("“%s” in %d of %d", text, counts[text], len(runs))
	}
	return strings.Join(texts, ", ")
}

// ReadingIn takes a question's answer out of one agent's findings, which are by subject. It reports whether they have one.
func ReadingIn(findings map[string]json.RawMessage, question string) (reading Reading, found bool) {
	var stored struct {
		Answered
		Varies []Answered
	}
	if json.Unmarshal(findings[AnswerSubject+question], &stored) != nil {
		return reading, false
	}
	var texts []string
	for _, one := range stored.Varies {
		texts = append(texts, "“"+one.Text()+"”")
	}
	reading.Answered, reading.Spread = stored.Answered, strings.Join(texts, " or ")
	if reading.Spread != "" {
		reading.Answer = Varies
	}
	return reading, cmp.Or(reading.Answer, reading.Untold) != ""
}
