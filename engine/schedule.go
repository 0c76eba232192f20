package engine

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/errgroup"

	"github.com/dyetrace/dyetrace/engine/internal/run"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/result"
)

// makeRuns makes the ledger's pending runs in parallel, and then those that measure timing one by one.
// It fails only if a capture cannot be stored.
func makeRuns(ctx context.Context, runs *ledger, agents agentSetups, options Options, user *notifier) error {
	pending := runs.pending()
	agentOf := func(i int) *agentSetup { return agents[runs.jobs[i].Agent] }
	var spare *sparer
	if options.Live {
		spare = runs.newSparer(options.Undelivered)
		pending = slices.DeleteFunc(pending, func(i int) bool { return spare.isUndelivered(runs.jobs[i]) })
	} else {
		// Costly runs start first, so that no core idles at the end. Live runs keep the plan's fair order.
		slices.SortStableFunc(pending, func(a, b int) int { return cmp.Compare(agentOf(b).cost(), agentOf(a).cost()) })
	}
	meter := &progressMeter{user: user, began: time.Now(), total: len(pending)}
	var parallel, timed []int
	for _, i := range pending {
		meter.due += agentOf(i).cost()
		if job := runs.jobs[i]; job.Scenario.Timed(job.Agent) {
			timed = append(timed, i)
		} else {
			parallel = append(parallel, i)
		}
	}
	makeAll := func(jobs []int, atOnce int) error {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(atOnce)
		for _, i := range jobs {
			group.Go(func() error {
				if spare.reason(runs.jobs[i]) != "" {
					meter.spared(agentOf(i).cost())
					return nil
				}
				defer func() { spare.enter(i, runs.runs[i]) }()
				return makeRun(ctx, runs, i, agentOf(i), options.Cache, meter)
			})
		}
		return group.Wait()
	}
	if err := makeAll(parallel, cmp.Or(options.Jobs, runtime.GOMAXPROCS(0))); err != nil {
		return err
	}
	return makeAll(timed, 1)
}

// makeRun makes the ledger's run i, stores its capture and enters it.
func makeRun(ctx context.Context, runs *ledger, i int, agent *agentSetup, cache *RunCache, meter *progressMeter) error {
	interrupted := func() bool { return ctx.Err() != nil }
	if interrupted() {
		return nil
	}
	if refusal := agent.ready.Budget.Allow(0); refusal != nil {
		runs.runs[i].Cause = "not run: " + refusal.Error()
		return nil //nolint:nilerr // the run keeps the cause, and the other runs are stored
	}
	c := attempt(ctx, runs.jobs[i], agent, 0)
	searchLength(ctx, runs.jobs[i], agent, c)
	if interrupted() && c.Failure != nil {
		return nil //nolint:nilerr // an interrupted run is not kept
	}
	if err := runs.folder.Captures.Write(c); err != nil {
		return err
	}
	runs.enter(i, c)
	cache.remember(runs.jobs[i], agent, c, &runs.runs[i])
	meter.finished(&runs.runs[i], agent.cost())
	return nil
}

// attempts is how often a live run is made while the provider keeps failing.
const attempts = 3

// attempt makes a run. If a provider's passing failure spoils it, it pauses and starts afresh.
// length is that of a probe of the scenario's search, and else 0.
func attempt(ctx context.Context, job study.Job, agent *agentSetup, length int) (c *capture.Capture) {
	if agent.err != nil {
		c = agent.newCapture(job, length)
		c.Failure = &result.Failure{Kind: result.BrokeOff, Message: agent.err.Error()}
		return c
	}
	retries := 0
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.Multiplier = 2*time.Second, 3
	// The last capture holds the last error.
	_, _ = backoff.Retry(ctx, func() (any, error) {
		c = agent.newCapture(job, length)
		c.Run.Retries = retries
		retries++
		err := run.Make(ctx, agent.ready, job.Scenario, c)
		if failure, ok := errors.AsType[*run.ProviderError](err); !ok || !failure.Transient {
			return nil, backoff.Permanent(err)
		}
		return nil, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(attempts), backoff.WithMaxElapsedTime(0))
	return c
}

// progressMeter reports each finished run, and estimates the time for the others.
type progressMeter struct {
	user  *notifier
	began time.Time

	mu sync.Mutex
	// done and total count runs, and spent and due their estimated cost.
	done, total int
	spent, due  float64
}

func (m *progressMeter) spared(cost float64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.total, m.due = m.total-1, m.due-cost
}

func (m *progressMeter) finished(made *result.Run, cost float64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.done++
	m.spent += cost
	m.user.progress(Progress{made, m.done, m.total, time.Duration(float64(time.Since(m.began)) * (m.due - m.spent) / m.spent)})
}
