package result

import (
	"encoding/json"
	"slices"
)

// History is what one agent was found to do in release after release of its app.
type History struct {
	// Study is the study's name as a command takes it, and Title its title.
	Study    string `json:"study"`
	Title    string `json:"title"`
	Agent    string `json:"agent"`
	App      string `json:"app"`
	AppTitle string `json:"appTitle"`
	// OfGateway says that App is one of the agent's gateways.
	OfGateway bool  `json:"ofGateway,omitempty"`
	Setup     Setup `json:"setup,omitzero"`
	// Method is that of the release which made the history.
	Method int `json:"method,omitempty"`
	// Shard is "I/N" if these are the releases of one shard. Complete is false if the search was cut short.
	Shard    string `json:"shard,omitempty"`
	Complete bool   `json:"complete"`
	// Releases are all of the range, oldest first. Packages has those that were installed.
	Releases  []string           `json:"releases"`
	Packages  map[string]Package `json:"packages"`
	Scenarios []ScenarioHistory  `json:"scenarios"`
}

// Package is what was installed for a release, with the UTC days on which it was last run and, if that is known, published.
type Package struct {
	Name      string `json:"package"`
	Integrity string `json:"integrity"`
	Date      string `json:"date"`
	Released  string `json:"released,omitempty"`
	// AsOf and Library are those of Facts.
	AsOf    string `json:"asOf,omitempty"`
	Library string `json:"library,omitempty"`
}

// ScenarioHistory is one scenario's part of a History.
type ScenarioHistory struct {
	Scenario
	// Inputs is a digest of all that decides its findings, except the app's version.
	Inputs string `json:"inputs"`
	Runs   int    `json:"runs"`
	// Standings has one for each release.
	Standings []Standing      `json:"standings"`
	Stretches []Stretch       `json:"stretches"`
	Changes   []ReleaseChange `json:"changes"`
}

// Standing says how much is known of a release.
type Standing string

// The standings.
const (
	Measured Standing = "run"
	// Inferred lies between two releases that were run, and agree.
	Inferred Standing = "inferred"
	// Unusable could not be installed, or its runs were errors.
	Unusable Standing = "unusable"
	// Untold was not run, and nothing is inferred of it.
	Untold Standing = "unknown"
)

// IsKnown reports whether a release has findings, its own or inferred ones.
func (s Standing) IsKnown() bool { return s == Measured || s == Inferred }

// Stretch is releases in a row, of which all that were run have the same findings.
type Stretch struct {
	// From and To are the places of the first and the last in History.Releases. Both were run.
	From int `json:"from"`
	To   int `json:"to"`
	// Findings are by subject, as in a findings file.
	Findings map[string]json.RawMessage `json:"findings"`
}

// ChangeKind says how far a difference between two releases can be trusted.
type ChangeKind string

// The kinds.
const (
	// Confirmed held in every repeat of both releases. Unconfirmed has too few repeats.
	Confirmed   ChangeKind = "change"
	Unconfirmed ChangeKind = "unconfirmed"
	// Race is a finding on which the runs of one release differ among themselves.
	Race ChangeKind = "race"
)

// ReleaseChange is how a release differs from the last one before it that was run.
type ReleaseChange struct {
	Kind   ChangeKind `json:"kind"`
	Before string     `json:"before"`
	After  string     `json:"after"`
	// Between counts the releases between them, of which nothing is known.
	Between int `json:"between"`
	// Runs counts the valid runs of either.
	Runs        [2]int   `json:"runs"`
	Differences []Change `json:"differences"`
}

// Conclusive reports whether the search is complete, each scenario ran on some release, and each change is confirmed.
func (h *History) Conclusive() bool {
	return h.Complete && !slices.ContainsFunc(h.Scenarios, func(s ScenarioHistory) bool {
		return len(s.Stretches) == 0 || slices.ContainsFunc(s.Changes, func(c ReleaseChange) bool { return c.Kind == Unconfirmed })
	})
}

// Gateway is the one whose releases the history goes through, or "" if they are an app's.
func (h *History) Gateway() string {
	if h.OfGateway {
		return h.App
	}
	return ""
}
