package capture

import (
	"slices"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Message is one JSON-RPC message to or from a stub.
type Message struct {
	At      time.Duration `json:"at"`
	Server  string        `json:"server"`
	FromApp bool          `json:"fromApp"`
	Body    jsondoc.Doc   `json:"body,omitempty"`
	// Connection numbers a stdio server's processes, or names an HTTP session. Ids repeat between connections.
	Connection string `json:"connection,omitempty"`
	// Post numbers the HTTP requests that have no session, each with its response. Clients at work together use the same ids there.
	Post int64 `json:"post,omitempty"`
	// Headers are those of the HTTP request that brought the message, by their names in lower case.
	Headers map[string]string `json:"headers,omitempty"`
}

// Method is "" for a response.
func (m *Message) Method() string { return m.Body.Get("method").Str }

// EventKind is what happened at a stub.
type EventKind string

// The kinds of event.
const (
	// Started is a stdio server's process, with its Env, or else an HTTP server's handshake. Closed is the end of a process.
	Started EventKind = "started"
	Closed  EventKind = "closed"
	// Unanswered is the end of an HTTP request whose ID got no JSON-RPC answer. Detail is its status, or "dropped".
	Unanswered EventKind = "unanswered"
	// Abandoned is the app's closing such a request. Only in the modern protocol does that cancel it.
	Abandoned EventKind = "abandoned"
	// These have an action's path as their Detail. Undelivered follows an Acted whose message could not be sent,
	// because no stream to the app was open.
	Acted       EventKind = "acted"
	Undelivered EventKind = "undelivered"
	Skipped     EventKind = "skipped"
	// Printed is the app's running a hook. Server is then a workspace, and Detail the hook's path in it.
	Printed EventKind = "printed"
	// Unrecorded is a call that a recording could not answer. Detail is the tool and its arguments.
	Unrecorded EventKind = "unrecorded"
	// Exited is a gateway's ending by itself. Detail says how.
	Exited EventKind = "exited"
	// Auth has a step of authorisation as its Detail, and Login the outcome of the user's login.
	Auth  EventKind = "auth"
	Login EventKind = "login"
)

// FirstUnrecorded finds the call at which a live run ends.
func (c *Capture) FirstUnrecorded() (_ Event, found bool) {
	if at := slices.IndexFunc(c.Events, func(event Event) bool { return event.Kind == Unrecorded }); at >= 0 {
		return c.Events[at], true
	}
	return Event{}, false
}

// Event is something that happened at a stub, other than a message.
type Event struct {
	At         time.Duration     `json:"at"`
	Server     string            `json:"server"`
	Kind       EventKind         `json:"kind"`
	Detail     string            `json:"detail,omitempty"`
	Connection string            `json:"connection,omitempty"`
	Post       int64             `json:"post,omitempty"`
	ID         jsondoc.Doc       `json:"id,omitempty"`
	Env        map[string]string `json:"env,omitempty"`
}
