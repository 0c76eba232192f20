package trials

import (
	"fmt"
	"maps"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/dyetrace/dyetrace/engine/internal/store/upgrade"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Format is the version of the history files that this release writes.
const Format = 1

// Name is that of the file in a history's folder.
const Name = "history.json"

// file is a History on disk.
type file struct {
	Format    int                       `json:"format"`
	Method    int                       `json:"method"`
	Study     string                    `json:"study"`
	Title     string                    `json:"title"`
	Agent     string                    `json:"agent"`
	App       string                    `json:"app"`
	AppTitle  string                    `json:"appTitle"`
	OfGateway bool                      `json:"ofGateway,omitempty"`
	Setup     result.Setup              `json:"setup,omitzero"`
	Shard     string                    `json:"shard,omitempty"`
	Range     []string                  `json:"range,omitempty"`
	Releases  []string                  `json:"releases"`
	Packages  map[string]result.Package `json:"packages"`
	Scenarios []storedScenario          `json:"scenarios"`
}

type storedScenario struct {
	result.Scenario
	Inputs string `json:"inputs"`
	// Valid and Errors count the runs of each release.
	Valid  map[string]int `json:"valid"`
	Errors map[string]int `json:"errors,omitempty"`
	// Findings has, for each release that differs from the one run before it, the subjects that do. null is one that is gone.
	Findings map[string]map[string]jsondoc.Doc `json:"findings"`
}

// Text is the file, with one finding to a line.
func (h *History) Text() []byte {
	f := file{Format, h.Method, h.Study, h.Title, h.Agent, h.App, h.AppTitle, h.OfGateway, h.Setup, h.Shard, h.Range, h.Releases, h.Packages, nil}
	for _, s := range h.Scenarios {
		f.Scenarios = append(f.Scenarios, s.stored(h.Releases))
	}
	return jsondoc.Lines(f, func(path []string) bool {
		return path[0] == "packages" && len(path) == 1 || path[0] == "scenarios" && (len(path) < 3 || path[2] == "findings" && len(path) < 5 || path[2] == "questions" && len(path) < 4)
	})
}

func (s *Scenario) stored(releases []string) storedScenario {
	stored := storedScenario{s.Scenario, s.Inputs, map[string]int{}, map[string]int{}, map[string]map[string]jsondoc.Doc{}}
	var before map[string]jsondoc.Doc
	for _, release := range releases {
		trial := s.Trials[release]
		if trial != nil && trial.Errors > 0 {
			stored.Errors[release] = trial.Errors
		}
		if !trial.usable() {
			continue
		}
		differing := maps.Clone(trial.Findings)
		for subject, value := range before {
			differing[subject] = trial.Findings[subject]
			if differing[subject] == value {
				delete(differing, subject)
			}
		}
		if len(differing) > 0 {
			stored.Findings[release] = differing
		}
		stored.Valid[release], before = trial.Valid, trial.Findings
	}
	return stored
}

// Read reads a history file.
func Read(path string) (*History, error) {
	var f file
	if err := jsondoc.ReadFile(path, "history", Format, &f); err != nil {
		return nil, err
	}
	if f.Agent == "" || len(f.Releases) == 0 || len(f.Scenarios) == 0 {
		return nil, fmt.Errorf("%s is not a history: it has no agent, no releases or no scenarios", path)
	}
	if err := f.check(); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	h := &History{f.Study, f.Title, f.Agent, f.App, f.AppTitle, f.OfGateway, f.Setup, f.Method, f.Shard, f.Range, f.Releases, map[string]result.Package{}, nil}
	maps.Copy(h.Packages, f.Packages)
	for _, stored := range f.Scenarios {
		h.Scenarios = append(h.Scenarios, stored.scenario(f.Releases, f.Method))
	}
	return h, nil
}

func (f *file) check() error {
	if len(f.Releases) > limits.Releases {
		return fmt.Errorf("it passes the limit of %d releases", limits.Releases)
	}
	listed := map[string]bool{}
	var before *semver.Version
	for _, release := range f.Releases {
		version, err := semver.StrictNewVersion(release)
		if err != nil || before != nil && !before.LessThan(version) {
			return fmt.Errorf("the release %q is no version, or is out of order", release)
		}
		listed[release], before = true, version
	}
	for _, s := range f.Scenarios {
		for _, release := range slices.Concat(slices.Sorted(maps.Keys(s.Valid)), slices.Sorted(maps.Keys(s.Findings))) {
			if !listed[release] || s.Valid[release] < 1 {
				return fmt.Errorf("scenario %q has findings for %q, which is not a release that was run", s.Name, release)
			}
		}
	}
	return nil
}

func (stored storedScenario) scenario(releases []string, method int) *Scenario {
	s := &Scenario{Scenario: stored.Scenario, Inputs: stored.Inputs, Trials: map[string]*Trial{}}
	current := map[string]jsondoc.Doc{}
	for _, release := range releases {
		if differing := stored.Findings[release]; len(differing) > 0 {
			current = maps.Clone(current)
			for subject, value := range differing {
				current[subject] = upgrade.Finding(method, value.Compact())
			}
			maps.DeleteFunc(current, func(_ string, value jsondoc.Doc) bool { return value == "null" })
		}
		trial := &Trial{Valid: stored.Valid[release], Errors: stored.Errors[release]}
		if trial.usable() {
			trial.Findings = current
		}
		if trial.usable() || trial.Errors > 0 {
			s.Trials[release] = trial
		}
	}
	return s
}
