package engine

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/observe"
	"github.com/dyetrace/dyetrace/engine/internal/store/site"
	"github.com/dyetrace/dyetrace/engine/internal/store/trials"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/study/want"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// mostCases is how many scenarios and agents an issue shows in full.
const mostCases = 6

// Issue gathers what `report --format issue` shows. It reads the given history files, and those beside the study.
// This machine's keys, home path and user name are overwritten, as in a published site.
func (s *Stored) Issue(historyFiles ...string) (*result.Issue, error) {
	results, err := s.Results()
	if err != nil {
		return nil, err
	}
	own, err := s.Study()
	if err != nil {
		return nil, err
	}
	jobs, err := own.Plan(s.folder.Request.Selection)
	if err != nil {
		return nil, err
	}
	histories, err := s.histories(own, historyFiles)
	if err != nil {
		return nil, err
	}
	issue := &result.Issue{Results: results, Titles: own.AppTitles(), Files: map[string]string{}, Arguments: s.repeatArguments(own)}
	for name, data := range own.Files {
		text, _ := jsondoc.UTF8(data) // a file that is no text is only named
		issue.Files[name] = string(text)
	}
	anyFailed := results.Count(result.Fail) > 0
	for _, cell := range results.Cells() {
		at := slices.IndexFunc(jobs, func(job study.Job) bool { return job.Scenario.Name == cell.Scenario && job.Agent.Name == cell.Agent })
		if at < 0 {
			continue
		}
		c := caseOf(results, cell, jobs[at])
		if anyFailed && !slices.ContainsFunc(c.Claims, func(claim result.Claim) bool { return claim.Verdict == result.Fail }) {
			continue
		} else if len(issue.Cases) == mostCases {
			issue.Omitted++
			continue
		}
		if err := s.addExcerpts(&c, jobs[at]); err != nil {
			return nil, err
		}
		addSpans(&c, jobs[at], histories)
		issue.Cases = append(issue.Cases, c)
	}
	var scrubbed result.Issue
	scrubber := site.NewScrubber()
	return &scrubbed, jsondoc.Decode([]byte(scrubber.Scrub(string(jsondoc.Of(issue)))), &scrubbed)
}

// addExcerpts takes all that a case quotes of its run from the masked capture.
func (s *Stored) addExcerpts(c *result.Case, job study.Job) error {
	captured, err := s.folder.Captures.Read(c.Run.ID)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // the run was never made
	} else if err != nil {
		return err
	}
	options := observe.Options(job.Scenario.MeasureFor(job.Agent.Name))
	options.Crash = true
	observe.Mask(captured, options)
	c.Steps = observe.Sides(captured)
	masked := observe.Run(captured, options).Observed
	for _, e := range job.Scenario.Expectations {
		if at := slices.IndexFunc(c.Claims, func(claim result.Claim) bool { return claim.Name == e.Name }); at >= 0 && c.Claims[at].Verdict == result.Fail {
			if c.Claims[at].Mismatches = nil; masked != nil {
				c.Claims[at].Mismatches = want.New(e.Want).Check(jsondoc.Of(masked))
			}
		}
	}
	return nil
}

// caseOf takes the run that failed, if one did.
func caseOf(results *result.Results, cell result.Cell, job study.Job) result.Case {
	c := result.Case{Run: *cell.Representative(), Declared: job.Agent.Version}
	for _, e := range results.Expectations {
		at := slices.IndexFunc(job.Scenario.Expectations, func(declared *study.Expectation) bool { return declared.Name == e.Name })
		if e.Scenario != cell.Scenario || e.Agent != cell.Agent || at < 0 {
			continue
		}
		if missed := slices.IndexFunc(cell.Runs, func(run *result.Run) bool { return run.ID == e.Run }); missed >= 0 && e.Verdict == result.Fail {
			c.Run = *cell.Runs[missed]
		}
		c.Claims = append(c.Claims, result.Claim{Expectation: e, Want: want.Written(job.Scenario.Expectations[at].Want)})
	}
	return c
}

// addSpans gives each claim what the first history that knows its verdict says of other releases.
func addSpans(c *result.Case, job study.Job, histories []*result.History) {
	// A history runs each release with its own packages, so it says nothing of pinned ones.
	if job.Agent.Chosen() != "" {
		return
	}
	basis := job.Scenario.Basis(job.Agent, "")
	for _, history := range histories {
		for _, scenario := range history.Scenarios {
			for i, claim := range c.Claims {
				if claim.Span == nil && scenario.Inputs == basis {
					c.Claims[i].Span = history.SpanOf(scenario, c.Run.Version, claim.Expectation)
				}
			}
		}
	}
}

func (s *Stored) histories(own *study.Study, named []string) (all []*result.History, _ error) {
	files := slices.Clone(named)
	if origin := s.folder.Request.Origin; origin != "" {
		beside := &Study{baselinePath: findingsPath(filepath.Join(s.Dir(), origin))}
		for _, agent := range own.Agents {
			files = append(files, beside.HistoryPath(agent.Name))
		}
	}
	for i, file := range files {
		history, err := trials.Read(file)
		if err == nil {
			all = append(all, history.Summary())
		} else if i < len(named) || !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return all, nil
}

func (s *Stored) repeatArguments(own *study.Study) []string {
	request := s.folder.Request
	arguments := append([]string{"run", "./" + strings.TrimSuffix(path.Clean(own.Location.Entry), ".")}, request.Selection.Flags()...)
	if request.Live {
		arguments = append(arguments, "--live")
	}
	if len(own.Untrusted) > 0 {
		arguments = append(arguments, "--trust")
	}
	return arguments
}
