// Package result holds what dyetrace reports: runs, observations and verdicts.
package result

import "slices"

// Format is the version of the results.json that this release writes.
const Format = 1

// Method numbers the way in which this release reads captures. It goes up when a release
// observes something new or corrects a reading. Files that name no method have the first.
const Method = 3

// Results are a study's runs and verdicts.
type Results struct {
	Format   int    `json:"format"`
	Method   int    `json:"method,omitempty"`
	Title    string `json:"title"`
	Question string `json:"question,omitempty"`
	// Shard is "I/N" if these are the runs of one shard.
	Shard        string        `json:"shard,omitempty"`
	Scenarios    []Scenario    `json:"scenarios"`
	Expectations []Expectation `json:"expectations"`
	// Agents are described only if the study has questions.
	Agents []Agent `json:"agentSetups,omitempty"`
	// Dependencies has, for each package that has any, the hash of each dependency by "name@version".
	Dependencies map[string]map[string]string `json:"dependencies,omitempty"`
	// Programs are those that drove SDKs, by Facts.Program.
	Programs map[string]Program `json:"programs,omitempty"`
	// Deliveries are from the rehearsals before live runs.
	Deliveries Deliveries `json:"deliveries,omitempty"`
	// Runs stays the last field, since results.json is written a run at a time.
	Runs []Run `json:"runs"`
}

// Program is the source of a program that uses an SDK.
type Program struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Scenario describes a scenario for a reader of its results.
type Scenario struct {
	Name string `json:"name"`
	// Title and Source, a web address, are "" unless the study gives them.
	Title   string   `json:"title,omitempty"`
	Source  string   `json:"source,omitempty"`
	Prompt  string   `json:"prompt"`
	Markers []Marker `json:"markers"`
	// Hint is the title, or else the place, of the marker that the scenario names as its hint.
	Hint string `json:"hint,omitempty"`
	// Steps are the script's labels, in the order of Observed.Steps.
	Steps     []string   `json:"steps"`
	Questions []Question `json:"questions,omitempty"`
}

// Marker is a marker and the strings that it is in.
type Marker struct {
	Name string `json:"name"`
	In   string `json:"in"`
	// Title is "" unless the study gives one.
	Title string `json:"title,omitempty"`
}

// Mode says who played the model.
type Mode string

// The modes.
const (
	Scripted Mode = "scripted"
	Live     Mode = "live"
)

// Terminal is the Interface of a run in the app's own terminal interface.
const Terminal = "terminal"

// Status says whether a run is valid.
type Status string

// The statuses.
const (
	OK    Status = "ok"
	Error Status = "error"
	// NotLive is a run that needs a live model and got none, or a live one that was spared. Its Mode is Live either way.
	NotLive Status = "skipped"
)

// Visibility is how much of the machine's file system an app could see.
type Visibility string

// The degrees of visibility.
const (
	// Sealed is the system's programs and libraries, the app's release and its scratch folder.
	Sealed Visibility = "sealed"
	// UsersFiles is all that the user can see, except for apps' machine-wide config. It is for runs that need trust.
	UsersFiles Visibility = "user-files"
	// Everything is all that the user can see, because the run had no namespaces.
	Everything Visibility = "everything"
)

// Facts identify a run and say how it was made.
type Facts struct {
	ID       string `json:"id"`
	Scenario string `json:"scenario"`
	Agent    string `json:"agent"`
	App      string `json:"app"`
	Version  string `json:"version"`
	// Released is the UTC day on which that version was published, or "" if its registry did not say.
	Released string `json:"released,omitempty"`
	// AsOf is the UTC day whose packages the release was installed with, if they were chosen by date.
	AsOf string `json:"asOf,omitempty"`
	// Library names the packages that speak MCP for an SDK, each with its version.
	Library string `json:"library,omitempty"`
	// Repeat counts from 1.
	Repeat int  `json:"repeat"`
	Mode   Mode `json:"mode"`
	// Upstream is the host that answered a live run in the provider's place.
	Upstream  string `json:"upstream,omitempty"`
	Package   string `json:"package"`
	Integrity string `json:"integrity"`
	// Runtime is the Node.js or Python that the recipe pins, with its exact version. Node.js has a package with a hash.
	Runtime          string `json:"runtime,omitempty"`
	RuntimePackage   string `json:"runtimePackage,omitempty"`
	RuntimeIntegrity string `json:"runtimeIntegrity,omitempty"`
	// Program is the hash of the program that drove an SDK, and "" for any other app.
	Program string `json:"program,omitempty"`
	// Options names those that the study turned on, with commas between.
	Options string `json:"options,omitempty"`
	// Through has the gateways on the way, such as "mcp-remote 0.18.3, litellm 1.108.22 to google".
	Through string `json:"through,omitempty"`
	// Interface is Terminal, or "" for a headless run.
	Interface string `json:"interface,omitempty"`
	// Isolation is "namespaces", "landlock" or "process-group".
	Isolation string `json:"isolation"`
	// Visible says which files the app could see. It can be "" in results of method 1.
	Visible Visibility `json:"visible,omitempty"`
	// MachineConfig names the machine-wide config that the app may have read, with commas between. Only namespaces can hide it.
	MachineConfig string `json:"machineConfig,omitempty"`
	// Remote names the requests, such as for remote flags, whose replies the study declared, with commas between.
	Remote string `json:"remote,omitempty"`
	// Date is the UTC day of the run.
	Date string `json:"date"`
	// Seconds is the run's wall time, and CPUSeconds that of the app and its children.
	Seconds    float64 `json:"seconds"`
	CPUSeconds float64 `json:"cpuSeconds"`
	// Retries counts earlier attempts that a provider's failure spoilt.
	Retries int `json:"retries,omitempty"`
}

// Run is one run of one app.
type Run struct {
	Facts
	// Gateways are those that Through names.
	Gateways []Gateway `json:"gateways,omitempty"`
	// Model is the model that the app asked for or, behind a gateway, that the gateway did.
	Model  string `json:"model"`
	Status Status `json:"status"`
	// Cause says why the status is not OK. Failure is the kind of that cause, for an error.
	Cause   string      `json:"cause,omitempty"`
	Failure FailureKind `json:"failure,omitempty"`
	Live    *LiveFacts  `json:"live,omitempty"`
	// Answers has, by name, each question that the run's agent is asked.
	Answers map[string]Answered `json:"answers,omitempty"`
	// Observed is nil unless the status is OK. Runs may share parts of it, so treat it as read-only.
	Observed *Observed `json:"observed"`
}

// Fail makes the run an error.
func (r *Run) Fail(failure *Failure) {
	r.Status, r.Failure, r.Cause, r.Observed = Error, failure.Kind, failure.Error(), nil
}

// Verdict is the judgement on an expectation for one agent.
type Verdict string

// The verdicts.
const (
	Pass         Verdict = "pass"
	Fail         Verdict = "fail"
	Inconclusive Verdict = "inconclusive"
	Skipped      Verdict = "skipped"
)

// Expectation is one expectation, judged for one agent.
type Expectation struct {
	Scenario string  `json:"scenario"`
	Name     string  `json:"name"`
	Agent    string  `json:"agent"`
	Verdict  Verdict `json:"verdict"`
	Rate
	// Errors counts the runs that are neither held nor missed.
	Errors int `json:"errors"`
	// Bound is the expectation's rate, as written.
	Bound string `json:"bound,omitempty"`
	// Beats names the rival of a comparison. Comparison is nil until both have a valid run.
	Beats      string      `json:"beats,omitempty"`
	Comparison *Comparison `json:"comparison,omitempty"`
	// Models splits the rate, if the live runs were not all answered by the same.
	Models []ModelRate `json:"models,omitempty"`
	// Misses is nil unless the runs are live and the scenario has a hint.
	Misses *Misses `json:"misses,omitempty"`
	// Reason explains a verdict that the mismatches do not. A pass has one only if something was not tried.
	Reason string `json:"reason,omitempty"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	// Run is the first run that missed or, failing that, the first that was made and had an error.
	Run string `json:"run,omitempty"`
	// Mismatches are where that run differs from the want.
	Mismatches []Mismatch `json:"mismatches,omitempty"`
}

// Rate is k of n, with its 95% Wilson interval.
type Rate struct {
	Held     int        `json:"held"`
	Valid    int        `json:"valid"`
	Interval [2]float64 `json:"interval"`
}

// Comparison is the other arm of a "beats" expectation.
type Comparison struct {
	Scenario string `json:"scenario"`
	Rate
	// P is the two-sided p-value of Fisher's exact test, or of the Sequential one.
	P          float64     `json:"p"`
	Sequential bool        `json:"sequential,omitempty"`
	Models     []ModelRate `json:"models,omitempty"`
}

// Mismatch is one observed value that a want rules out.
type Mismatch struct {
	Path string `json:"path"`
	Want string `json:"want"`
	Got  string `json:"got"`
	// Marker is the marker that the value is about, if any.
	Marker string `json:"marker,omitempty"`
}

// Count is the number of expectations with a verdict.
func (r *Results) Count(verdict Verdict) (n int) {
	for _, expectation := range r.Expectations {
		if expectation.Verdict == verdict {
			n++
		}
	}
	return n
}

// Overall is Fail if an expectation failed. Otherwise it is Inconclusive if one
// was, or if some agent had errors and no valid run in a scenario.
func (r *Results) Overall() Verdict {
	if r.Count(Fail) > 0 {
		return Fail
	}
	for _, cell := range r.Cells() {
		if len(cell.Valid()) == 0 && cell.Runs[0].Status == Error {
			return Inconclusive
		}
	}
	if r.Count(Inconclusive) > 0 {
		return Inconclusive
	}
	return Pass
}

// Cell is the repeats of one scenario on one agent.
type Cell struct {
	Scenario, Agent string
	Runs            []*Run
}

// Valid lists the cell's valid runs.
func (c Cell) Valid() []*Run {
	return slices.DeleteFunc(slices.Clone(c.Runs), func(run *Run) bool { return run.Status != OK || run.Observed == nil })
}

// Cells groups the runs, in their order.
func (r *Results) Cells() []Cell {
	var cells []Cell
	index := map[[2]string]int{}
	for i := range r.Runs {
		run := &r.Runs[i]
		key := [2]string{run.Scenario, run.Agent}
		if _, known := index[key]; !known {
			index[key], cells = len(cells), append(cells, Cell{Scenario: run.Scenario, Agent: run.Agent})
		}
		cells[index[key]].Runs = append(cells[index[key]].Runs, run)
	}
	return cells
}
