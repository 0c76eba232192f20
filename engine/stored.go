package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dyetrace/dyetrace/engine/internal/observe"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/support/suggest"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Stored is a results folder or a published site. Reading one needs no app and no network.
type Stored struct {
	folder *resultsdir.Folder
	// own is the folder's copy of its study, once it is loaded.
	own *study.Study
	// evidence has what CheckForPage has gathered, by run.
	evidence sync.Map
}

// Open opens a results folder or a published site.
func Open(dir string) (*Stored, error) {
	f, err := resultsdir.Open(dir)
	return &Stored{folder: f}, err
}

// Dir is the folder's path, as it was given.
func (s *Stored) Dir() string { return s.folder.Dir }

// Folder gives dyetrace's own packages the folder's layout.
func (s *Stored) Folder() *resultsdir.Folder { return s.folder }

// Study gives dyetrace's own packages the folder's copy of its study.
func (s *Stored) Study() (_ *study.Study, err error) {
	if s.own == nil {
		s.own, err = s.folder.Study()
		if err != nil {
			return nil, fmt.Errorf("the copy of the study in %s is damaged: %w", s.Dir(), err)
		}
	}
	return s.own, nil
}

// Results reads the stored results.
func (s *Stored) Results() (*result.Results, error) {
	results, err := resultsdir.ReadResults(s.folder.Path(resultsdir.ResultsName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no %s, so its run did not finish; `dyetrace check` writes one from the captures", s.Dir(), resultsdir.ResultsName)
	}
	return results, err
}

// Audit reads the folder's audit. It is nil if the folder holds an ordinary study.
func (s *Stored) Audit() (*result.Audit, error) {
	var stored result.Audit
	err := jsondoc.ReadFile(s.folder.Path(resultsdir.AuditName), "audit", result.AuditFormat, &stored)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return &stored, err
}

// Check judges the captures again, by another study's expectations if against is not nil. It writes nothing.
func (s *Stored) Check(against *Study) (*result.Results, error) { return s.check(against, nil) }

// CheckForPage is Check by the folder's own study. It also keeps the runs' evidence, so that Page need not observe them again.
func (s *Stored) CheckForPage() (*result.Results, error) { return s.check(nil, &s.evidence) }

func (s *Stored) check(against *Study, evidence *sync.Map) (*result.Results, error) {
	judged := *s.folder
	var by *study.Study
	if against == nil {
		own, err := s.Study()
		if err != nil {
			return nil, err
		}
		by = own
	} else {
		// Only "latest" means whatever was run.
		by, judged.Request.Versions = against.study, maps.Clone(judged.Request.Versions)
		for _, agent := range by.Agents {
			if agent.Version != study.Latest {
				delete(judged.Request.Versions, agent.Name)
			}
			for _, hop := range agent.Through {
				if hop.Version != study.Latest {
					delete(judged.Request.Versions, agent.VersionKey(hop))
				}
			}
		}
	}
	jobs, err := by.Plan(judged.Request.Selection)
	if err != nil {
		return nil, err
	}
	l := newLedger(by, &judged, jobs)
	if len(jobs) <= mostEvidence {
		l.evidence = evidence
	}
	err = l.eachCapture(func(i int, c *capture.Capture) error {
		l.enter(i, c)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return l.results(), nil
}

// EachCapture calls do, in parallel, with each capture that Check would rest on.
func (s *Stored) EachCapture(do func(*capture.Capture) error) error {
	own, err := s.Study()
	if err != nil {
		return err
	}
	jobs, err := own.Plan(s.folder.Request.Selection)
	if err != nil {
		return err
	}
	l := newLedger(own, s.folder, jobs)
	return l.eachCapture(func(i int, c *capture.Capture) error {
		if !l.fits(i, c) {
			return nil
		}
		return do(c)
	})
}

// Restore writes results.json if a killed run left none.
func (s *Stored) Restore(results *result.Results) error {
	if _, err := os.Stat(s.folder.Path(resultsdir.ResultsName)); err == nil {
		return nil
	}
	defer s.folder.Close()
	if s.folder.Lock() != nil {
		return nil // a run is at work there, and will write its own
	}
	return s.folder.WriteResults(results)
}

// IDs lists the runs that have a capture.
func (s *Stored) IDs() ([]string, error) { return s.folder.Captures.IDs() }

// Find gives the runs that some names stand for. They are a scenario, an agent and a repeat as the
// study spells them, of which the later ones may be left out. They may also be joined with dots, as in a run's id.
func (s *Stored) Find(names ...string) ([]string, error) {
	ids, err := s.IDs()
	slices.Sort(ids)
	wanted := strings.Join(names, ".")
	if err != nil || slices.Contains(ids, wanted) {
		return []string{wanted}, err
	}
	own, err := s.Study()
	if err != nil {
		return nil, err
	}
	jobs, err := own.Plan(s.folder.Request.Selection)
	if err != nil {
		return nil, err
	}
	var found, spellings []string
	for _, job := range jobs {
		if _, captured := slices.BinarySearch(ids, job.ID()); !captured {
			continue
		}
		parts := []string{job.Scenario.Name, job.Agent.Name, strconv.Itoa(job.Repeat)}
		if spellings = append(spellings, strings.Join(parts, ".")); slices.Contains([]string{parts[0], parts[0] + "." + parts[1], strings.Join(parts, ".")}, wanted) {
			found = append(found, job.ID())
		}
	}
	if found == nil {
		return nil, fmt.Errorf("%s has no capture of run %q%s", s.Dir(), wanted, suggest.Hint(wanted, spellings))
	}
	return found, nil
}

func (s *Stored) capture(id string) (*capture.Capture, error) {
	c, err := s.folder.Captures.Read(id)
	if errors.Is(err, fs.ErrNotExist) {
		ids, _ := s.IDs() // only for the hint
		return nil, fmt.Errorf("%s has no capture of run %q%s", s.Dir(), id, suggest.Hint(id, ids))
	}
	return c, err
}

// Evidence shows what stands behind a run's observation.
func (s *Stored) Evidence(id string) (*result.Evidence, error) {
	if kept, found := s.evidence.LoadAndDelete(id); found {
		return kept.(*result.Evidence), nil
	}
	own, err := s.Study()
	if err != nil {
		return nil, err
	}
	c, err := s.capture(id)
	if err != nil {
		return nil, err
	}
	var options observe.Options
	if at := slices.IndexFunc(own.Scenarios, func(scenario *study.Scenario) bool { return scenario.Name == c.Run.Scenario }); at >= 0 {
		options = observe.Options(own.Scenarios[at].MeasureFor(c.Run.Agent))
		options.Tokens = false // no evidence shows them
	}
	return observe.Evidence(c, options), nil
}

// Sides pairs what went into a run's app with what came out of it, step by step.
func (s *Stored) Sides(id string) ([]result.StepSides, error) {
	c, err := s.capture(id)
	if err != nil {
		return nil, err
	}
	return observe.Sides(c), nil
}

// Body returns the body of a run's nth HTTP request, counting from 1, and the reply to it.
func (s *Stored) Body(id string, n int) (request, reply string, err error) {
	c, err := s.capture(id)
	if err != nil {
		return "", "", err
	}
	exchanges := c.AllExchanges()
	if n < 1 || n > len(exchanges) || exchanges[n-1].Body == "" {
		return "", "", fmt.Errorf("run %s has no stored body for exchange %d", id, n)
	}
	return string(exchanges[n-1].Body), exchanges[n-1].Reply, nil
}

// Request returns the body of a run's nth main-loop request, counting from 1. It observes nothing, so it is quick.
func (s *Stored) Request(id string, n int) (string, error) {
	c, err := s.capture(id)
	if err != nil {
		return "", err
	}
	requests := observe.MainLoop(c)
	if n < 1 || n > len(requests) {
		return "", fmt.Errorf("run %s has no main-loop request %d", id, n)
	}
	return string(requests[n-1].Body), nil
}

// MCP returns a run's MCP messages, each as its server, an arrow and its JSON. On the app's side of a gateway, that one's name follows the server's.
func (s *Stored) MCP(id string) ([]string, error) {
	c, err := s.capture(id)
	if err != nil {
		return nil, err
	}
	via := map[*capture.Message]string{}
	for _, hop := range c.Hops {
		for _, m := range hop.MCP {
			via[m] = " via " + hop.Name
		}
	}
	var lines []string
	for _, m := range slices.SortedStableFunc(slices.Values(c.AllMCP()), func(a, b *capture.Message) int { return cmp.Compare(a.At, b.At) }) {
		arrow := "->"
		if m.FromApp {
			arrow = "<-"
		}
		lines = append(lines, fmt.Sprintf("%7.3f %s%s %s %s", m.At.Seconds(), m.Server, via[m], arrow, m.Body.Compact()))
	}
	return lines, nil
}
