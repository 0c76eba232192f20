package audit

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/assess"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// assessResults turns the results of an audit's study into the audit.
func assessResults(s *study.Study, results *result.Results, startups map[string]int64, off []string, uncopied []result.LeftOutFile) (assess.Assessment, error) {
	first := s.Scenarios[0]
	subject := assess.Subject{Servers: first.Servers, StartupMillis: startups, Script: first.Script}
	scenarios := map[string]*study.Scenario{}
	for _, scenario := range s.Scenarios {
		scenarios[scenario.Name] = scenario
	}
	for _, run := range results.Runs {
		rendered, err := s.Recipes.Read(run.App, recipe.Settings{Version: run.Version, Wait: true})
		if err != nil {
			return assess.Assessment{}, err
		}
		scenario := scenarios[run.Scenario]
		latest := assess.Run{Run: run, Recipe: rendered, Servers: scenario.ServersFor(&study.Agent{Name: run.Agent})}
		if run.Scenario == assess.ThroughScenario {
			subject.Through = append(subject.Through, latest)
			continue
		}
		if len(scenario.Workspaces) > 0 {
			subject.Project = cmp.Or(subject.Project, &assess.Project{Workspace: scenario.Workspaces[0], LeftOut: uncopied, Runs: map[string][]assess.Run{}})
			subject.Project.Runs[run.Agent] = append(subject.Project.Runs[run.Agent], latest)
		}
		at := slices.IndexFunc(subject.Runs, func(earlier assess.Run) bool { return earlier.Agent == run.Agent })
		if at < 0 {
			subject.Runs = append(subject.Runs, latest)
		}
		if at < 0 || len(scenario.Workspaces) > 0 {
			continue
		}
		// A rerun takes the place of the run that crashed.
		earlier := subject.Runs[at]
		latest.Crashes = earlier.Crashes
		if part, found := leftOut(first, scenarios[earlier.Scenario], scenario); found && earlier.Failure == result.Crashed {
			latest.Crashes = append(latest.Crashes, assess.Crash{Part: part, Run: earlier.Run})
		}
		subject.Runs[at] = latest
	}
	return assess.Assess(subject, off), nil
}

// leftOut is the tool or the call that one scenario has and the next does not. The first scenario has all calls.
func leftOut(first, before, after *study.Scenario) (part assess.Part, found bool) {
	for i, server := range after.Servers {
		for _, tool := range server.Items[declaration.Tools] {
			if server.Unlisted(tool.Key) && !before.Servers[i].Unlisted(tool.Key) {
				return assess.Part{Server: server.Name, Tool: tool.Key}, true
			}
		}
	}
	earlier := map[string]int{}
	for _, step := range first.Script {
		isSame := func(other script.Step) bool { return other.Label == step.Label }
		if slices.ContainsFunc(before.Script, isSame) && !slices.ContainsFunc(after.Script, isSame) {
			server, tool := step.Ref()
			return assess.Part{Server: server, Tool: tool, Step: step.Label, Earlier: earlier[step.Object]}, true
		}
		earlier[step.Object]++
	}
	return part, false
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
	derived, err := assessResults(s, results, startups, stated.Off, cmp.Or(stated.Workspace, &result.AuditWorkspace{}).LeftOut)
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
