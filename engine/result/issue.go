package result

import (
	"encoding/json"
	"slices"
	"strconv"
)

// Issue is what a maintainer needs to see a study's results and to repeat them. The apps' own text is masked in the steps and claims of its Cases.
type Issue struct {
	Results *Results
	// Cases are the scenarios and agents with a failed expectation or, if there is none, all. Omitted counts those beyond a limit.
	Cases   []Case
	Omitted int
	// Titles has the real name of each app.
	Titles map[string]string
	// Files are the study's, by their paths. Arguments are those of the dyetrace command that repeats it.
	Files     map[string]string
	Arguments []string
}

// Case is one scenario on one agent.
type Case struct {
	Run Run
	// Declared is the version that the study gives the agent, which the run may have replaced.
	Declared string
	Claims   []Claim
	Steps    []StepSides
}

// Claim is an expectation with its want as written, and the releases that a history gives the same verdict.
type Claim struct {
	Expectation
	Want string
	Span *Span
}

// Span is the releases in a row that have one verdict.
type Span struct {
	// First and Last were run. Before and After are the nearest that were run with another verdict, or "".
	First, Last, Before, After string
	// UnknownBefore and UnknownAfter count the releases between, of which nothing is known.
	UnknownBefore, UnknownAfter int
}

// SpanOf finds the releases around one in which an expectation has a verdict. It is nil if the history does not say so of that release.
func (h *History) SpanOf(scenario ScenarioHistory, release string, e Expectation) *Span {
	at, stretches := slices.Index(h.Releases, release), scenario.Stretches
	verdictIn := func(i int) (verdict Verdict) {
		_ = json.Unmarshal(stretches[i].Findings[strconv.Quote(e.Name)], &verdict) // one that varies stays ""
		return verdict
	}
	from := slices.IndexFunc(stretches, func(s Stretch) bool { return s.From <= at && at <= s.To })
	if from < 0 || verdictIn(from) != e.Verdict {
		return nil
	}
	to := from
	for from > 0 && verdictIn(from-1) == e.Verdict {
		from--
	}
	for to+1 < len(stretches) && verdictIn(to+1) == e.Verdict {
		to++
	}
	span := &Span{First: h.Releases[stretches[from].From], Last: h.Releases[stretches[to].To]}
	isOpposite := func(i int) bool {
		return i >= 0 && i < len(stretches) && (verdictIn(i) == Pass || verdictIn(i) == Fail)
	}
	if isOpposite(from - 1) {
		span.Before, span.UnknownBefore = h.Releases[stretches[from-1].To], stretches[from].From-stretches[from-1].To-1
	}
	if isOpposite(to + 1) {
		span.After, span.UnknownAfter = h.Releases[stretches[to+1].From], stretches[to+1].From-stretches[to].To-1
	}
	return span
}
