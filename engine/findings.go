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

	"github.com/dyetrace/dyetrace/engine/internal/audit"
	"github.com/dyetrace/dyetrace/engine/internal/store/findings"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

const findingsName = "findings.json"

// Diff compares two audits, or two results or findings, by meaning. Each is a file, or a folder that holds one.
func Diff(a, b string) ([]result.Change, error) {
	first, firstErr := auditAt(a)
	second, secondErr := auditAt(b)
	if err := errors.Join(firstErr, secondErr); err != nil {
		return nil, err
	} else if first != nil && second != nil {
		return audit.Diff(first, second), nil
	}
	before, err := readFindings(a)
	if err != nil {
		return nil, err
	}
	after, err := readFindings(b)
	if err != nil {
		return nil, err
	}
	return findings.Diff(before, after), nil
}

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
	var bundled findings.Findings
	return &bundled, jsondoc.Decode(data, &bundled)
}

// Exists reports whether the study has found anything before.
func (b *Baseline) Exists() bool { return b.earlier != nil }

// Pin makes the study install the baseline's dependencies, and keeps it from
// starting an app if the hash of any package differs from the baseline's.
func (b *Baseline) Pin() { b.study.pins = newPins(b.earlier) }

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
	if b.study.Bundled() {
		return errBundled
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
