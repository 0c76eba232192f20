package observe_test

import (
	"strings"
	"testing"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/observe"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// logged adds a line a second to a capture's MCP log: "<" or ">" and a message, or an event's kind and a request's id.
// A digit before either names the connection.
func logged(c *capture.Capture, lines ...string) {
	for i, line := range lines {
		at, connection := time.Duration(i+1)*time.Second, ""
		if line[0] >= '0' && line[0] <= '9' {
			connection, line = line[:1], line[1:]
		}
		if kind, id, _ := strings.Cut(line, " "); kind != "<" && kind != ">" {
			c.Events = append(c.Events, capture.Event{At: at, Server: "s", Kind: capture.EventKind(kind), Connection: connection, ID: jsondoc.Doc(id)})
			continue
		}
		c.MCP = append(c.MCP, &capture.Message{At: at, Server: "s", FromApp: line[0] == '<', Connection: connection, Body: jsondoc.Doc(line[2:])})
	}
}

func mustObserve(t *testing.T, c *capture.Capture) *result.Observed {
	t.Helper()
	run := observe.Run(c, observe.Options{})
	if run.Observed == nil {
		t.Fatal(run.Cause)
	}
	return run.Observed
}

func TestHowCallsEnd(t *testing.T) {
	const (
		call1, call2     = `< {"id":1,"method":"tools/call","params":{"name":"a"}}`, `< {"id":2,"method":"tools/call","params":{"name":"a"}}`
		answer1, answer2 = `> {"id":1,"result":{}}`, `> {"id":2,"result":{}}`
		cancel1          = `< {"method":"notifications/cancelled","params":{"requestId":1}}`
		modernCall       = `< {"id":1,"method":"tools/call","params":{"name":"a","_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}}}`
		needsInput       = `> {"id":1,"result":{"resultType":"input_required","requestState":"x"}}`
	)
	for name, test := range map[string]struct {
		log  []string
		want string
	}{
		"one after the other":          {[]string{call1, answer1, call2, answer2}, "answered; answered"},
		"at once":                      {[]string{call1, call2, answer2, answer1}, "answered, overlapped; answered, overlapped"},
		"cancelled":                    {[]string{call1, cancel1, call2, answer2}, "cancelled; answered"},
		"cancelled after its answer":   {[]string{call1, answer1, cancel1}, "answered"},
		"cancelled after it failed":    {[]string{call1, "unanswered 1", cancel1}, "unanswered"},
		"closed, and then cancelled":   {[]string{call1, "abandoned 1", cancel1}, "cancelled"},
		"closed in the legacy era":     {[]string{call1, "abandoned 1"}, "unanswered"},
		"closed in the modern era":     {[]string{modernCall, "abandoned 1"}, "cancelled"},
		"an id that a restart repeats": {[]string{"1" + call1, "1closed", "2" + call1, "2" + answer1}, "unanswered; answered"},
		"the server's id is the same":  {[]string{call1, `> {"id":1,"method":"ping"}`, `< {"id":1,"result":{}}`}, "unanswered"},
		"input that never came":        {[]string{modernCall, needsInput}, "unanswered"},
		"input that came":              {[]string{modernCall, needsInput, `< {"id":2,"method":"tools/call","params":{"name":"a","requestState":"x"}}`, answer2}, "answered"},
	} {
		c := staged(t, "Hello.", nil, onlyToolA)
		logged(c, test.log...)
		var ends []string
		for _, call := range mustObserve(t, c).Calls {
			ends = append(ends, call.End())
		}
		if got := strings.Join(ends, "; "); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestRequestsWithoutASessionMayShareAnID(t *testing.T) {
	c := staged(t, "Hello.", nil, onlyToolA)
	logged(c, `< {"id":1,"method":"tools/call","params":{"name":"a"}}`, `< {"id":1,"method":"resources/list"}`, `> {"id":1,"result":{}}`)
	for i, post := range []int64{1, 2, 1} {
		c.MCP[len(c.MCP)-3+i].Post = post
	}
	if end := mustObserve(t, c).Calls[0].End(); end != "answered" {
		t.Errorf("the call is %s", end)
	}
}

func TestAnOldCaptureDoesNotSayHowOftenAServerStarted(t *testing.T) {
	if starts := mustObserve(t, staged(t, "Hello.", nil, onlyToolA)).Servers["s"].Starts; starts != nil {
		t.Errorf("got %d", *starts)
	}
}

// followed adds a second request to a staged capture, made by an edit of the first.
func followed(c *capture.Capture, edit func(first jsondoc.Doc) jsondoc.Doc) {
	second := *c.Exchanges[0]
	second.At, second.Body = time.Hour, edit(second.Body)
	c.Exchanges = append(c.Exchanges, &second)
}

func TestWhatBreaksARequestsPrefix(t *testing.T) {
	const first = `[{"text":"x-anthropic-billing-header: 1"},{"text":"It is 10:15."}]`
	for name, test := range map[string]struct{ path, value, want string }{
		"a further message":   {"messages.1", `{"role":"user","content":"More."}`, ""},
		"a cache mark":        {"tools.0.cache_control", `{"type":"ephemeral"}`, ""},
		"a text as a block":   {"messages.0.content", `[{"type":"text","text":"<query>Hello.</query>"}]`, ""},
		"the billing block":   {"system.0.text", `"x-anthropic-billing-header: 2"`, ""},
		"a deferred tool":     {"tools.1", `{"name":"other","defer_loading":true}`, ""},
		"a further tool":      {"tools.1", `{"name":"other"}`, "system[1]"},
		"a tool's schema":     {"tools.0.input_schema", `{"maxItems":2}`, "tools[0]"},
		"a text of that size": {"system.1.text", `"It is 10:16."`, "system[1]"},
		"the model":           {"model", `"another"`, "model"},
	} {
		c := staged(t, "Hello.", nil, onlyToolA)
		c.Exchanges[0].Body = c.Exchanges[0].Body.With("system", first)
		followed(c, func(body jsondoc.Doc) jsondoc.Doc { return body.With(test.path, jsondoc.Doc(test.value)) })
		for _, form := range []string{"raw", "masked"} {
			if got := mustObserve(t, c).Requests[1]; got.Changed != test.want || got.KeepsPrefix != (test.want == "") {
				t.Errorf("%s, %s: got %+v, want a change at %q", name, form, got, test.want)
			}
			observe.Mask(c, observe.Options{})
		}
	}
}

func TestRoundedNumbers(t *testing.T) {
	for name, test := range map[string]struct{ structured, shown, want string }{
		"exact":                       {`{"n":1234567890123456789}`, `{"n":1234567890123456789}`, `"1234567890123456789" false`},
		"rounded":                     {`{"n":1234567890123456789}`, `{"n":1234567890123456800}`, `"1234567890123456800" true`},
		"rounded, with an exponent":   {`{"n":1234567890123456789}`, `n=1.2345678901234568e+18`, `"1.2345678901234568e+18" true`},
		"rounded beside a true copy":  {`{"n":1234567890123456789}`, `1234567890123456789 1234567890123456800`, `"1234567890123456800" true`},
		"spelt in another way":        {`{"n":0.12345678901234567}`, `1.2345678901234567E-1`, `"1.2345678901234567E-1" false`},
		"beside a neighbour":          {`{"n":9007199254740993,"m":9007199254740992}`, `9007199254740993 9007199254740992`, `"9007199254740993" false`},
		"only its neighbour is shown": {`{"n":9007199254740993,"m":9007199254740992}`, `9007199254740992`, `null false`},
		"not shown":                   {`{"n":1234567890123456789}`, `Done.`, `null false`},
	} {
		c := staged(t, "Hello.", nil, onlyToolA)
		c.Servers[0].Declare(declaration.Tools, "a", jsondoc.Doc(`{"result":{"structuredContent":`+test.structured+`}}`))
		c.Script = []script.Step{{Verb: script.Call, Label: "call", Object: "s/a"}}
		c.Steps = []capture.StepEnd{{Label: "call", Outcome: script.Done, Call: "c1", Landed: "s/a"}}
		logged(c, `< {"id":1,"method":"tools/call","params":{"name":"a"}}`)
		followed(c, func(body jsondoc.Doc) jsondoc.Doc {
			return body.With("messages.1", `{"role":"user","content":[{"type":"tool_result","tool_use_id":"c1","content":`+jsondoc.Of(test.shown)+`}]}`)
		})
		c.Exchanges[1].Step, c.Exchanges[1].After = "call", script.Call
		observed := mustObserve(t, c)
		number := observed.Numbers["s/tools/a/result/structuredContent/n"]
		if got := string(jsondoc.Of(number.Got) + " " + jsondoc.Of(number.Rounded)); got != test.want || *observed.Replies["call"] != test.shown {
			t.Errorf("%s: got %s in %q, want %s", name, got, *observed.Replies["call"], test.want)
		}
	}
}
