package stub

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/excerpt"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// rawResult carries JSON through the SDK, whose own types reorder and drop fields.
type rawResult struct {
	mcp.ResultBase
	doc jsondoc.Doc
}

func (r *rawResult) MarshalJSON() ([]byte, error) { return []byte(r.doc), nil }

// intercept answers from the declaration, and leaves sessions and everything else to the SDK.
func (s *Stub) intercept(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, fromSDK mcp.Request) (mcp.Result, error) {
		r := s.newRequest(method, fromSDK)
		doc := s.prepare(ctx, r)
		defer r.close()

		var err error
		switch kind := slices.IndexFunc(declaration.Kinds, func(k declaration.Kind) bool { return k.ListMethod() == method }); {
		case doc != "":
			return &rawResult{doc: doc}, nil
		case kind >= 0:
			doc, err = s.list(r.connection, declaration.Kinds[kind], r.params.Get("cursor"))
		case s.isForSkill(r):
			doc, err = s.answerSkill(r)
		case r.found:
			doc = s.answer(r)
		case declaration.UsesItem(method):
			err = fmt.Errorf("this server has no %s%s", r.params.Get("name").Str, r.params.Get("uri").Str)
		case isTaskMethod(method):
			doc, err = s.answerTask(ctx, r)
		case method == "server/discover" && s.Declared.Transport != "sse":
			// The SDK would close the session to initialize, which an app sends when discovery is slow.
			doc = s.greet(jsondoc.Of(map[string][]string{"supportedVersions": s.versions()}))
		case declaration.IsHandshake(method):
			negotiated, err := next(ctx, method, fromSDK)
			if err != nil {
				return nil, err
			}
			doc = s.greet(jsondoc.Of(negotiated))
		default:
			return next(ctx, method, fromSDK)
		}
		if err != nil {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
		}
		return &rawResult{doc: s.inEraOf(r, doc)}, nil
	}
}

func (s *Stub) newRequest(method string, fromSDK mcp.Request) *request {
	session := fromSDK.GetSession().(*mcp.ServerSession)
	r := &request{method: method, params: paramsOf(fromSDK), session: session, connection: s.connectionOf(session)}
	if client, found := declaration.ClientIn(method, r.params); found {
		s.update(func(*State) { s.client = client })
	}
	if declaration.UsesItem(method) {
		r.use, r.found = s.Declared.Addressed(method, r.params, s.items)
	}
	return r
}

// prepare opens a request, and does all that comes before its answer. If that replaces the answer, it returns the replacement.
func (s *Stub) prepare(ctx context.Context, r *request) (replacement jsondoc.Doc) {
	if rest, continues := s.resumed(r); continues {
		r.close = s.receive(ctx, r.method, "")
		return s.act(ctx, r, rest)
	}
	r.close = s.receive(ctx, r.method, r.use.Key)
	actions := s.fire(r)
	s.pause(r.method)
	if r.isNotification() && len(actions) > 0 {
		// The SDK reads no further message while it handles a notification.
		s.detach(r, actions, ctx.Done(), nil)
		return ""
	}
	return s.act(ctx, r, actions)
}

// versions are the protocol versions that the stub speaks.
func (s *Stub) versions() []string {
	if s.Declared.Pinned != "" {
		return []string{s.Declared.Pinned}
	}
	return mcp.SupportedProtocolVersions()
}

// greet fits the greeting to the handshake that the SDK negotiated.
func (s *Stub) greet(negotiated jsondoc.Doc) jsondoc.Doc {
	if !s.Declared.OffersTools() {
		s.update(func(state *State) { s.stamp(&state.Ready) })
	}
	greeting := s.Declared.Greeting
	if version := negotiated.At("protocolVersion"); version != "" {
		// A recorded server was offered the newest version, so it speaks none after the one that it chose.
		if recorded := greeting.Get("protocolVersion").Str; recorded != "" && s.Declared.Pinned == "" {
			version = min(version, jsondoc.Of(recorded))
		}
		return greeting.With("protocolVersion", version)
	}
	greeting = greeting.WithDefault("supportedVersions", negotiated.At("supportedVersions"))
	return greeting.With(declaration.ServerInfoPath, greeting.At("serverInfo")).Without("serverInfo").Without("protocolVersion")
}

// inEraOf fits a result to the era of its request. A server of both eras is recorded in the modern one.
func (s *Stub) inEraOf(r *request, doc jsondoc.Doc) jsondoc.Doc {
	switch {
	case doc.Get(errorKey).Exists():
	case r.isModern():
		return modernise(r.method, doc)
	case s.Declared.Pinned == "" && !s.Declared.Legacy && doc.Get("resultType").Str == "complete":
		doc = doc.Without("resultType").Without("ttlMs").Without("cacheScope").Without(declaration.ServerInfoPath)
		if doc.At("_meta") == "{}" {
			return doc.Without("_meta")
		}
	}
	return doc
}

// modernise adds the fields that the modern protocol requires.
func modernise(method string, doc jsondoc.Doc) jsondoc.Doc {
	doc = doc.WithDefault("resultType", `"complete"`)
	if method == "tools/call" || method == "prompts/get" || isTaskMethod(method) {
		return doc
	}
	return doc.WithDefault("ttlMs", "0").WithDefault("cacheScope", `"private"`)
}

// list returns the page at a cursor. A recorded server may use "" as a cursor like any other.
func (s *Stub) list(c *connection, kind declaration.Kind, cursor jsondoc.Value) (jsondoc.Doc, error) {
	items := s.items(kind)
	pages := s.pages(kind, len(items))
	at := 1 + slices.IndexFunc(pages[:len(pages)-1], func(page declaration.Page) bool {
		return cursor.Type == gjson.String && page.Envelope.Get("nextCursor").Str == cursor.Str
	})
	if at == 0 && cursor.Str != "" {
		return "", fmt.Errorf("unknown cursor %q", cursor.Str)
	}
	for _, earlier := range pages[:at] {
		items = items[earlier.Count:]
	}
	entries := make([]string, pages[at].Count)
	for i := range entries {
		entries[i] = string(items[i].Entry)
	}
	if kind == declaration.Tools {
		s.notePage(c, at == 0, at < len(pages)-1)
	}
	return pages[at].Envelope.With(string(kind), jsondoc.Doc("["+strings.Join(entries, ",")+"]")), nil
}

// pages are the recorded ones if they still fit, and else made from the page size.
func (s *Stub) pages(kind declaration.Kind, count int) (pages []declaration.Page) {
	listed, recorded := s.Declared.ListedPages(kind), 0
	for _, page := range listed {
		recorded += page.Count
	}
	if s.Declared.PageSize == 0 && recorded == count && len(listed) > 0 {
		return listed
	}
	envelope := jsondoc.Doc("").With(string(kind), "[]")
	for size := s.Declared.PageSize; size > 0 && count > size; count -= size {
		pages = append(pages, declaration.Page{Envelope: envelope.With("nextCursor", jsondoc.Of("page-"+strconv.Itoa(len(pages)+2))), Count: size})
	}
	return append(pages, declaration.Page{Envelope: envelope, Count: count})
}

// answer calls a tool, gets a prompt or reads a resource.
func (s *Stub) answer(r *request) jsondoc.Doc {
	method, params, use := r.method, r.params, r.use
	if method == "tools/call" {
		s.noteCall(use.Key)
	}
	if s.OnUnrecorded != nil && use.IsUnrecorded(use.Arguments) {
		const quoted = 200
		s.note(capture.Event{Kind: capture.Unrecorded, Detail: use.Key + " " + excerpt.Start(string(cmp.Or(use.Arguments, "{}").Compact()), quoted)})
		s.OnUnrecorded()
		return `{"content":[{"type":"text","text":"The recording has no answer to this call."}],"isError":true}`
	}
	if answer, field := use.Answer(use.Arguments); slices.Contains(field, "error") {
		return jsondoc.Doc("").With(errorKey, answer)
	} else if field != nil {
		return answer
	}
	text := use.Fill(use.Behaviour.Get("text").Str)
	switch method {
	case "prompts/get":
		return `{"messages":[{"role":"user","content":{"type":"text","text":` + jsondoc.Of(text) + `}}]}`
	case "resources/read":
		contents := jsondoc.Doc("").With("uri", params.At("uri"))
		if mimeType := use.Entry.At("mimeType"); mimeType != "" {
			contents = contents.With("mimeType", mimeType)
		}
		if blob := use.Behaviour.At("blob"); blob != "" {
			return `{"contents":[` + contents.With("blob", blob) + `]}`
		}
		return `{"contents":[` + contents.With("text", jsondoc.Of(text)) + `]}`
	}
	return declaration.DefaultResult
}
