// Package capture is the record of one run. Everything that dyetrace reports is
// a function of captures and a study's expectations.
package capture

import (
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/study/marker"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Format is the version of the captures that this release writes.
const Format = 2

// Capture is what was set up, and all that passed between the app, its servers and its model.
type Capture struct {
	Format int          `json:"format"`
	Run    result.Facts `json:"run"`
	// Inputs is a digest of what the study asked for. Setup is one of the recipe and the run's options.
	Inputs string `json:"inputs"`
	Setup  string `json:"setup"`
	Design
	// Dependencies has the hash of each package that the app's install depends on, by "name@version".
	Dependencies map[string]string `json:"dependencies,omitempty"`
	// Program is the one that drove an SDK.
	Program *result.Program `json:"program,omitempty"`
	// Way is the recipe's account of how the app leads to tools, if it has one.
	Way *toolaccess.Described `json:"way,omitempty"`
	// Places say where the app got the workspaces, and which of its remote flags the study has left as they are.
	Places workspace.Places `json:"places,omitzero"`
	// Remote lists the patterns of the requests whose replies the study declared.
	Remote []string `json:"remote,omitempty"`

	// Failure says why the run broke off, if it did.
	Failure *result.Failure `json:"failure,omitempty"`
	// Output is the end of what the app printed.
	Output    string      `json:"output,omitempty"`
	Steps     []StepEnd   `json:"steps"`
	GaveUp    []GiveUp    `json:"gaveUp,omitempty"`
	Exchanges []*Exchange `json:"exchanges"`
	MCP       []*Message  `json:"mcp"`
	Events    []Event     `json:"events,omitempty"`
	// Hops are the gateways on the way, those nearest to the app first. Exchanges and MCP are what passed behind the last of them.
	Hops []*Hop `json:"hops,omitempty"`
	// Screens are those of a run in the terminal. Together they hold every line that it showed.
	Screens []Screen `json:"screens,omitempty"`

	// Messages are those of a masked capture as they were observed before, since masks have other lengths.
	Messages map[string][]result.RequestMessage `json:"messages,omitempty"`

	// Probes prove the outcome of a marker's search. They are runs with the string at the largest length that arrived whole and
	// at the next one. A probe has that Length, and no probes of its own.
	Probes []*Capture `json:"probes,omitempty"`
	Length int        `json:"length,omitempty"`
}

// WithProbes lists the capture and its probes.
func (c *Capture) WithProbes() []*Capture { return append([]*Capture{c}, c.Probes...) }

// GiveUp is a wait that the scripted model ended, because the app had been idle for long enough.
type GiveUp struct {
	At     time.Duration `json:"at"`
	Server string        `json:"server"`
	// For is what did not happen, such as "the next page of tools".
	For string `json:"for"`
}

// Design is a scenario with its markers in place.
type Design struct {
	workspace.Origins
	Markers []marker.Placed `json:"markers"`
	Prompt  string          `json:"prompt"`
	Script  []script.Step   `json:"script"`
}

// StepEnd is how a step ended.
type StepEnd struct {
	Label   string         `json:"label"`
	Outcome script.Outcome `json:"outcome"`
	// Sought lists the tools that the step searched for, as "server/tool".
	Sought []string `json:"sought,omitempty"`
	// Landed is the tool that a call reached.
	Landed string `json:"landed,omitempty"`
	// Call is the id of the call whose result the step asked for.
	Call string `json:"call,omitempty"`
	// Waits are the ids of the calls that waited for more of that result.
	Waits []string `json:"waits,omitempty"`
	// Last is the id of the last call that the step made for another purpose: a search, or the start of a subagent.
	Last string `json:"last,omitempty"`
	// EndedTurn says that the app ended the turn at the call, which the user had interrupted or not approved.
	EndedTurn bool `json:"endedTurn,omitempty"`
}

// Calls lists the ids under which the step's result came.
func (e StepEnd) Calls() []string { return append([]string{e.Call}, e.Waits...) }

// Replies lists the ids under which the model got what came of the step.
func (e StepEnd) Replies() []string {
	if e.Call == "" {
		return []string{e.Last}
	}
	return e.Calls()
}

// Kind is what a request is for.
type Kind string

// The kinds of request.
const (
	// Loop is a request of an agent's loop: the only kind that is a model's context.
	Loop Kind = "loop"
	// Side is any other request to the model: a title, a summary, a router, a token count.
	Side Kind = "side"
	// Failed is a request of the loop that a live provider did not answer in full.
	Failed Kind = "failed"
	// Retry repeats the request of the loop before it, whose answer the app did not wait for.
	Retry Kind = "retry"
	// Other is a request to something else, such as telemetry. Its body is not kept.
	Other Kind = "other"
)

// Main is the conversation between the user and the app.
const Main = "main"

// Label places a request of the loop in the script.
type Label struct {
	// Conversation is Main, or the label of a subagent's step.
	Conversation string      `json:"conversation,omitempty"`
	Turn         int         `json:"turn,omitempty"`
	Step         string      `json:"step,omitempty"`
	After        script.Verb `json:"after,omitempty"`
}

// Exchange is one HTTP request of the app's, and the answer.
type Exchange struct {
	// At is the time since the run began, on the same clock as the MCP messages.
	At     time.Duration `json:"at"`
	Kind   Kind          `json:"kind"`
	Method string        `json:"method"`
	Host   string        `json:"host"`
	Path   string        `json:"path"`
	Label
	// Waited says that the scripted model answered only to pass a turn, while it waited for a server or a call.
	Waited bool `json:"waited,omitempty"`
	// Closing says that the scripted model answered with the call that ends a turn or, in a live run, in the model's place.
	Closing bool `json:"closing,omitempty"`
	// Origin numbers the app's requests to a gateway, from 1. What the gateway makes of a request has the same number.
	Origin int `json:"origin,omitempty"`
	// Declared is the pattern under which the study declared the reply to a request that is not for the model.
	Declared string `json:"declared,omitempty"`
	// Bytes is the size of the body after decompression.
	Bytes  int         `json:"bytes"`
	Body   jsondoc.Doc `json:"body,omitempty"`
	Status int         `json:"status"`
	Reply  string      `json:"reply,omitempty"`
}
