package engine

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/result"
)

// mostEvidence is the most runs whose evidence a page holds.
const mostEvidence = 200

// Page gathers what the HTML report shows.
func (s *Stored) Page() (*result.Page, error) {
	results, err := s.Results()
	if err != nil {
		return nil, err
	}
	page, err := s.PageOf(results)
	if err != nil {
		return nil, err
	}
	page.Audit, err = s.Audit()
	if err != nil {
		return nil, err
	}
	page.Files, err = s.files()
	return page, err
}

// PageOf gathers the evidence for the folder's results, or for a part of them.
func (s *Stored) PageOf(results *result.Results) (*result.Page, error) {
	own, err := s.Study()
	if err != nil {
		return nil, err
	}
	captured, err := s.IDs()
	if err != nil {
		return nil, err
	}
	page := &result.Page{Results: results, Titles: own.AppTitles()}
	chosen := runsToShow(results, captured)
	for _, run := range results.Runs {
		if !slices.Contains(chosen, run.ID) {
			continue
		}
		evidence, err := s.Evidence(run.ID)
		if err != nil {
			return nil, err
		}
		// An app's output can name this machine's paths, and a page gets passed around.
		evidence.Output = ""
		page.Evidence = append(page.Evidence, evidence)
	}
	return page, nil
}

// files lists the folder's copy of the study, and its captures.
func (s *Stored) files() (names []string, err error) {
	for _, root := range []string{resultsdir.StudyName, resultsdir.CapturesName} {
		err := fs.WalkDir(os.DirFS(s.Dir()), root, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") {
				names = append(names, name)
			}
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return names, nil
}

// runsToShow chooses among the captured runs: first those behind a failure, then
// one of each scenario and agent, then those that other verdicts point at.
func runsToShow(results *result.Results, captured []string) (chosen []string) {
	left := map[string]bool{}
	for _, id := range captured {
		left[id] = true
	}
	choose := func(id string) {
		if left[id] && len(chosen) < mostEvidence {
			chosen, left[id] = append(chosen, id), false
		}
	}
	for _, e := range results.Expectations {
		if e.Verdict == result.Fail {
			choose(e.Run)
		}
	}
	for _, cell := range results.Cells() {
		choose(cell.Representative().ID)
	}
	for _, e := range results.Expectations {
		choose(e.Run)
	}
	return chosen
}
