package engine

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/dyetrace/dyetrace/engine/internal/observe"
	"github.com/dyetrace/dyetrace/engine/internal/observe/check"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// ledger has a run for each job of a folder, and turns them into results. A run is an error until it is entered.
type ledger struct {
	of     *study.Study
	folder *resultsdir.Folder
	jobs   []study.Job
	runs   []result.Run
	// settled marks the runs that are not made again even if they are errors.
	settled []bool
	// shared holds each distinct bulky observation once, since runs mostly agree on them.
	shared sync.Map
	// dependencies has what each of a run's installs depended on, by the run's ID and the package.
	dependencies sync.Map
	// programs has the source of each program, by its hash.
	programs sync.Map
	// evidence gets that of each run, by its ID, unless it is nil.
	evidence *sync.Map
}

func newLedger(s *study.Study, f *resultsdir.Folder, jobs []study.Job) *ledger {
	l := &ledger{of: s, folder: f, jobs: jobs, runs: make([]result.Run, len(jobs)), settled: make([]bool, len(jobs))}
	for i, job := range jobs {
		version := cmp.Or(f.Request.Versions[job.Agent.Name], job.Agent.Version)
		l.runs[i] = result.Run{Facts: factsOf(job, version, f.Request.Live || job.Scenario.Live), Status: result.NotLive}
		l.runs[i].Through = through(job.Agent, f.Request.Versions)
		if job.Scenario.Live && !f.Request.Live {
			l.runs[i].Cause = result.NeedsLive
		} else {
			l.runs[i].Fail(&result.Failure{Kind: result.NotRun, Message: "not run"})
		}
	}
	return l
}

func factsOf(job study.Job, version string, live bool) result.Facts {
	facts := result.Facts{
		ID: job.ID(), Scenario: job.Scenario.Name, Agent: job.Agent.Name, App: job.Agent.App, Version: version, Repeat: job.Repeat, Mode: modeOf(live),
	}
	if job.Agent.Terminal {
		facts.Interface = result.Terminal
	}
	return facts
}

// each calls do for every run that is not skipped, in parallel.
func (l *ledger) each(do func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range l.jobs {
		if l.runs[i].Status != result.NotLive {
			group.Go(func() error { return do(i) })
		}
	}
	return group.Wait()
}

// pending lists the runs that are still errors.
func (l *ledger) pending() (indexes []int) {
	for i, run := range l.runs {
		if run.Status == result.Error && !l.settled[i] {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// pendingAgents lists the agents that have a pending run.
func (l *ledger) pendingAgents() (agents []*study.Agent) {
	for _, i := range l.pending() {
		if agent := l.jobs[i].Agent; !slices.Contains(agents, agent) {
			agents = append(agents, agent)
		}
	}
	return agents
}

// fits reports whether a capture was made for job i, as the study has it now.
func (l *ledger) fits(i int, c *capture.Capture) bool {
	job, planned := l.jobs[i], l.runs[i].Facts
	return c.Inputs == job.Scenario.Inputs(job.Agent) && c.Run.Version == planned.Version && c.Run.Through == planned.Through &&
		c.Run.Mode == planned.Mode && c.Run.ID == planned.ID
}

// eachCapture calls do for every run that has a capture in the folder, in parallel.
func (l *ledger) eachCapture(do func(i int, c *capture.Capture) error) error {
	return l.each(func(i int) error {
		c, err := l.folder.Captures.Read(l.jobs[i].ID())
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		return do(i, c)
	})
}

// enter observes a job's capture, unless it was made for something else.
func (l *ledger) enter(i int, c *capture.Capture) {
	job, planned := l.jobs[i], l.runs[i].Facts
	if !l.fits(i, c) {
		l.runs[i].Fail(&result.Failure{Kind: result.OtherInputs, Message: "its capture was made from other inputs; run it again with --resume"})
		return
	}
	if options := observe.Options(job.Scenario.MeasureFor(job.Agent.Name)); l.evidence == nil {
		l.runs[i] = observe.Run(c, options)
	} else {
		evidence := observe.Evidence(c, options)
		l.runs[i] = evidence.Run
		l.evidence.Store(planned.ID, evidence)
	}
	byPackage := map[string]map[string]string{c.Run.Package: c.Dependencies}
	for _, hop := range c.Hops {
		byPackage[hop.Package] = hop.Dependencies
	}
	if maps.DeleteFunc(byPackage, func(_ string, hashes map[string]string) bool { return len(hashes) == 0 }); len(byPackage) > 0 {
		l.dependencies.Store(planned.ID, share(l, byPackage))
	}
	if c.Program != nil {
		l.programs.Store(c.Run.Program, *c.Program)
	}
	if observed := l.runs[i].Observed; observed != nil {
		observed.Tools, observed.Texts, observed.Markers = share(l, observed.Tools), share(l, observed.Texts), share(l, observed.Markers)
		observed.ToolOrder, observed.Steps, observed.Replies = share(l, observed.ToolOrder), share(l, observed.Steps), share(l, observed.Replies)
		for name, server := range observed.Servers {
			server.Log, server.Counts = share(l, server.Log), share(l, server.Counts)
			observed.Servers[name] = server
		}
	}
}

func share[T any](l *ledger, value T) T {
	first, _ := l.shared.LoadOrStore(sha256.Sum256(fmt.Appendf(nil, "%T%s", value, jsondoc.Of(value))), value)
	return first.(T)
}

// results orders the runs by scenario, agent and repeat, judges them and answers the questions.
func (l *ledger) results() *result.Results {
	results := &result.Results{Format: result.Format, Method: result.Method, Title: l.of.Title, Question: l.of.Question, Scenarios: []result.Scenario{}, Runs: l.runs}
	results.Shard = l.folder.Request.Selection.ShardName()
	if results.Deliveries = l.folder.Request.Deliveries; l.folder.Request.Live {
		l.markSpared()
	}
	order := map[[2]string]int{}
	for _, scenario := range l.of.Scenarios {
		results.Scenarios = append(results.Scenarios, scenario.Describe())
		for _, agent := range scenario.Agents {
			order[[2]string{scenario.Name, agent.Name}] = len(order)
		}
	}
	slices.SortStableFunc(results.Runs, func(a, b result.Run) int {
		return cmp.Compare(order[[2]string{a.Scenario, a.Agent}], order[[2]string{b.Scenario, b.Agent}])
	})
	results.Dependencies = l.dependenciesByPackage()
	results.Programs = l.programsUsed()
	results.Agents = l.of.DescribeAgents()
	results.Expectations = append(check.Judge(l.of, results), check.Answer(l.of, results)...)
	return results
}

// dependenciesByPackage joins the dependencies of each package's runs. They differ only if the runs were made on several installs.
func (l *ledger) dependenciesByPackage() (all map[string]map[string]string) {
	for _, run := range l.runs {
		byPackage, has := l.dependencies.Load(run.ID)
		if !has {
			continue
		}
		if all == nil {
			all = map[string]map[string]string{}
		}
		for name, hashes := range byPackage.(map[string]map[string]string) {
			if all[name] == nil {
				all[name] = map[string]string{}
			}
			maps.Copy(all[name], hashes)
		}
	}
	return all
}

func (l *ledger) programsUsed() (used map[string]result.Program) {
	for _, run := range l.runs {
		if program, has := l.programs.Load(run.Program); has {
			if used == nil {
				used = map[string]result.Program{}
			}
			used[run.Program] = program.(result.Program)
		}
	}
	return used
}
