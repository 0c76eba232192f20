// Package history runs one agent of a study on release after release of its app, to find where it changes.
package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/internal/store/trials"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Options say which releases to go through, and how. Options.Agents names one agent.
type Options struct {
	engine.Options
	// From may be "" if there is an earlier history to go on with. To may be "latest".
	From, To string
	// Every runs all releases, where by default they are sampled. Retry runs those again that gave only errors.
	Every, Retry bool
	// Update goes on from the history file beside the study, and writes it.
	Update bool
	// CacheLimit bounds the bytes of the app cache. 0 is no bound.
	CacheLimit int64
}

// historian runs one agent's scenarios on release after release.
type historian struct {
	Options
	study   *engine.Study
	agent   *study.Agent
	history *trials.History
	// files are written after each release, so that an interrupted history loses nothing.
	files []string
}

// Run finds every release at which a finding of one agent changes. Each trial's results go into a
// folder within options.Out. If ctx ends, it returns what it has found so far.
func Run(ctx context.Context, s *engine.Study, options Options) (*result.History, error) {
	h := &historian{Options: options, study: s, files: []string{filepath.Join(options.Out, trials.Name)}}
	if err := cmp.Or(h.begin(), s.CheckTrust(options.Options)); err != nil {
		return nil, err
	}
	if err := h.chooseReleases(ctx); err != nil {
		return nil, err
	}
	room, err := h.newCacheRoom()
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(claimFolder(options.Out, options.Overwrite), h.save()); err != nil {
		return nil, err
	}
	stride := trials.Stride
	if options.Every {
		stride = 1
	}
	for release, scenarios := h.history.Next(stride); release != "" && ctx.Err() == nil; release, scenarios = h.history.Next(stride) {
		if err := room.during(ctx, release, func() error { return h.try(ctx, release, scenarios) }); err != nil {
			return nil, err
		}
	}
	return h.history.Summary(), nil
}

// begin starts a history that has the chosen scenarios, and no release yet.
func (h *historian) begin() error {
	jobs, err := h.study.Loaded().Plan(engine.Selection{Agents: h.Agents, Scenarios: h.Scenarios})
	if err != nil {
		return err
	}
	// A name may also be that of a group.
	if len(h.Agents) != 1 || slices.ContainsFunc(jobs, func(job study.Job) bool { return job.Agent != jobs[0].Agent }) {
		return errors.New("name one agent with --agent, and no group of several")
	}
	h.agent = jobs[0].Agent
	if h.Update {
		if err := h.study.CheckUpdate(); err != nil {
			return err
		}
		h.files = append(h.files, h.study.HistoryPath(h.agent.Name))
	}
	own := h.study.Loaded()
	h.history = &trials.History{
		Study: study.BaseName(own.Location.Shown), Title: own.Title, Agent: h.agent.Name, App: h.agent.App, AppTitle: own.AppTitles()[h.agent.App],
		Setup: h.agent.Setup(), Method: result.Method, Packages: map[string]result.Package{},
	}
	h.history.Setup.Packages = "" // each release gets its own
	for _, job := range jobs {
		if job.Repeat == 1 && !job.Scenario.Live {
			h.history.Scenarios = append(h.history.Scenarios, &trials.Scenario{
				Scenario: job.Scenario.Describe(), Inputs: job.Scenario.Basis(h.agent), Trials: map[string]*trials.Trial{},
			})
		}
	}
	if len(h.history.Scenarios) == 0 {
		return errors.New("all the chosen scenarios need a live model, and a history is made with the scripted one")
	}
	return nil
}

// try runs some scenarios on a release, in a new folder.
func (h *historian) try(ctx context.Context, release string, scenarios []string) error {
	earlier, _ := os.ReadDir(filepath.Join(h.Out, trialsName, release)) // there may be none
	results, err := h.run(ctx, release, scenarios, filepath.Join(h.Out, trialsName, release, strconv.Itoa(len(earlier)+1)))
	if err != nil || ctx.Err() != nil {
		return err
	}
	line := release + ": ran " + strings.Join(scenarios, ", ")
	if failed := firstError(results); failed != nil {
		line += fmt.Sprintf("; %s is unusable: %s", failed.Scenario, failed.Cause)
	}
	h.Logf("%s", line)
	return h.save()
}

// run makes the runs of a release in a folder, and enters them into the history unless ctx has ended.
func (h *historian) run(ctx context.Context, release string, scenarios []string, dir string) (*result.Results, error) {
	options := h.Options.Options
	options.Selection, options.Versions = engine.Selection{Agents: []string{h.agent.Name}, Scenarios: scenarios}, map[string]string{h.agent.Name: release}
	options.Out, options.Resume, options.Progress = dir, !options.Overwrite, nil
	results, err := h.study.Run(ctx, options)
	if err == nil && ctx.Err() == nil {
		h.history.Enter(release, results)
	}
	return results, err
}

// firstError is nil if no run ended in one.
func firstError(results *result.Results) *result.Run {
	if at := slices.IndexFunc(results.Runs, func(run result.Run) bool { return run.Status == result.Error }); at >= 0 {
		return &results.Runs[at]
	}
	return nil
}

func (h *historian) save() error {
	for _, path := range h.files {
		if err := renameio.WriteFile(path, h.history.Text(), 0o644); err != nil {
			return &engine.BrokenOff{Cause: err}
		}
	}
	return nil
}
