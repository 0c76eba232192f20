package audit

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/assess"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// assessResults turns the results of an audit's study into the audit.
func assessResults(s *study.Study, results *result.Results, startups map[string]int64, off []string) (assess.Assessment, error) {
	scenario := s.Scenarios[0]
	subject := assess.Subject{Servers: scenario.Servers, StartupMillis: startups, Script: scenario.Script}
	for _, run := range results.Runs {
		rendered, err := s.Recipes.Read(run.App, recipe.Settings{Version: run.Version, Wait: true})
		if err != nil {
			return assess.Assessment{}, err
		}
		subject.Runs = append(subject.Runs, assess.Run{Run: run, Recipe: rendered, Servers: scenario.ServersFor(&study.Agent{Name: run.Agent})})
	}
	return assess.Assess(subject, off), nil
}

// Reassess derives a stated audit again from the results of a folder. It takes over only what no result can show.
func Reassess(folder *engine.Stored, results *result.Results, stated *result.Audit) (*result.Audit, error) {
	s, err := folder.Study()
	if err != nil {
		return nil, err
	}
	startups := map[string]int64{stated.Server: stated.StartupMillis}
	for _, server := range stated.Servers {
		startups[server.Name] = server.StartupMillis
	}
	derived, err := assessResults(s, results, startups, stated.Off)
	if err != nil {
		return nil, err
	}
	derived.Skipped, derived.WithheldCalls = stated.Skipped, stated.WithheldCalls
	return derived.Audit, nil
}

// Diff says what each app loses, regains and pays in one audit compared with another.
// Each path is a results folder or its audit.json. It reports false unless both are audits.
func Diff(a, b string) (changes []result.Change, areAudits bool, err error) {
	first, firstErr := auditAt(a)
	second, secondErr := auditAt(b)
	if err := errors.Join(firstErr, secondErr); err != nil || first == nil || second == nil {
		return nil, false, err
	}
	return assess.Diff(first, second), true, nil
}

// auditAt reads the audit in a results folder or in a file of one. It is nil if the path holds anything else.
func auditAt(path string) (*result.Audit, error) {
	file := path
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		file = filepath.Join(path, resultsdir.AuditName)
	}
	var head struct{ ToolCount *int }
	if data, err := os.ReadFile(file); err != nil || jsondoc.Decode(data, &head) != nil || head.ToolCount == nil {
		return nil, nil //nolint:nilerr // reading it as findings names the cause
	}
	var stated result.Audit
	if err := jsondoc.ReadFile(file, "audit", result.AuditFormat, &stated); err != nil || stated.Losses != nil {
		return &stated, err
	}
	// An audit of method 1 can lack its losses, which then come from the captures.
	stored, err := engine.Open(filepath.Dir(file))
	if err != nil {
		return nil, fmt.Errorf("%s is from an earlier release, and needs its results folder: %w", file, err)
	}
	results, err := stored.Check(nil)
	if err != nil {
		return nil, err
	}
	return Reassess(stored, results, &stated)
}
