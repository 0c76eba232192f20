package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/audit"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Audit reads the folder's audit. It is nil if the folder holds an ordinary study.
func (s *Stored) Audit() (*result.Audit, error) {
	var stored result.Audit
	err := jsondoc.ReadFile(s.folder.Path(resultsdir.AuditName), "audit", result.AuditFormat, &stored)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return &stored, err
}

// assess turns the results of an audit's study into the audit.
func assess(s *study.Study, results *result.Results, startups map[string]int64, off []string) (audit.Assessment, error) {
	scenario := s.Scenarios[0]
	subject := audit.Subject{Servers: scenario.Servers, StartupMillis: startups, Script: scenario.Script}
	for _, run := range results.Runs {
		rendered, err := s.Recipes.Read(run.App, recipe.Settings{Version: run.Version, Wait: true})
		if err != nil {
			return audit.Assessment{}, err
		}
		subject.Runs = append(subject.Runs, audit.Run{Run: run, Recipe: rendered, Servers: scenario.ServersFor(&study.Agent{Name: run.Agent})})
	}
	return audit.Assess(subject, off), nil
}

// reassess derives a stated audit again from results. It takes over only what no result can show.
func reassess(s *study.Study, results *result.Results, stated *result.Audit) (*result.Audit, error) {
	startups := map[string]int64{stated.Server: stated.StartupMillis}
	for _, server := range stated.Servers {
		startups[server.Name] = server.StartupMillis
	}
	derived, err := assess(s, results, startups, stated.Off)
	if err != nil {
		return nil, err
	}
	derived.Skipped, derived.WithheldCalls = stated.Skipped, stated.WithheldCalls
	return derived.Audit, nil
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
	// The first release listed no losses, so they come from the captures.
	stored, err := Open(filepath.Dir(file))
	if err != nil {
		return nil, fmt.Errorf("%s is from an earlier release, and needs its results folder: %w", file, err)
	}
	results, err := stored.Check(nil)
	if err != nil {
		return nil, err
	}
	return reassess(stored.own, results, &stated)
}
