package engine

import (
	"slices"
	"sync"

	"github.com/dyetrace/dyetrace/engine/internal/observe/check"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/result"
)

// sparer says which live runs need not be paid for. It works on copies of a ledger's runs, so that those can be entered meanwhile.
type sparer struct {
	deliveries result.Deliveries
	// paysUndelivered has a scenario run even if its hint never arrives.
	paysUndelivered bool

	mu      sync.Mutex
	stopper check.Stopper
	runs    []result.Run
}

func (l *ledger) newSparer(paysUndelivered bool) *sparer {
	s := &sparer{deliveries: l.folder.Request.Deliveries, paysUndelivered: paysUndelivered, runs: slices.Clone(l.runs)}
	cells := map[study.Job][]*result.Run{}
	for i, job := range l.jobs {
		job.Repeat = 0
		cells[job] = append(cells[job], &s.runs[i])
	}
	s.stopper = check.Stopper{Study: l.of, Runs: cells, IsDropped: s.isUndelivered}
	return s
}

func (s *sparer) isUndelivered(job study.Job) bool {
	return !s.paysUndelivered && job.Scenario.Hint != "" && s.deliveries[job.Scenario.Name][job.Agent.Name].CannotCome()
}

// reason says why a job need not be run, or is "". A nil sparer spares none.
func (s *sparer) reason(job study.Job) string {
	if s == nil {
		return ""
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.isUndelivered(job) && s.deliveries[job.Scenario.Name][job.Agent.Name] == result.Untriable:
		return result.HintUntriable
	case s.isUndelivered(job):
		return result.HintUndelivered
	case s.stopper.Decided(job.Scenario, job.Agent):
		return "not needed: no comparison was still open"
	}
	return ""
}

// enter takes in the ledger's run i.
func (s *sparer) enter(i int, run result.Run) {
	if s != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.runs[i] = run
	}
}

// markSpared gives each live run that was not made, and is not needed, the reason for that.
func (l *ledger) markSpared() {
	s := l.newSparer(false)
	reasons := map[study.Job]string{}
	for i, job := range l.jobs {
		if l.runs[i].Failure != result.NotRun {
			continue
		}
		job.Repeat = 0
		if _, known := reasons[job]; !known {
			reasons[job] = s.reason(job)
		}
		if reasons[job] != "" {
			l.runs[i] = result.Run{Facts: l.runs[i].Facts, Status: result.NotLive, Cause: reasons[job]}
		}
	}
}
