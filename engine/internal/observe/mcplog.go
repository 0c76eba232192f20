package observe

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// mcpLog is what passed between the app and one server, from the user's login on.
type mcpLog struct {
	messages []*capture.Message
	events   []capture.Event
	// requests are those of both sides, in order.
	requests []*mcpRequest
}

// mcpRequest is a JSON-RPC request, and what became of it.
type mcpRequest struct {
	*capture.Message
	// answer is the response, if one came.
	answer    jsondoc.Doc
	answerAt  time.Duration
	cancelled bool
	// end is when it was answered, cancelled or lost its connection, and 0 if it never was.
	end time.Duration
	// status is the HTTP status that took the place of an answer, or 0. closed says that the connection ended before one.
	status int
	closed bool
}

// timelyAnswer is the response, unless the request had been cancelled or had lost its connection by then.
func (r *mcpRequest) timelyAnswer() jsondoc.Doc {
	if r.answerAt > r.end {
		return ""
	}
	return r.answer
}

func (r *mcpRequest) endAt(at time.Duration) {
	if r.end == 0 || at < r.end {
		r.end = at
	}
}

// closeAt ends a request with its HTTP response.
func (r *mcpRequest) closeAt(event capture.Event) {
	if event.Kind == capture.Abandoned {
		r.cancelled = r.cancelled || r.Body.Get("params."+declaration.ModernMeta+"protocolVersion").Exists()
	} else if r.end > event.At {
		r.cancelled = false // the server had failed it before
	}
	if event.Kind == capture.Unanswered && (r.end == 0 || r.end > event.At) {
		if status, _ := strconv.Atoi(event.Detail); status != http.StatusOK { // "dropped" gives 0
			r.status = status
		}
		r.closed = r.status == 0
	}
	r.endAt(event.At)
}

// requestKey tells requests apart. Each side numbers its own, and starts afresh on each connection.
type requestKey struct {
	fromApp    bool
	connection string
	id         jsondoc.Doc
}

func readLog(messages []*capture.Message, events []capture.Event, server string) *mcpLog {
	l := &mcpLog{}
	var loggedIn time.Duration
	for _, event := range events {
		if event.Server == server && event.Kind == capture.Login {
			loggedIn = event.At
		}
	}
	for _, event := range events {
		if event.Server == server && (event.At >= loggedIn || event.Kind == capture.Auth || event.Kind == capture.Login) {
			l.add(event)
		}
	}
	byKey := map[requestKey][]*mcpRequest{}
	for _, m := range messages {
		if m.Server == server && m.At >= loggedIn {
			l.messages = append(l.messages, m)
			l.pair(m, byKey)
		}
	}
	for _, event := range l.events {
		l.endBy(event, byKey[requestKey{true, event.Connection, event.ID}])
	}
	return l
}

// add takes in an event. An action whose message found no way to the app counts as skipped.
func (l *mcpLog) add(event capture.Event) {
	if event.Kind != capture.Undelivered {
		l.events = append(l.events, event)
		return
	}
	for i, earlier := range slices.Backward(l.events) {
		if earlier.Kind == capture.Acted && earlier.Detail == event.Detail {
			l.events[i].Kind = capture.Skipped
			return
		}
	}
}

// pair takes in a request, or gives a response or a cancellation to the latest request with its id.
func (l *mcpLog) pair(m *capture.Message, byKey map[requestKey][]*mcpRequest) {
	latest := func(fromApp bool, id jsondoc.Doc) *mcpRequest {
		requests := byKey[requestKey{fromApp, m.Connection, id}]
		for _, request := range slices.Backward(requests) {
			if m.Post == request.Post {
				return request
			}
		}
		if len(requests) > 0 { // a cancellation, or an answer of the app's, comes in a POST of its own
			return requests[len(requests)-1]
		}
		return &mcpRequest{}
	}
	switch method, id := m.Method(), m.Body.At("id"); {
	case method == "notifications/cancelled":
		request := latest(m.FromApp, m.Body.At("params.requestId"))
		request.cancelled = request.answer == "" // some apps also cancel what is over
		request.endAt(m.At)
	case id == "":
	case method == "":
		request := latest(!m.FromApp, id)
		request.answer, request.answerAt = m.Body, m.At
		request.endAt(m.At)
	default:
		request, key := &mcpRequest{Message: m}, requestKey{m.FromApp, m.Connection, id}
		l.requests, byKey[key] = append(l.requests, request), append(byKey[key], request)
	}
}

// endBy ends the requests that an event is the end of. named are those that have the event's id.
func (l *mcpLog) endBy(event capture.Event, named []*mcpRequest) {
	switch event.Kind {
	case capture.Closed:
		for _, request := range l.requests {
			if request.Connection == event.Connection {
				request.closed = request.closed || request.end == 0
				request.endAt(event.At)
			}
		}
	case capture.Unanswered, capture.Abandoned:
		for _, request := range slices.Backward(named) {
			if request.At <= event.At && request.Post == event.Post {
				request.closeAt(event)
				return
			}
		}
	}
}

// details lists the details of the events of a kind.
func (l *mcpLog) details(kind capture.EventKind) []string {
	details := []string{}
	for _, event := range l.events {
		if event.Kind == kind {
			details = append(details, event.Detail)
		}
	}
	return details
}

// continuation is the request in which the app went on after an input_required result, or nil.
func (l *mcpLog) continuation(of *mcpRequest) *mcpRequest {
	state := of.answer.At("result.requestState")
	if state == "" {
		return nil
	}
	for _, request := range l.requests {
		if request.At > of.At && request.FromApp && request.Body.At("params.requestState") == state {
			return request
		}
	}
	return nil
}
