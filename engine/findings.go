package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/dyetrace/dyetrace/engine/internal/store/findings"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/store/trials"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/result"
)

const findingsName = "findings.json"

func readFindings(path string) (*findings.Findings, error) {
	if strings.HasSuffix(path, ".cue") {
		path = findingsPath(path)
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return findings.Read(path)
	}
	for _, name := range []string{resultsdir.ResultsName, findingsName} {
		if found, err := findings.Read(filepath.Join(path, name)); !errors.Is(err, fs.ErrNotExist) {
			return found, err
		}
	}
	return nil, fmt.Errorf("%s has neither %s nor %s", path, resultsdir.ResultsName, findingsName)
}

// findingsPath is where the findings of the study at a path are kept.
func findingsPath(path string) string {
	if stem, isFile := strings.CutSuffix(path, ".cue"); isFile {
		return stem + "." + findingsName
	}
	return filepath.Join(path, findingsName)
}

// Beside is the path of a file that is kept with the study, as its findings are.
func (s *Study) Beside(name string) string {
	return strings.TrimSuffix(s.baselinePath, findingsName) + name
}

// HistoryPath is where an agent's history is kept beside the study.
func (s *Study) HistoryPath(agent string) string {
	return s.Beside(study.Slug(agent) + "." + trials.Name)
}

// CheckUpdate fails if no file can be kept with the study.
func (s *Study) CheckUpdate() error {
	switch {
	case s.Bundled():
		return errors.New("a bundled study cannot be updated; `dyetrace studies NAME > study.cue` makes a copy")
	case s.site != nil:
		return errors.New("a published site cannot be updated; publish a new one")
	}
	return nil
}

// Baseline is what a study found before: its findings file or, for a published site, its results.
type Baseline struct {
	Path string
	// earlier is nil if there is no such file.
	earlier *findings.Findings
	study   *Study
}

// Baseline reads what the study found before.
func (s *Study) Baseline() (*Baseline, error) {
	earlier, err := s.readBaseline()
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return &Baseline{s.baselinePath, earlier, s}, err
}

func (s *Study) readBaseline() (*findings.Findings, error) {
	if !s.Bundled() {
		return findings.Read(s.baselinePath)
	}
	data, err := fs.ReadFile(s.bundled, findingsName)
	if err != nil {
		return nil, err
	}
	return findings.Decode(s.baselinePath, data)
}

// Exists reports whether the study has found anything before.
func (b *Baseline) Exists() bool { return b.earlier != nil }

// Drift lists how results differ from the baseline, within the selection that they come from.
func (b *Baseline) Drift(results *result.Results, selection Selection) []result.Change {
	if !b.Exists() {
		return nil
	}
	earlier, now := b.earlier, findings.From(results)
	if !b.study.study.Whole(selection) {
		earlier = earlier.Within(now)
	}
	return findings.Diff(earlier, now)
}

// ErrUnfinished keeps findings from being written from results with errors.
var ErrUnfinished = errors.New("some runs ended in an error, so the findings are left as they were")

// Update writes the findings file. What a partial selection did not run stays as it was.
func (b *Baseline) Update(results *result.Results, selection Selection) error {
	if err := b.study.CheckUpdate(); err != nil {
		return err
	}
	if slices.ContainsFunc(results.Runs, func(run result.Run) bool { return run.Status == result.Error && run.Mode == result.Scripted }) ||
		slices.ContainsFunc(results.Cells(), func(cell result.Cell) bool { return len(cell.Valid()) == 0 && cell.Runs[0].Status == result.Error }) {
		return ErrUnfinished
	}
	now := findings.From(results)
	if b.Exists() && !b.study.study.Whole(selection) {
		b.earlier.Update(now)
		now = b.earlier
	}
	return renameio.WriteFile(b.Path, now.Text(), 0o644)
}
