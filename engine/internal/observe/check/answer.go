package check

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/study/want"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Answer gives each run its answers to the study's questions. If a run fits none of a question's answers, or several,
// the study has missed a case, and Answer returns a failed verdict that says so.
func Answer(s *study.Study, results *result.Results) (failed []result.Expectation) {
	cells := results.Cells()
	for _, scenario := range s.Scenarios {
		var answerers []answerer
		for _, q := range scenario.Questions {
			answerers = append(answerers, newAnswerer(scenario, q))
		}
		for _, cell := range cells {
			if cell.Scenario == scenario.Name {
				failed = append(failed, answerCell(cell, answerers)...)
			}
		}
	}
	return failed
}

// answerer puts one question to runs.
type answerer struct {
	*study.Question
	scenario *study.Scenario
	// wants has one for each of the question's choices.
	wants []*want.Want
}

func newAnswerer(scenario *study.Scenario, q *study.Question) answerer {
	a := answerer{Question: q, scenario: scenario}
	for _, choice := range q.Choices {
		a.wants = append(a.wants, want.New(choice.Want))
	}
	return a
}

// answerCell returns at most one verdict for each question, on the first run that fits no one answer.
func answerCell(cell result.Cell, all []answerer) (failed []result.Expectation) {
	asked := slices.DeleteFunc(slices.Clone(all), func(a answerer) bool {
		return !slices.ContainsFunc(a.Agents, func(agent *study.Agent) bool { return agent.Name == cell.Agent })
	})
	if len(asked) == 0 {
		return nil
	}
	hasFailed := map[string]bool{}
	for _, run := range cell.Runs {
		run.Answers = map[string]result.Answered{}
		for _, a := range asked {
			answered, misses := a.answer(run)
			run.Answers[a.Name] = answered
			if misses != nil && !hasFailed[a.Name] {
				hasFailed[a.Name] = true
				failed = append(failed, result.Expectation{
					Scenario: cell.Scenario, Agent: cell.Agent, Name: fmt.Sprintf("exactly one answer to %q holds", a.Name), Verdict: result.Fail,
					Reason: answered.Untold, File: a.File, Line: a.Line, Run: run.ID, Mismatches: misses,
				})
			}
		}
		// Repeats mostly answer alike, and thousands of them then need only one copy.
		if first := cell.Runs[0].Answers; reflect.DeepEqual(run.Answers, first) {
			run.Answers = first
		}
	}
	return failed
}

// answer gives misses, which may be empty, only if the question is at fault.
func (a answerer) answer(run *result.Run) (_ result.Answered, misses []result.Mismatch) {
	if reason := a.unanswerable(run); reason != "" {
		return result.Answered{Untold: reason}, nil
	}
	var holding []int
	var excuse string
	misses = []result.Mismatch{}
	for i, w := range a.wants {
		mismatches := w.Check(viewFor(w)(run.Observed))
		switch unsent := untried(w, []*result.Run{run}); {
		case run.Observed.Crash != nil && !a.Choices[i].NamesCrash:
		case cutShort(w, run) != "":
			excuse = "the run ended at a call that the recording cannot answer"
		case unsent != "":
			excuse = unsent
		case len(mismatches) == 0:
			holding = append(holding, i)
		default:
			misses = append(misses, mismatches[0])
		}
	}
	if crash := run.Observed.Crash; crash != nil {
		excuse = fmt.Sprintf("the client crashed at the step “%s”", crash.Step)
	}
	switch {
	case len(holding) == 1:
		return a.quote(holding[0], run.Observed), nil
	case len(holding) > 1:
		return result.Answered{Untold: fmt.Sprintf("the answers “%s” and “%s” both hold", a.Answers[holding[0]], a.Answers[holding[1]])}, []result.Mismatch{}
	case excuse != "":
		return result.Answered{Untold: excuse}, nil
	}
	return result.Answered{Untold: "none of the study's answers holds"}, misses
}

// unanswerable says why a run cannot answer the question, whatever it observed, or is "".
func (a answerer) unanswerable(run *result.Run) string {
	switch {
	case run.Status == result.NotLive && run.Cause != result.NeedsLive:
		return run.Cause
	case run.Status == result.NotLive:
		return "it needs a live model"
	case run.Failure == result.Crashed:
		return "the client crashed"
	case run.Status != result.OK:
		return "the run ended in an error"
	}
	for i, outcome := range run.Observed.Steps {
		switch label := a.scenario.Script[i].Label; {
		case !slices.Contains(a.Needs, label):
		case outcome == string(script.Unsupported) && cannotLogIn(run.Observed):
			return "dyetrace has no way to log in with this client"
		case outcome == string(script.Unsupported):
			return fmt.Sprintf("dyetrace has no way to take the step “%s” in this client", label)
		case outcome == string(script.Skipped) && run.Observed.Crash == nil:
			return fmt.Sprintf("the run ended before the step “%s”", label)
		}
	}
	return ""
}

func cannotLogIn(observed *result.Observed) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(observed.Servers)), func(server result.ServerSeen) bool {
		return server.Login != nil && *server.Login == string(script.Unsupported)
	})
}

// quote is one of the answers, with the figures that it names.
func (a answerer) quote(choice int, observed *result.Observed) result.Answered {
	const longestBasis = 2000
	w := a.wants[choice]
	view := viewFor(w)(observed)
	answered := result.Answered{Answer: a.Answers[choice], Printed: observed.CodeMode && a.restsOnPrint(w, observed)}
	if basis := w.Project(view); len(basis) <= longestBasis {
		answered.Basis = json.RawMessage(basis)
	}
	for name, path := range a.Choices[choice].Figures {
		if answered.Figures == nil {
			answered.Figures = map[string]json.RawMessage{}
		}
		answered.Figures[name] = json.RawMessage(cmp.Or(view.At(path), "null"))
	}
	return answered
}

// restsOnPrint reports whether a want looks at something that, in code mode, reaches the model only if a script prints it:
// a tool's answer, or what a search for tools has found.
func (a answerer) restsOnPrint(w *want.Want, observed *result.Observed) bool {
	const shortText = 1000
	if a.OnScreen {
		return false
	}
	isOfAnswer := func(path string) bool { return strings.Contains(path, "/result/") || strings.Contains(path, "/error/") }
	for _, m := range a.scenario.Markers {
		seen := observed.Markers[m.Name]
		// Any script would show a result's short text.
		isPlain := strings.HasSuffix(m.In, "/result/content/0/text") && seen.Whole && seen.Sent < shortText
		if w.Names("markers", m.Name) && !seen.Untried && !isPlain && (isOfAnswer(m.In) || seen.CameAfter() == string(script.Find)) {
			return true
		}
	}
	for path := range observed.Numbers {
		if isOfAnswer(path) && w.Names("numbers", path) {
			return true
		}
	}
	return slices.ContainsFunc([]string{"media", "results", "tokens"}, func(field string) bool { return w.Names(field) })
}
