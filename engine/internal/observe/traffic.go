package observe

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// traffic describes how the app spoke to a server. It copies its strings, so that a result does not keep a capture in memory.
func (o *observer) traffic(server *declaration.Server, calls []receivedCall) result.ServerSeen {
	log := o.logs[server.Name]
	seen := result.ServerSeen{
		ClientCapabilities: object(""), Late: o.isLate(server), Log: []result.Message{}, Counts: map[string]int{},
		Answers: log.answers(), Retries: o.retries(server.Name, calls), Env: unreceived(server.Env, strings.Clone), Headers: unreceived(server.Headers, strings.ToLower),
		Acted: distinct(log.details(capture.Acted)), Skipped: distinct(log.details(capture.Skipped)), Auth: log.details(capture.Auth),
	}
	for _, method := range declaration.Methods {
		seen.Counts[method] = 0
	}
	for _, m := range log.messages {
		addMessage(&seen, m)
	}
	// A capture of method 1 has no events. In any other, each process leaves one, and each request its connection or its headers.
	if len(log.events) > 0 || slices.ContainsFunc(log.messages, func(m *capture.Message) bool { return m.Headers != nil }) {
		seen.Starts = new(len(log.details(capture.Started)))
	}
	for _, event := range log.events {
		switch event.Kind {
		case capture.Login:
			seen.Login = new(event.Detail)
		case capture.Started:
			seen.Env = unreceived(server.Env, strings.Clone)
			for name, value := range event.Env {
				seen.Env[name] = new(steady(value))
			}
		}
	}
	return seen
}

func addMessage(seen *result.ServerSeen, m *capture.Message) {
	method, params := strings.Clone(m.Method()), m.Body.At("params")
	version := cmp.Or(m.Body.Get("result.protocolVersion").Str, params.Get(declaration.ModernMeta+"protocolVersion").Str)
	seen.ProtocolVersion = cmp.Or(strings.Clone(version), seen.ProtocolVersion)
	for name, value := range m.Headers {
		seen.Headers[name] = new(steady(value))
	}
	if method == "" {
		return
	}
	if !m.FromApp {
		seen.Log = append(seen.Log, result.Message{From: "server", Method: method, Params: object(params)})
		return
	}
	seen.Log = append(seen.Log, result.Message{From: "app", Method: method, Params: object(params)})
	seen.Counts[method]++
	if seen.Counts[method] == 1 {
		seen.Methods = append(seen.Methods, method)
	}
	// An app may declare less when it only probes for the modern protocol, so the latest counts.
	if client, found := declaration.ClientIn(method, params); found {
		seen.Client, seen.ClientCapabilities = cmp.Or(seen.Client, strings.Clone(client.Name)), object(client.Capabilities)
	}
}

// ownOfRun matches what dyetrace chooses at random for each run: the scratch folder's name, and a port on loopback.
var ownOfRun = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(/dyetrace-)[a-z2-7]{10}\b|(127\.0\.0\.1:)\d{5}\b`) })

// steady puts a star in the place of those, so that a value is the same in every run.
func steady(text string) string { return ownOfRun().ReplaceAllString(text, "$1$2*") }

// unreceived has a null for each configured variable or header, under the name that it is observed by.
func unreceived(configured map[string]string, rename func(string) string) map[string]*string {
	values := map[string]*string{}
	for name := range configured {
		values[rename(name)] = nil
	}
	return values
}

// distinct keeps the first of each text.
func distinct(texts []string) []string {
	met := map[string]bool{}
	return slices.DeleteFunc(texts, func(text string) bool {
		repeated := met[text]
		met[text] = true
		return repeated
	})
}

// answers lists the server's requests with the app's answers. In the modern protocol they stand in a result and in the request after it.
func (l *mcpLog) answers() []result.Answer {
	answers := []result.Answer{}
	raw := func(doc jsondoc.Doc) json.RawMessage {
		return json.RawMessage(steady(string(cmp.Or(doc.Compact(), "null"))))
	}
	for _, request := range l.requests {
		if !request.FromApp {
			answers = append(answers, result.Answer{Method: strings.Clone(request.Method()), Result: raw(request.answer.At("result")), Error: raw(request.answer.At("error"))})
		}
		for key, asked := range request.answer.Get("result.inputRequests").ForEach {
			var given jsondoc.Doc
			if next := l.continuation(request); next != nil {
				given = next.Body.At("params.inputResponses." + gjson.Escape(key.Str))
			}
			answers = append(answers, result.Answer{Method: strings.Clone(asked.Get("method").Str), Result: raw(given), Error: raw("")})
		}
	}
	return answers
}

// isLate reports whether the first request went out before the app had all of a server's first tool list, or else its handshake.
func (o *observer) isLate(server *declaration.Server) bool {
	// paging says that the app's latest request was for a further page of its first tool list.
	var ready, paging bool
	listings := 0
	for _, m := range o.ways[server.Name][0].messages {
		answer := m.Body.Get("result")
		early, listed := len(o.main.requests) == 0 || m.At < o.main.requests[0].exchange.At, answer.Get("tools").Exists()
		switch {
		case m.FromApp && m.Method() == declaration.Tools.ListMethod():
			further := m.Body.Get("params.cursor").Str != ""
			if !further {
				listings++
			}
			paging = further && listings == 1
		case m.FromApp:
		case listed && paging:
			ready = early
		case early && !ready:
			ready = listed || !server.OffersTools() && answer.Get("capabilities").Exists()
		}
	}
	return !ready
}
