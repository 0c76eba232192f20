// Package audit shows what each app makes of real MCP servers and of a project's files. It writes a study of them, has the
// engine run it, and turns the results into losses and advice.
package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/google/renameio/v2"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/internal/assess"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
	"github.com/dyetrace/dyetrace/engine/recording"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Run runs a generated study of the recordings, and writes audit.json beside its results.
//
// Only a run shows how an app introduces itself. So a server that is still at hand is then
// recorded for each of those clients, and the apps that it gives something else are run again.
func Run(ctx context.Context, s *Servers, options Options) (*result.Audit, error) {
	options, err := options.withNewest(ctx)
	if err != nil {
		return nil, err
	}
	job, err := newAuditJob(s, options)
	if err != nil {
		return nil, err
	}
	if err := job.guardResults(); err != nil {
		return nil, err
	}
	if s.isLive() {
		if err := job.recordClients(ctx); err != nil {
			return nil, err
		}
	}
	if err := job.emit(); err != nil {
		return nil, err
	}
	assessed, err := job.run(ctx, job.plan, job.Options.Options)
	if err != nil {
		return nil, err
	}
	assessed.Skipped = s.Skipped
	if err := job.gate(assessed.Audit); err != nil {
		return nil, err
	}
	// The audit is stored first, so that it outlasts a failure of the trials.
	if err := Store(options.Out, assessed.Audit); err != nil || !options.TryFixes || ctx.Err() != nil {
		return assessed.Audit, err
	}
	assessed.Fixes, err = job.tryFixes(ctx, assessed)
	if err != nil {
		return nil, err
	}
	return assessed.Audit, Store(options.Out, assessed.Audit)
}

// Store writes an audit into its results folder.
func Store(dir string, assessed *result.Audit) error {
	if err := jsondoc.WriteFile(filepath.Join(dir, resultsdir.AuditName), assessed); err != nil {
		return &engine.BrokenOff{Cause: err}
	}
	return nil
}

// auditJob is one audit, which may run its study several times.
type auditJob struct {
	Options
	set  *Servers
	plan assess.Plan
}

func newAuditJob(set *Servers, options Options) (*auditJob, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	releases, err := options.targets()
	if err != nil {
		return nil, err
	}
	names, err := set.names(options.Name)
	if err != nil {
		return nil, err
	}
	project, err := options.project()
	switch {
	case err != nil:
		return nil, err
	case len(set.Recordings) == 0 && project == nil:
		return nil, errors.New("there is no server to audit")
	case len(set.Recordings) == 0 && options.TryFixes:
		return nil, errors.New("--try-fixes edits a server's recording, so it needs a server")
	}
	j := &auditJob{Options: options, set: set, plan: assess.Plan{Project: project, Releases: releases, Off: options.Off, Deadline: options.Deadline, Terminal: options.Terminal}}
	j.Cache = engine.NewRunCache(options.Rerun)
	for i, r := range set.Recordings {
		path := options.recordingPath(j.fileName(names[i]))
		if err := options.checkEmit(path); err != nil {
			return nil, err
		}
		j.plan.Servers = append(j.plan.Servers, assess.Recorded{Name: names[i], File: filepath.Base(path), Recording: r.Declared()})
	}
	return j, j.planThrough()
}

// planThrough adds the gateways to the plan.
func (j *auditJob) planThrough() (err error) {
	j.plan.Through, err = j.gateways()
	switch {
	case err != nil || len(j.Through) == 0:
		return err
	case len(j.plan.Servers) == 0:
		return errors.New("--through needs a server")
	case !slices.ContainsFunc(j.plan.Releases, j.plan.GoesThrough):
		return fmt.Errorf("%s can serve none of the apps; choose another with --agent", strings.Join(j.Through, " with "))
	}
	for _, release := range j.plan.Releases {
		if !j.plan.GoesThrough(release) {
			j.Logf("%s runs only directly, since the gateway does not serve it", release.App)
		}
	}
	for _, server := range j.plan.Servers {
		if transport := j.plan.TransportFor(server); transport != "" {
			j.Logf("%s is offered over %s in all runs, since the gateway takes no %s server", server.Name, transport, cmp.Or(server.Transport, "stdio"))
		}
	}
	return nil
}

// fileName is what tells a server's files from the others'. A lone server needs nothing.
func (j *auditJob) fileName(server string) string {
	if len(j.set.Recordings) == 1 {
		return ""
	}
	return server
}

// guardResults keeps the real results of tools from other users and from git, and says where they are kept.
func (j *auditJob) guardResults() error {
	if !slices.ContainsFunc(j.set.Recordings, (*recording.Recording).HasCalls) {
		return nil
	}
	if j.Cache.Dir() != "" {
		j.Logf("the tools' results are also kept in the audit cache, %s, which only you can read", j.Cache.Dir())
	}
	return resultsdir.MakePrivate(j.Out)
}

// recordClients runs the apps to see how they introduce themselves, and records each server for those clients.
func (j *auditJob) recordClients(ctx context.Context) error {
	generated, _, err := j.runOnce(ctx, j.plan, j.Options.Options)
	if err != nil {
		return err
	}
	j.Resume, j.Overwrite = false, true
	hellos, err := readHellos(j.Out, generated.Loaded())
	if err != nil {
		return &engine.BrokenOff{Cause: err}
	}
	for i, r := range j.set.Recordings {
		if !r.IsLive() {
			continue
		}
		name := j.plan.Servers[i].Name
		notes, err := r.AddClients(ctx, hellos[name])
		if err != nil {
			return fmt.Errorf("cannot record %s: %w", name, err)
		}
		for _, line := range notes {
			j.Logf("%s: %s", name, line)
		}
	}
	return nil
}

// readHellos lists how each app first introduced itself, by server.
func readHellos(dir string, s *study.Study) (map[string][]declaration.Hello, error) {
	jobs, err := s.Plan(engine.Selection{})
	if err != nil {
		return nil, err
	}
	hellos := map[string][]declaration.Hello{}
	for _, job := range jobs {
		c, err := resultsdir.At(dir).Captures.Read(job.ID())
		if errors.Is(err, os.ErrNotExist) || len(job.Agent.Through) > 0 {
			continue
		} else if err != nil {
			return nil, err
		}
		greeted := map[string]bool{}
		for _, m := range c.MCP {
			if hello, found := declaration.HelloIn(m.Method(), m.Body.At("params")); found && m.FromApp && !greeted[m.Server] {
				hello.Releases = []string{engine.Release{App: job.Agent.App, Version: job.Agent.Version}.String()}
				hellos[m.Server], greeted[m.Server] = append(hellos[m.Server], hello), true
			}
		}
	}
	return hellos, nil
}

// files are the generated study and its recordings, by name.
func (j *auditJob) files(plan assess.Plan) (fstest.MapFS, error) {
	source, err := plan.Study()
	files := fstest.MapFS{filepath.Base(j.studyPath()): {Data: source}}
	for _, server := range plan.Servers {
		files[server.File] = &fstest.MapFile{Data: jsondoc.Indented(server.Recording)}
	}
	return files, err
}

// load generates a study, and loads it like any other.
func (j *auditJob) load(plan assess.Plan, out string) (*engine.Study, error) {
	files, err := j.files(plan)
	if err != nil {
		return nil, err
	}
	loaded, err := study.LoadFS(files, study.Location{Entry: filepath.Base(j.studyPath()), Shown: filepath.Join(out, resultsdir.StudyName)})
	return engine.Of(loaded), err
}

// emit writes the study for its user to keep, if that is asked for and the study is sound.
func (j *auditJob) emit() error {
	if j.Emit == "" {
		return nil
	}
	generated, err := j.load(j.plan, j.Out)
	if err != nil {
		return err
	}
	for name, data := range generated.Loaded().Files {
		err = errors.Join(err, resultsdir.WriteFile(filepath.Join(filepath.Dir(j.studyPath()), name), jsondoc.Escape(data)))
	}
	return err
}

// run makes a plan's runs, and assesses them. An app that crashes is run again without the cause, until it gets through.
func (j *auditJob) run(ctx context.Context, plan assess.Plan, options engine.Options) (assess.Assessment, error) {
	generated, results, err := j.runOnce(ctx, plan, options)
	for checked := 0; err == nil && ctx.Err() == nil; {
		ofServers := slices.DeleteFunc(slices.Clone(results.Runs), func(run result.Run) bool {
			return assess.IsOfProject(run.Scenario) || run.Scenario == assess.ThroughScenario
		})
		var reruns []assess.Rerun
		if reruns, err = j.rerunsAfter(ctx, plan, ofServers[checked:]); err != nil || len(reruns) == 0 {
			break
		}
		checked, plan.Reruns, options.Resume, options.Overwrite = len(ofServers), append(plan.Reruns, reruns...), false, true
		generated, results, err = j.runOnce(ctx, plan, options)
	}
	if err != nil {
		return assess.Assessment{}, err
	}
	startups := map[string]int64{}
	for _, server := range plan.Servers {
		startups[server.Name] = server.StartupMillis
	}
	return assessResults(generated.Loaded(), results, startups, plan.Off, cmp.Or(plan.Project, &workspace.Snapshot{}).LeftOut)
}

func (j *auditJob) runOnce(ctx context.Context, plan assess.Plan, options engine.Options) (*engine.Study, *result.Results, error) {
	generated, err := j.load(plan, options.Out)
	if err != nil {
		return nil, nil, err
	}
	// A project's files may ask for commands and imports. No step loads such a skill, and the runs stay sealed.
	options.Trust = plan.Project != nil
	results, err := generated.Run(ctx, options)
	return generated, results, err
}

// gate holds an audit against the baseline, after updating that if it is asked to.
func (j *auditJob) gate(assessed *result.Audit) error {
	accepted, err := j.baseline()
	if accepted == nil || err != nil {
		return err
	}
	if j.Update && len(assessed.Untold())+len(assessed.Skipped) > 0 {
		j.Logf("there is no telling for some apps or servers, so %s is left as it was", j.Baseline)
	} else if j.Update {
		accepted.Update(assessed)
		if err := errors.Join(os.MkdirAll(filepath.Dir(j.Baseline), 0o755), renameio.WriteFile(j.Baseline, jsondoc.Reviewable(accepted), 0o644)); err != nil {
			return &engine.BrokenOff{Cause: err}
		}
		j.Logf("wrote %s", j.Baseline)
	}
	accepted.Judge(assessed, j.Baseline)
	return nil
}
