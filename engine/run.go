package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/app/sandbox"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Options say how to run a study.
type Options struct {
	Selection
	// Out is the results folder. Earlier results there need Resume or Overwrite.
	Out               string
	Resume, Overwrite bool
	// Jobs is the number of runs at a time. Default: the number of cores.
	Jobs int
	// Trust allows a study's own recipes, app arguments, app files and environment.
	// A run that has any of them can see the user's files.
	Trust bool

	// Versions replace those of some agents, by the agent's name. Latest puts every app and gateway on its newest release.
	Versions map[string]string
	Latest   bool
	// Frozen installs the dependencies that the study's findings name, and starts no app whose hash differs
	// from theirs. A published study always runs that way.
	Frozen bool
	// Cache has runs from outside Out that need not be made again. It may be nil.
	Cache *RunCache

	// Live has a real model answer, at Upstream if that is set.
	Live     bool
	Upstream string
	// MaxRequests caps a live run's model requests, and 0 is no cap. MaxTokens caps all live runs' tokens,
	// and 0 stands for result.CapMultiple times their estimate.
	MaxRequests, MaxTokens int
	// Undelivered pays for a live scenario even if its hint never reaches the model.
	Undelivered bool

	// Log and Progress may be nil. They are called from one goroutine at a time.
	Log      func(message string)
	Progress func(Progress)
}

// Logf calls Log, if there is one.
func (o Options) Logf(format string, args ...any) {
	if o.Log != nil {
		o.Log(fmt.Sprintf(format, args...))
	}
}

// Progress reports a finished run.
type Progress struct {
	Run         *result.Run
	Done, Total int
	// Left estimates the time for the other runs.
	Left time.Duration
}

// Run makes the study's runs, stores their captures and results in options.Out,
// and returns the results. If ctx ends or a cap is reached, finished runs are
// kept and the others count as errors.
func (s *Study) Run(ctx context.Context, options Options) (*result.Results, error) {
	// Whatever can be refused is refused before anything is written or fetched.
	p, err := s.prepare(options)
	if err != nil {
		return nil, err
	}
	jobs, agents, user := p.jobs, p.agents, p.user
	if err := agents.takeKeys(options); err != nil {
		return nil, err
	}
	if err := p.sandboxes.Settle(options.Live); err != nil {
		return nil, &BrokenOff{err}
	}

	// The folder gets the request, with an exact version for each agent.
	out, err := resultsdir.Create(options.Out, options.existing())
	if err != nil {
		return nil, err
	}
	defer out.Close()
	if err := s.checkResume(out, options.Live); err != nil {
		return nil, err
	}
	request := resultsdir.Request{
		Study: s.study.Location, Origin: s.originFrom(out.Dir), Digest: s.study.Digest(), Selection: options.Selection, Live: options.Live, Versions: agents.resolveVersions(ctx),
	}
	if options.Live {
		request.Deliveries = out.Request.Deliveries // of the runs that are kept
	}
	if err := errors.Join(out.Begin(request, s.study.Files), out.HideFromGit()); err != nil {
		return nil, &BrokenOff{err}
	}

	// Each job has a run in the ledger. A stored capture settles it, or else a new one.
	runs := newLedger(s.study, out, jobs)
	if err := runs.reuseAll(agents, options); err != nil {
		return nil, &BrokenOff{err}
	}
	done := agents.install(ctx, runs.pendingAgents(), p.pinned, user)
	defer done()
	if options.Live {
		if err := runs.prepareLive(ctx, agents, options, user); err != nil {
			return nil, &BrokenOff{errors.Join(err, out.WriteResults(runs.results()))}
		}
	}
	stored := makeRuns(ctx, runs, agents, options, user)

	results := runs.results()
	if err := cmp.Or(stored, out.WriteResults(results)); err != nil {
		return nil, &BrokenOff{fmt.Errorf("cannot store results: %w; finished runs are kept, so go on with --resume", err)}
	}
	return results, nil
}

// preparation is what runs need before any app is installed.
type preparation struct {
	jobs      []study.Job
	agents    agentSetups
	pinned    *pins
	sandboxes *sandbox.Opener
	user      *notifier
}

// prepare writes and fetches nothing.
func (s *Study) prepare(options Options) (p preparation, err error) {
	if p.jobs, err = s.study.Plan(options.Selection); err != nil {
		return p, err
	}
	if err := s.CheckTrust(options); err != nil {
		return p, err
	}
	if p.pinned, err = s.pins(options); err != nil {
		return p, err
	}
	p.user = &notifier{onLog: options.Log, onProgress: options.Progress}
	if p.sandboxes, err = sandbox.NewOpener(func(message string) { p.user.log("%s", message) }); err != nil {
		return p, err
	}
	p.agents, err = s.setUpAgents(p.jobs, options, p.sandboxes)
	return p, err
}

// CheckTrust fails if the study needs Options.Trust and does not have it.
func (s *Study) CheckTrust(options Options) error {
	if len(s.study.Untrusted) > 0 && !options.Trust {
		return fmt.Errorf("%w\nread these, and pass --trust to allow them", s.study.Untrusted)
	}
	return nil
}

func (o Options) existing() resultsdir.Existing {
	switch {
	case o.Resume:
		return resultsdir.Keep
	case o.Overwrite:
		return resultsdir.Replace
	}
	return resultsdir.Refuse
}

// notifier calls the user's callbacks, from one goroutine at a time.
type notifier struct {
	mu         sync.Mutex
	onLog      func(message string)
	onProgress func(Progress)
}

func (n *notifier) log(format string, args ...any) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.onLog != nil {
		n.onLog(fmt.Sprintf(format, args...))
	}
}

func (n *notifier) progress(progress Progress) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.onProgress != nil {
		n.onProgress(progress)
	}
}
