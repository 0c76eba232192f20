package observe

import (
	"cmp"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// receivedCall is a tool call at its server. One that needed input is several requests, from the first to the last.
type receivedCall struct {
	server      *declaration.Server
	first, last *mcpRequest
	// tool is the key of the tool that it names.
	tool string
}

func (c receivedCall) ref() string { return c.server.Name + "/" + c.tool }

func (c receivedCall) arguments() jsondoc.Doc { return c.first.Body.At("params.arguments") }

// until is when the call ended, or the end of time.
func (c receivedCall) until() time.Duration { return cmp.Or(c.last.end, math.MaxInt64) }

// receivedCalls lists the calls to all servers, in order.
func (o *observer) receivedCalls() (calls []receivedCall) {
	for _, server := range o.capture.Servers {
		log, continued := o.logs[server.Name], map[*mcpRequest]bool{}
		for _, request := range log.requests {
			if !request.FromApp || request.Method() != "tools/call" || continued[request] {
				continue
			}
			call := receivedCall{server, request, request, server.ToolKey(request.Body.Get("params.name").Str)}
			for next := log.continuation(request); next != nil; next = log.continuation(next) {
				call.last, continued[next] = next, true
			}
			calls = append(calls, call)
		}
	}
	slices.SortStableFunc(calls, func(a, b receivedCall) int { return cmp.Compare(a.first.At, b.first.At) })
	return calls
}

// takeCall takes a step's call out of those that the servers received.
// Calls that are made together may arrive in any order, so it goes by their arguments as doubles would hold them.
func (c *conversation) takeCall(step script.Step, calls *[]receivedCall) (_ receivedCall, arrived bool) {
	landed := c.observer.ends[step.Label].Landed
	// An app that crashes on a call's result leaves no record of where the call landed.
	if crash := crashOf(c.observer.capture); landed == "" && crash != nil {
		landed = step.Object
	}
	for _, alike := range []func(a, b jsondoc.Doc) bool{
		func(a, b jsondoc.Doc) bool { return a.Compact() == b.Compact() },
		func(a, b jsondoc.Doc) bool { return reflect.DeepEqual(a.Parse().Value(), b.Parse().Value()) },
		func(jsondoc.Doc, jsondoc.Doc) bool { return true },
	} {
		if at := slices.IndexFunc(*calls, func(call receivedCall) bool { return call.ref() == landed && alike(call.arguments(), step.Arguments) }); at >= 0 {
			received := (*calls)[at]
			*calls = slices.Concat((*calls)[:at], (*calls)[at+1:])
			return received, true
		}
	}
	return receivedCall{}, false
}

// describeCalls copies its strings, so that a result does not keep a capture in memory.
func describeCalls(received []receivedCall) []result.Call {
	calls := make([]result.Call, len(received))
	var busyUntil time.Duration
	for i, call := range received {
		calls[i] = result.Call{
			Server: call.server.Name, Tool: strings.Clone(call.tool),
			Arguments: object(call.arguments()), Meta: object(call.first.Body.At("params._meta")),
			Answered:  call.last.answer != "" && call.last.answer.Get("result.resultType").Str != "input_required",
			Cancelled: call.last.cancelled, Status: call.last.status, Closed: call.last.closed,
			// The calls are in order, so a later one overlaps only if the next does.
			Overlapped: call.first.At < busyUntil || i+1 < len(received) && received[i+1].first.At < call.until(),
		}
		if call.last.end != 0 {
			calls[i].Seconds = new(math.Round((call.last.end-call.first.At).Seconds()*100) / 100)
		}
		busyUntil = max(busyUntil, call.until())
	}
	return calls
}

// object is a copy of a JSON object, and {} for anything else.
func object(doc jsondoc.Doc) json.RawMessage {
	if !doc.Parse().IsObject() {
		doc = "{}"
	}
	return json.RawMessage(doc.Compact())
}

// retries counts a server's calls beyond those that the scripted model made. A live model's calls may be in code, so there it is nil.
func (o *observer) retries(server string, received []receivedCall) *int {
	if o.capture.Run.Mode == result.Live {
		return nil
	}
	surplus := map[string]int{}
	for _, call := range received {
		if call.server.Name == server {
			surplus[call.ref()]++
		}
	}
	for _, conversation := range o.conversations {
		for _, step := range script.Singly(conversation.steps) {
			if end := o.ends[step.Label]; step.Verb == script.Call && (end.Call != "" || end.EndedTurn) {
				surplus[cmp.Or(end.Landed, step.Object)]--
			}
		}
	}
	retries := 0
	for _, n := range surplus {
		retries += max(0, n)
	}
	return &retries
}
