package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"golang.org/x/sync/errgroup"

	"github.com/dyetrace/dyetrace/engine/internal/model/provider"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/observe"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/tokens"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Estimate says what the selected runs would cost with a live model, and which hints would reach it. It needs no key:
// it makes one scripted run of each scenario and agent, with the app set up as for a live one.
func (s *Study) Estimate(ctx context.Context, options Options) (result.Estimate, error) {
	options.Live = true
	p, err := s.prepare(options)
	if err != nil {
		return nil, err
	}
	if err := p.sandboxes.Settle(false); err != nil {
		return nil, &BrokenOff{err}
	}
	p.agents.resolveVersions(ctx)
	done := p.agents.install(ctx, slices.Collect(maps.Keys(p.agents)), p.pinned, p.user)
	defer done()
	return rehearse(ctx, p.jobs, p.agents, options, p.user), nil
}

// rehearse makes a scripted run for each scenario and agent among some jobs.
func rehearse(ctx context.Context, jobs []study.Job, agents agentSetups, options Options, user *notifier) result.Estimate {
	var cells []study.Job
	runs := map[study.Job]int{}
	for _, job := range jobs {
		job.Repeat = 0
		if runs[job]++; runs[job] == 1 {
			cells = append(cells, job)
		}
	}
	user.log("rehearsing with the scripted model, which costs nothing: %s", english.Plural(len(cells), "run", ""))
	estimate := make(result.Estimate, len(cells))
	var group errgroup.Group
	group.SetLimit(cmp.Or(options.Jobs, runtime.GOMAXPROCS(0)))
	for i, job := range cells {
		group.Go(func() error {
			estimate[i] = rehearseOne(ctx, job, *agents[job.Agent])
			if !estimate[i].Delivery.CannotCome() || options.Undelivered {
				estimate[i].Runs = runs[job]
			}
			return nil
		})
	}
	_ = group.Wait() // each rehearsal has its own cause
	return estimate
}

func rehearseOne(ctx context.Context, job study.Job, agent agentSetup) result.Rehearsal {
	r := result.Rehearsal{Scenario: job.Scenario.Name, Agent: job.Agent.Name, Provider: provider.Find(agent.ready.Recipe.Provider).Name}
	agent.ready.Forwarder = nil
	var probes []string
	job.Scenario, probes = job.Scenario.Rehearsal(job.Agent)
	c := attempt(ctx, job, &agent, 0)
	run := observe.Run(c, observe.Options{Crash: job.Scenario.MeasureFor(job.Agent.Name).Crash})
	if run.Status != result.OK {
		r.Cause = run.Cause
		return r
	}
	r.Requests, r.Usage = paidFor(c, probes)
	if hint, has := run.Observed.Markers[job.Scenario.Hint]; has && run.Observed.Crash == nil {
		r.Delivery = deliveryOf(hint, run.Observed.Steps)
	}
	return r
}

// paidFor counts the requests of a rehearsal that a live run would make too.
func paidFor(c *capture.Capture, probes []string) (requests int, usage result.Usage) {
	// replyTokens is a guess at a model's reply with its reasoning.
	const replyTokens = 400
	end, ends := c.FirstUnrecorded()
	hasWaited := false
	for _, e := range c.Exchanges {
		if slices.Contains(probes, e.Step) || ends && e.At > end.At {
			break
		}
		// A live model is asked before a late server is there too, but does not go on waiting for it.
		if e.Kind != capture.Other && (!e.Waited || !hasWaited) && !wire.CountsTokens(e.Path) {
			hasWaited = hasWaited || e.Waited
			requests, usage.Input = requests+1, usage.Input+tokens.Count(string(e.Body))
		}
	}
	usage.Output = requests * replyTokens
	return requests, usage
}

func deliveryOf(hint result.MarkerSeen, steps []string) result.Delivery {
	switch {
	case hint.Seen && script.Verb(*hint.After) == script.Prompt:
		return result.DeliveredAtStart
	case hint.Seen:
		return result.DeliveredOnSearch
	case hint.Unsent == result.Unsupported || slices.Contains(steps, string(script.Unsupported)):
		return result.Untriable
	case hint.Unsent == result.NoStep || hint.Unsent == result.CallFailed || slices.Contains(steps, string(script.Failed)):
		return "" // a live model may do what the rehearsal did not
	}
	return result.Undelivered
}

// prepareLive rehearses what the pending live runs need. It notes which hints arrive, and sets the cap unless the user has.
func (l *ledger) prepareLive(ctx context.Context, agents agentSetups, options Options, user *notifier) error {
	var jobs []study.Job
	for _, i := range l.pending() {
		if job := l.jobs[i]; agents[job.Agent].err == nil && (options.MaxTokens == 0 || job.Scenario.Hint != "") {
			jobs = append(jobs, job)
		}
	}
	if len(jobs) == 0 {
		return nil
	}
	estimate := rehearse(ctx, jobs, agents, options, user)
	var failures error
	for _, r := range estimate {
		if r.Cause != "" {
			failures = errors.Join(failures, fmt.Errorf("the rehearsal of %s on %s had an error: %s", r.Scenario, r.Agent, r.Cause))
		}
		if r.Delivery != "" || l.folder.Request.Deliveries[r.Scenario][r.Agent] != "" {
			l.folder.Request.Deliveries.Set(r.Scenario, r.Agent, r.Delivery)
		}
	}
	if options.MaxTokens == 0 && failures != nil && estimate.Tokens() == 0 {
		return fmt.Errorf("%w\nthere is no estimate to cap the live runs by, so none was made; give a cap with --max-tokens", failures)
	} else if failures != nil {
		user.log("%v", failures)
	}
	if options.MaxTokens == 0 && estimate.Tokens() > 0 {
		budget := agents[jobs[0].Agent].ready.Budget
		budget.Tokens = result.CapMultiple * estimate.Tokens()
		user.log("the estimate is %s tokens, so the cap is %s; --max-tokens sets another", humanize.Comma(int64(estimate.Tokens())), humanize.Comma(int64(budget.Tokens)))
	}
	return l.folder.WriteRequest()
}
