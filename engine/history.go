package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/dyetrace/dyetrace/engine/internal/store/history"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
	"github.com/dyetrace/dyetrace/engine/result"
)

// HistoryOptions say which releases to go through, and how. Options.Agents names one agent.
type HistoryOptions struct {
	Options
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
	HistoryOptions
	study   Study
	agent   *study.Agent
	history *history.History
	// files are written after each release, so that an interrupted history loses nothing.
	files []string
}

// History finds every release at which a finding of one agent changes. Each trial's results go into a
// folder within options.Out. If ctx ends, it returns what it has found so far.
func (s *Study) History(ctx context.Context, options HistoryOptions) (*result.History, error) {
	h := &historian{HistoryOptions: options, study: *s, files: []string{filepath.Join(options.Out, history.Name)}}
	if err := cmp.Or(h.begin(), s.checkTrust(options.Options)); err != nil {
		return nil, err
	}
	if err := h.chooseReleases(ctx); err != nil {
		return nil, err
	}
	room, err := h.newCacheRoom()
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(claimHistoryFolder(options.Out, options.Overwrite), h.save()); err != nil {
		return nil, err
	}
	stride := history.Stride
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

// HistoryPath is where Update keeps an agent's history.
func (s *Study) HistoryPath(agent string) string {
	return strings.TrimSuffix(s.baselinePath, findingsName) + study.Slug(agent) + "." + history.Name
}

// begin starts a history that has the chosen scenarios, and no release yet.
func (h *historian) begin() error {
	jobs, err := h.study.study.Plan(Selection{Agents: h.Agents, Scenarios: h.Scenarios})
	if err != nil {
		return err
	}
	h.agent, err = onlyAgent(h.Agents, jobs)
	switch {
	case err != nil:
		return err
	case h.Update && h.study.Bundled():
		return errBundled
	case h.Update && h.study.Published != nil:
		return errors.New("a published site cannot be updated; leave out --update")
	case h.Update:
		h.files = append(h.files, h.study.HistoryPath(h.agent.Name))
	}
	own := h.study.study
	h.history = &history.History{
		Study: baseName(own.Location.Shown), Title: own.Title, Agent: h.agent.Name, App: h.agent.App, AppTitle: own.AppTitles()[h.agent.App],
		Method: result.Method, Packages: map[string]result.Package{},
	}
	for _, job := range jobs {
		if job.Repeat == 1 && !job.Scenario.Live {
			h.history.Scenarios = append(h.history.Scenarios, &history.Scenario{
				Scenario: describeScenario(job.Scenario), Inputs: job.Scenario.Basis(h.agent), Trials: map[string]*history.Trial{},
			})
		}
	}
	if len(h.history.Scenarios) == 0 {
		return errors.New("all the chosen scenarios need a live model, and a history is made with the scripted one")
	}
	return nil
}

// onlyAgent is the one agent that a history or a bisection is of. A name may also be that of a group.
func onlyAgent(names []string, jobs []study.Job) (*study.Agent, error) {
	if len(names) != 1 || slices.ContainsFunc(jobs, func(job study.Job) bool { return job.Agent != jobs[0].Agent }) {
		return nil, errors.New("name one agent with --agent, and no group of several")
	}
	return jobs[0].Agent, nil
}

// chooseReleases lists the range, and takes in what an earlier history knows.
func (h *historian) chooseReleases(ctx context.Context) error {
	earlier, err := h.readEarlier()
	if err != nil {
		return err
	}
	if earlier != nil {
		h.From = cmp.Or(h.From, slices.Concat(earlier.Range, earlier.Releases)[0])
	}
	h.history.Releases, err = h.study.releasesBetween(ctx, h.agent, h.From, h.To)
	if err != nil {
		return err
	}
	if h.Shards > 0 {
		h.history.Narrow(h.Shard, h.Shards)
	}
	if earlier != nil {
		if earlier.Shard != h.history.Shard {
			return fmt.Errorf("the earlier history is of shard %q; give the same --shard", earlier.Shard)
		}
		if earlier.Range != nil && !slices.Equal(earlier.Range, h.history.Range) {
			return fmt.Errorf("the earlier shard is of the range %s; give the same --from and --to", strings.Join(earlier.Range, " to "))
		}
		if err := h.extend(ctx, earlier); err != nil {
			return err
		}
	}
	if len(h.history.Releases) > limits.Releases {
		return fmt.Errorf("the range passes the limit of %d releases", limits.Releases)
	}
	return nil
}

// readEarlier gives nil if there is nothing to go on with.
func (h *historian) readEarlier() (*history.History, error) {
	if _, err := os.Stat(h.files[0]); err == nil && !h.Resume && !h.Overwrite {
		return nil, fmt.Errorf("%s holds an earlier history; pass --resume to go on with it, or --overwrite to replace it", h.Out)
	}
	for i, path := range slices.Backward(h.files) {
		if i == 0 && !h.Resume {
			break
		}
		earlier, err := history.Read(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil && (earlier.Agent != h.agent.Name || earlier.App != h.agent.App) {
			err = fmt.Errorf("%s is the history of agent %q on %s", path, earlier.Agent, earlier.App)
		} else if err == nil && i == 0 && !h.study.madeHistory(h.Out, earlier) {
			err = fmt.Errorf("%s holds the history of another study, %q; name another folder, or pass --overwrite to replace it", h.Out, earlier.Title)
		}
		return earlier, err
	}
	return nil, nil
}

// extend joins the earlier history and the range, with the releases between them.
func (h *historian) extend(ctx context.Context, earlier *history.History) error {
	for _, theirs := range earlier.Scenarios {
		own := h.history.Scenario(theirs.Name)
		switch {
		case own == nil && len(h.Scenarios) > 0:
			return fmt.Errorf("the earlier history has the scenario %q too; choose it, or leave out --scenario", theirs.Name)
		case own != nil && (own.Inputs != theirs.Inputs || earlier.Method != result.Method):
			h.log("scenario %s, or the way to measure it, has changed, so its history starts afresh", theirs.Name)
		}
	}
	if h.Retry {
		earlier.ForgetErrors()
	}
	asked := h.history.Releases
	h.history.Absorb(earlier)
	if all := h.history.Releases; h.Shards == 0 && (all[0] != asked[0] || all[len(all)-1] != asked[len(asked)-1]) {
		whole, err := h.study.releasesBetween(ctx, h.agent, all[0], all[len(all)-1])
		h.history.Absorb(&history.History{Releases: whole})
		return err
	}
	return nil
}

// try runs some scenarios on a release, in a new folder.
func (h *historian) try(ctx context.Context, release string, scenarios []string) error {
	options := h.Options
	options.Selection, options.Resume, options.Overwrite, options.Progress = Selection{Agents: []string{h.agent.Name}, Scenarios: scenarios}, false, false, nil
	earlier, _ := os.ReadDir(filepath.Join(h.Out, trialsName, release)) // there may be none
	options.Out = filepath.Join(h.Out, trialsName, release, strconv.Itoa(len(earlier)+1))
	h.study.versions = map[string]string{h.agent.Name: release}
	results, err := h.study.Run(ctx, options)
	if err != nil || ctx.Err() != nil {
		return err
	}
	h.history.Enter(release, results)
	line := release + ": ran " + strings.Join(scenarios, ", ")
	if at := slices.IndexFunc(results.Runs, func(run result.Run) bool { return run.Status == result.Error }); at >= 0 {
		line += fmt.Sprintf("; %s is unusable: %s", results.Runs[at].Scenario, results.Runs[at].Cause)
	}
	h.log("%s", line)
	return h.save()
}

func (h *historian) save() error {
	for _, path := range h.files {
		if err := renameio.WriteFile(path, h.history.Text(), 0o644); err != nil {
			return &BrokenOff{err}
		}
	}
	return nil
}

func (h *historian) log(format string, args ...any) {
	if h.Log != nil {
		h.Log(fmt.Sprintf(format, args...))
	}
}
