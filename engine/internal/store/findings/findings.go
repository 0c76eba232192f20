// Package findings is the small file that is committed beside a study: what its
// runs showed, without anything that varies from run to run or is an app's own text.
package findings

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/store/upgrade"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Format is the newest version of the findings files. Only a file that has Earlier needs it, and any other is of format 1.
const Format = 2

// Findings are the stable part of a study's results.
type Findings struct {
	Format int `json:"format"`
	// Method is the result.Method of the release that found them, and 0 for the first.
	Method int              `json:"method,omitempty"`
	Title  string           `json:"title"`
	Agents map[string]Agent `json:"agents"`
	// Earlier is for an update of only some scenarios that ran an agent on a new install. It has, by scenario
	// and agent, the old install from which the other scenarios' findings come.
	Earlier map[string]map[string]Install `json:"earlier,omitempty"`
	// Observed is by scenario, agent and subject. Verdicts is by scenario, agent and expectation.
	Observed Tree `json:"observed"`
	Verdicts Tree `json:"verdicts"`
	// Dependencies are those of result.Results.
	Dependencies map[string]map[string]string `json:"dependencies,omitempty"`
}

// Tree holds values by scenario, agent and name.
type Tree map[string]map[string]map[string]jsondoc.Doc

func (t Tree) set(scenario, agent string, values map[string]jsondoc.Doc) {
	if t[scenario] == nil {
		t[scenario] = map[string]map[string]jsondoc.Doc{}
	}
	if t[scenario][agent] == nil {
		t[scenario][agent] = map[string]jsondoc.Doc{}
	}
	maps.Copy(t[scenario][agent], values)
}

// Agent is the exact package that an agent ran.
type Agent struct {
	App       string `json:"app"`
	Version   string `json:"version"`
	Package   string `json:"package"`
	Integrity string `json:"integrity"`
	// Runtime is the package of a pinned Node.js. Python's exact version is left out, since it is the machine's.
	Runtime          string `json:"runtime,omitempty"`
	RuntimeIntegrity string `json:"runtimeIntegrity,omitempty"`
	Program          string `json:"program,omitempty"`
	Options          string `json:"options,omitempty"`
	Interface        string `json:"interface,omitempty"`
	// Gateways are those on its way, nearest first.
	Gateways []Agent `json:"gateways,omitempty"`
}

func gatewaysIn(run *result.Run) (gateways []Agent) {
	for _, g := range run.Gateways {
		gateways = append(gateways, Agent{App: g.Name, Version: g.Version, Package: g.Package, Integrity: g.Integrity, Runtime: g.RuntimePackage, RuntimeIntegrity: g.RuntimeIntegrity})
	}
	return gateways
}

// From takes the findings out of results.
func From(results *result.Results) *Findings {
	f := &Findings{Format: 1, Method: results.Method, Title: results.Title, Agents: map[string]Agent{}, Observed: Tree{}, Verdicts: Tree{}}
	f.Dependencies = maps.Clone(results.Dependencies)
	for _, cell := range results.Cells() {
		for _, run := range cell.Runs {
			if f.Agents[run.Agent].Integrity == "" && run.Status != result.NotLive {
				f.Agents[run.Agent] = Agent{run.App, run.Version, run.Package, run.Integrity, run.RuntimePackage, run.RuntimeIntegrity, run.Program, run.Options, run.Interface, gatewaysIn(run)}
			}
		}
		f.Observed.set(cell.Scenario, cell.Agent, summarise(cell))
	}
	for _, e := range results.Expectations {
		f.Verdicts.set(e.Scenario, e.Agent, map[string]jsondoc.Doc{e.Name: jsondoc.Of(e.Verdict)})
	}
	return f
}

// Read reads a findings file, or the findings of a results file.
func Read(path string) (*Findings, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Decode(path, data)
}

// Decode is Read for a file's bytes. Its path is for errors.
func Decode(path string, data []byte) (*Findings, error) {
	var file struct {
		Findings
		Runs         []result.Run
		Expectations []result.Expectation
	}
	if err := jsondoc.DecodeFile(path, data, "findings or results file", max(Format, result.Format), &file); err != nil {
		return nil, err
	}
	switch {
	case file.Runs != nil:
		results := &result.Results{Method: file.Method, Title: file.Title, Runs: file.Runs, Expectations: file.Expectations, Dependencies: file.Dependencies}
		upgrade.Results(results)
		return From(results), nil
	case file.Agents == nil || file.Observed == nil || file.Verdicts == nil:
		return nil, fmt.Errorf("%s is neither a findings file nor a results file", path)
	}
	return &file.Findings, nil
}

// Text is the file: JSON with one subject to a line, so that a change is a line of a diff.
func (f *Findings) Text() []byte {
	// The objects under these keys open over several lines, this many levels deep.
	depths := map[string]int{"agents": 2, "observed": 3, "verdicts": 3, "dependencies": 2, "earlier": 4}
	return jsondoc.Lines(f, func(path []string) bool { return len(path) <= depths[path[0]] })
}

// Within leaves out the scenarios and agents that other did not run.
func (f *Findings) Within(other *Findings) *Findings {
	part := &Findings{Format: f.Format, Method: f.Method, Title: f.Title, Agents: map[string]Agent{}, Observed: Tree{}, Verdicts: Tree{}}
	part.Dependencies, part.Earlier = f.Dependencies, f.Earlier
	for scenario, agents := range other.Observed {
		for agent := range agents {
			if known, ok := f.Agents[agent]; ok {
				part.Agents[agent] = known
			}
			part.copyCell(f, scenario, agent)
		}
	}
	return part
}

// Update replaces the scenarios and agents that newer ran, and keeps the others. Those keep the file at its method.
func (f *Findings) Update(newer *Findings) {
	f.Title = newer.Title
	f.keepInstalls(newer)
	maps.Copy(f.Agents, newer.Agents)
	dependencies := map[string]map[string]string{}
	for _, name := range f.packages() {
		for _, from := range []*Findings{f, newer} {
			if hashes := from.Dependencies[name]; hashes != nil {
				dependencies[name] = hashes
			}
		}
	}
	f.Dependencies = dependencies
	for scenario, agents := range newer.Observed {
		for agent := range agents {
			delete(f.Observed[scenario], agent)
			delete(f.Verdicts[scenario], agent)
			f.copyCell(newer, scenario, agent)
		}
	}
}

func (f *Findings) copyCell(from *Findings, scenario, agent string) {
	if observed := from.Observed[scenario][agent]; observed != nil {
		f.Observed.set(scenario, agent, observed)
	}
	if verdicts := from.Verdicts[scenario][agent]; verdicts != nil {
		f.Verdicts.set(scenario, agent, verdicts)
	}
}

// keys lists the keys of both maps, in order.
func keys[K cmp.Ordered, V any](a, b map[K]V) []K {
	all := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(all)
	return slices.Compact(all)
}
