package stub

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/yosida95/uritemplate/v3"

	"github.com/dyetrace/dyetrace/engine/internal/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/shape"
)

// rawResult carries JSON through the SDK, whose own types reorder and drop fields.
type rawResult struct {
	mcp.ResultBase
	doc jsondoc.Doc
}

func (r *rawResult) MarshalJSON() ([]byte, error) { return []byte(r.doc), nil }

// errorKey wraps a declared error, which need not be valid, as a result. The tap unwraps it.
const errorKey = "dyetrace-error"

// intercept answers from the shape, and leaves sessions and everything else to the SDK.
func (s *Stub) intercept(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		s.pause(method)
		params := jsondoc.Of(request.GetParams())
		var doc jsondoc.Doc
		var err error
		switch kind := slices.IndexFunc(shape.Kinds, func(k shape.Kind) bool { return k.ListMethod() == method }); {
		case kind >= 0:
			doc, err = s.list(shape.Kinds[kind], params.Get("cursor").Str)
		case method == "tools/call" || method == "prompts/get" || method == "resources/read":
			doc, err = s.use(method, params)
		case method == "initialize" || method == "server/discover":
			negotiated, err := next(ctx, method, request)
			if err != nil {
				return nil, err
			}
			doc = s.greet(jsondoc.Of(negotiated))
		default:
			return next(ctx, method, request)
		}
		if err != nil {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
		}
		if params.Get(`_meta.io\.modelcontextprotocol/protocolVersion`).Str >= shape.Modern && !doc.Get(errorKey).Exists() {
			doc = modernise(method, doc)
		}
		return &rawResult{doc: doc}, nil
	}
}

// greet fits the greeting to the handshake that the SDK negotiated.
func (s *Stub) greet(negotiated jsondoc.Doc) jsondoc.Doc {
	if !s.Shape.OffersTools() {
		s.update(func(state *State) { s.stamp(&state.Ready) })
	}
	greeting := s.Shape.Greeting
	if version := negotiated.At("protocolVersion"); version != "" {
		// A recorded server was offered the newest version, so it speaks none after the one that it chose.
		if recorded := greeting.Get("protocolVersion").Str; recorded != "" && s.Shape.Pinned == "" {
			version = min(version, jsondoc.Of(recorded))
		}
		return greeting.With("protocolVersion", version)
	}
	greeting = greeting.WithDefault("supportedVersions", negotiated.At("supportedVersions"))
	return greeting.With(shape.ServerInfoPath, greeting.At("serverInfo")).Without("serverInfo").Without("protocolVersion")
}

// modernise adds the fields that the modern protocol requires.
func modernise(method string, doc jsondoc.Doc) jsondoc.Doc {
	doc = doc.WithDefault("resultType", `"complete"`)
	if method == "tools/call" || method == "prompts/get" {
		return doc
	}
	return doc.WithDefault("ttlMs", "0").WithDefault("cacheScope", `"private"`)
}

// list returns the page at a cursor.
func (s *Stub) list(kind shape.Kind, cursor string) (jsondoc.Doc, error) {
	items := s.items(kind)
	s.update(func(state *State) {
		state.Received = append(state.Received, Received{Method: kind.ListMethod()})
		if kind == shape.Tools {
			s.stamp(&state.Ready)
			state.Stale = false
		}
	})
	next := ""
	for _, page := range s.pages(kind, len(items)) {
		if next == cursor {
			entries := make([]string, page.Count)
			for i := range entries {
				entries[i] = string(items[i].Entry)
			}
			return page.Envelope.With(string(kind), jsondoc.Doc("["+strings.Join(entries, ",")+"]")), nil
		}
		items, next = items[page.Count:], page.Envelope.Get("nextCursor").Str
	}
	return "", fmt.Errorf("unknown cursor %q", cursor)
}

// pages are the recorded ones if they still fit, and else made from the page size.
func (s *Stub) pages(kind shape.Kind, count int) (pages []shape.Page) {
	recorded := 0
	for _, page := range s.Shape.Pages[kind] {
		recorded += page.Count
	}
	if s.Shape.PageSize == 0 && recorded == count && count > 0 {
		return s.Shape.Pages[kind]
	}
	envelope := jsondoc.Doc("").With(string(kind), "[]")
	for size := s.Shape.PageSize; size > 0 && count > size; count -= size {
		pages = append(pages, shape.Page{Envelope: envelope.With("nextCursor", jsondoc.Of("page-"+strconv.Itoa(len(pages)+2))), Count: size})
	}
	return append(pages, shape.Page{Envelope: envelope, Count: count})
}

// use calls a tool, gets a prompt or reads a resource.
func (s *Stub) use(method string, params jsondoc.Doc) (jsondoc.Doc, error) {
	item, arguments, found := s.find(method, params)
	s.update(func(state *State) { state.Received = append(state.Received, Received{method, item.Key}) })
	if !found {
		return "", fmt.Errorf("this server has no %s%s", params.Get("name").Str, params.Get("uri").Str)
	}
	if method == "tools/call" {
		s.noteCall(item.Key)
	}
	if answer := declaredAnswer(item.Behaviour, arguments); answer != "" {
		return answer, nil
	}
	text := item.Behaviour.Get("text").Str
	for name, value := range arguments.Parse().ForEach {
		text = strings.ReplaceAll(text, "{{"+name.Str+"}}", value.String())
	}
	switch method {
	case "prompts/get":
		return `{"messages":[{"role":"user","content":{"type":"text","text":` + jsondoc.Of(text) + `}}]}`, nil
	case "resources/read":
		contents := jsondoc.Doc("").With("uri", params.At("uri"))
		if mimeType := item.Entry.At("mimeType"); mimeType != "" {
			contents = contents.With("mimeType", mimeType)
		}
		if blob := item.Behaviour.At("blob"); blob != "" {
			return `{"contents":[` + contents.With("blob", blob) + `]}`, nil
		}
		return `{"contents":[` + contents.With("text", jsondoc.Of(text)) + `]}`, nil
	}
	return shape.DefaultResult, nil
}

// find returns the item that a request is for. A template's arguments are the variables of its URI.
func (s *Stub) find(method string, params jsondoc.Doc) (item shape.Item, arguments jsondoc.Doc, found bool) {
	kind, field := shape.Resources, "uri"
	if method != "resources/read" {
		list, _, _ := strings.Cut(method, "/")
		kind, field = shape.Kind(list), "name"
	}
	wanted := params.Get(field).Str
	for _, item := range s.items(kind) {
		if item.Entry.Get(field).String() == wanted {
			return item, params.At("arguments"), true
		}
	}
	for _, item := range s.Shape.Items[shape.Templates] {
		template, err := uritemplate.New(item.Entry.Get("uriTemplate").Str)
		if kind != shape.Resources || err != nil || !template.Regexp().MatchString(wanted) {
			continue
		}
		variables := map[string]string{}
		for name, value := range template.Match(wanted) {
			variables[name] = value.String()
		}
		return item, jsondoc.Of(variables), true
	}
	return shape.Item{}, "", false
}

// declaredAnswer is the result or error that a behaviour gives for the arguments, if any.
func declaredAnswer(behaviour, arguments jsondoc.Doc) jsondoc.Doc {
	sent := arguments.Parse().Map()
	for _, candidate := range append(behaviour.Get("cases").Array(), behaviour.Parse()) {
		matches := true
		for name, value := range candidate.Get("when").ForEach {
			matches = matches && sent[name.Str].Exists() && reflect.DeepEqual(sent[name.Str].Value(), value.Value())
		}
		if failure := candidate.Get("error"); matches && failure.Exists() {
			return jsondoc.Doc("").With(errorKey, jsondoc.Doc(failure.Raw))
		}
		if result := candidate.Get("result"); matches && result.Exists() {
			return jsondoc.Doc(result.Raw)
		}
	}
	return ""
}
