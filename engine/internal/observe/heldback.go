package observe

import (
	"cmp"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
)

// A gateway can fetch what the app never asks for, and keep from the server what the app does ask for.
// So on a way with gateways, who asked for a text and who was offered it is read on each stretch.

// isBridged reports whether a text had to pass a gateway on its way to the app.
func (o *observer) isBridged(text declaration.Source) bool {
	return text.Origin.Kind == declaration.FromServer && len(o.ways[text.Origin.Name]) > 1
}

// wasDue reports whether the app would have been given a text that its server sent, if the gateways had passed all on.
func (o *observer) wasDue(text declaration.Source, sent time.Duration) bool {
	near := o.ways[text.Origin.Name][0]
	if text.Action() != "" || slices.ContainsFunc(near.carriersOf(text), func(c *carrier) bool { return !c.late }) {
		return true
	}
	return slices.ContainsFunc(o.asking(near, text), func(request *mcpRequest) bool {
		if request.cancelled {
			return request.answer == "" && request.end > sent
		}
		// An app that stops waiting need not say so.
		next := o.main.requestAfter(request.Message)
		return request.answer != "" || next == nil || next.exchange.At > sent
	})
}

// wasAskedFor reports whether the app made a request that should have brought a text.
func (o *observer) wasAskedFor(text declaration.Source) bool {
	if !o.isBridged(text) {
		return o.handover(o.serverOf(text)).wasAskedFor(text)
	}
	return text.Action() == "" && len(o.asking(o.ways[text.Origin.Name][0], text)) > 0
}

// asking lists the requests on a stretch that should have brought a text. A list counts once it has been followed to its end.
func (o *observer) asking(s *stretch, text declaration.Source) (found []*mcpRequest) {
	kind, _, _, isItem := text.Item()
	listed := o.listedFrom(text)
	for _, request := range s.requests {
		var asks bool
		switch use, isUse := useOf(s.server, request.Message); {
		case !request.FromApp:
		case text.Action() != "":
			asks = asksForAction(s.server, text, request)
		case isFiled(text):
			_, file, isFile := s.server.SkillAt(request.Body.Get("params.uri").Str)
			asks = s.isForSkills(request) && (isDescription(text) || isFile && file.String() == text.String())
		case text.Answer() != "":
			asks = isUse && placeOf(text) == place{s.server.Name, use.Kind, use.Key, use.AnswerName()}
		case isItem:
			asks = request.Method() == kind.ListMethod() && request.At >= listed && request.answer.Get("result.nextCursor").Str == ""
		default:
			asks = declaration.IsHandshake(request.Method())
		}
		if asks {
			found = append(found, request)
		}
	}
	return found
}

const never = time.Duration(1<<63 - 1)

// listedFrom is when a text's item joined its server's list, which is never if the call that adds it was not made.
func (o *observer) listedFrom(text declaration.Source) time.Duration {
	server := o.serverOf(text)
	adder := server.CallBefore(text)
	if adder == "" {
		return 0
	}
	for _, request := range o.logs[server.Name].requests {
		if use, isUse := useOf(server, request.Message); isUse && use.Kind == declaration.Tools && use.Key == adder {
			return request.At
		}
	}
	return never
}

// asksForAction reports whether a request has what the protocol demands before a server may send an action's progress or log.
func asksForAction(server *declaration.Server, text declaration.Source, request *mcpRequest) bool {
	for _, trigger := range server.Triggers() {
		at := slices.IndexFunc(trigger.Do, func(action declaration.Action) bool { return action.Path == text.Action() })
		if use, isUse := useOf(server, request.Message); at < 0 || request.Method() != trigger.Method && (!isUse || use.Key != trigger.Call) {
			continue
		}
		meta := request.Body.At("params")
		switch trigger.Do[at].Verb {
		case declaration.Progress:
			return meta.Get("_meta.progressToken").Exists()
		case declaration.Log:
			return !meta.Get(declaration.ModernMeta+"protocolVersion").Exists() || meta.Get(declaration.ModernMeta+"logLevel").Exists()
		}
		return true
	}
	return false
}

// offers reports whether a stretch tells its client that there is something like a text to ask for.
func (s *stretch) offers(text declaration.Source) bool {
	kind, _, _, isItem := text.Item()
	capability := kind.Capability()
	switch {
	case isFiled(text):
		capability = declaration.SkillsExtension
	case !isItem:
		return true
	case s.server.CallBefore(text) != "":
		return slices.ContainsFunc(s.messages, func(m *capture.Message) bool { return m.Method() == "notifications/tools/list_changed" })
	}
	return slices.ContainsFunc(s.carriersOf(s.server.Source("instructions")), func(c *carrier) bool { return c.value.Get("capabilities." + capability).Exists() })
}

// holderOf is the gateway that kept the request for a text from its server, or the server's offer of it from the app. It is "" if none did.
func (o *observer) holderOf(text declaration.Source) string {
	if !o.isBridged(text) {
		return ""
	}
	way := o.ways[text.Origin.Name]
	asks := func(s *stretch) bool { return len(o.asking(s, text)) > 0 }
	if asks(way[0]) {
		if reached := slices.IndexFunc(way, func(s *stretch) bool { return !asks(s) }); reached > 0 {
			return way[reached-1].gateway
		}
		// One that asks in a version which the server refuses, and hides that from its own client, has not asked at all.
		return firstToEnd(way, func(s *stretch) bool {
			return !slices.ContainsFunc(o.asking(s, text), func(r *mcpRequest) bool {
				return r.answer.Get("error.code").Int() != mcp.CodeUnsupportedProtocolVersion
			})
		})
	}
	// What no step asks for would not have come in any case.
	if server := o.serverOf(text); !server.SendsUnasked(text) && len(script.Asking(o.capture.Script, server, text)) == 0 && server.CallBefore(text) == "" {
		return ""
	}
	return cmp.Or(firstToEnd(way, func(s *stretch) bool { return s.offers(text) }), o.deafTo(text))
}

// firstToEnd follows something that holds at the server towards the app. It is the gateway after which that no longer holds, or "".
func firstToEnd(way []*stretch, holds func(*stretch) bool) string {
	for i := len(way) - 1; i > 0 && holds(way[i]); i-- {
		if !holds(way[i-1]) {
			return way[i-1].gateway
		}
	}
	return ""
}

// deafTo is the gateway that did not subscribe to the news of a tool which a call added, though its own client was listening. It is "" if there is none.
func (o *observer) deafTo(text declaration.Source) string {
	way, added := o.ways[text.Origin.Name], o.listedFrom(text)
	if text.Action() != "" || added == 0 || added == never || o.serverOf(text).Silent {
		return ""
	}
	return firstToEnd(way, func(s *stretch) bool { return !s.listens() })
}

// listens reports whether a stretch's client would be told of a change to the tools. In the modern protocol it has to subscribe.
func (s *stretch) listens() bool {
	return slices.ContainsFunc(s.messages, func(m *capture.Message) bool {
		return m.FromApp && (m.Method() == "initialize" || m.Method() == "subscriptions/listen" && m.Body.Get("params.notifications.toolsListChanged").Bool())
	})
}
