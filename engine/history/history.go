// Package history runs one agent of a study on release after release of its app or of a gateway, to find where it changes.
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
	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/store/trials"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Options say which releases to go through, and how. Options.Agents names one agent.
type Options struct {
	engine.Options
	// From may be "" if there is an earlier history to go on with. To may be "latest".
	From, To string
	// Gateway names one of the agent's gateways, whose releases are gone through in place of the app's.
	Gateway string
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
	study *engine.Study
	agent *study.Agent
	// settings are those of the app or gateway that varies, and key stands for it in Options.Versions.
	settings recipe.Settings
	key      string
	history  *trials.History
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
	own := h.study.Loaded()
	subject, err := h.chooseSubject()
	if err != nil {
		return err
	}
	h.history = &trials.History{
		Study: study.BaseName(own.Location.Shown), Title: own.Title, Agent: h.agent.Name, App: subject.App, AppTitle: subject.Title,
		OfGateway: h.Gateway != "", Setup: subject.Setup, Method: result.Method, Packages: map[string]result.Package{},
	}
	h.history.Setup.Packages = "" // each release gets its own
	if h.Update {
		if err := h.study.CheckUpdate(); err != nil {
			return err
		}
		h.files = append(h.files, h.study.HistoryPath(FileName(h.agent.Name, h.Gateway)))
	}
	for _, job := range jobs {
		if job.Repeat == 1 && !job.Scenario.Live {
			h.history.Scenarios = append(h.history.Scenarios, &trials.Scenario{
				Scenario: job.Scenario.Describe(), Inputs: job.Scenario.Basis(h.agent, h.Gateway), Trials: map[string]*trials.Trial{},
			})
		}
	}
	if len(h.history.Scenarios) == 0 {
		return errors.New("all the chosen scenarios need a live model, and a history is made with the scripted one")
	}
	return nil
}

// FileName is what a history's file beside its study is named after. gateway is "" for a history of the app.
func FileName(agent, gateway string) string {
	if gateway == "" {
		return agent
	}
	return agent + "-through-" + gateway
}

// chooseSubject settles whose releases vary, and describes that app or gateway.
func (h *historian) chooseSubject() (result.Agent, error) {
	own := h.study.Loaded()
	title := own.AppTitles()[h.agent.App]
	if h.Gateway == "" {
		h.settings, h.key = h.agent.Settings(), h.agent.Name
		return result.Agent{App: h.agent.App, Title: title, Setup: h.agent.Setup()}, nil
	}
	at := slices.IndexFunc(h.agent.Through, func(hop *study.Hop) bool { return hop.Gateway == h.Gateway })
	if at < 0 {
		return result.Agent{}, fmt.Errorf("agent %q does not go through %q", h.agent.Name, h.Gateway)
	}
	h.settings, h.key = h.agent.Through[at].Settings(), h.agent.VersionKey(h.agent.Through[at])
	return own.DescribeGateway(h.agent, h.agent.Through[at], title), nil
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
	options.Selection, options.Versions = engine.Selection{Agents: []string{h.agent.Name}, Scenarios: scenarios}, map[string]string{h.key: release}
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
