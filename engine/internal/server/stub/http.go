package stub

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
)

// Path is where Handler serves the stub with the given index.
func Path(index int) string { return fmt.Sprintf("/%d/mcp", index) }

// Handler serves each stub at its Path, over its own transport.
func Handler(stubs []*Stub) http.Handler {
	mux := http.NewServeMux()
	for i, s := range stubs {
		mux.Handle(Path(i), s.handler())
		if s.Declared.UsesOAuth() {
			s.guard.Route(mux, Path(i))
		}
	}
	return mux
}

func isModern(r *http.Request) bool {
	return r.Header.Get("Mcp-Protocol-Version") >= declaration.Modern
}

func (s *Stub) handler() http.Handler {
	server := func(*http.Request) *mcp.Server { return s.server }
	switch s.Declared.Transport {
	case "sse":
		return s.onlySSE(s.tapped(mcp.NewSSEHandler(server, nil)))
	case "http":
		// The SDK speaks the modern protocol only without sessions.
		stateful := mcp.NewStreamableHTTPHandler(server, nil)
		stateless := mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true})
		return s.tapped(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if isModern(r) {
				decodeName(r.Header)
				stateless.ServeHTTP(w, r)
			} else {
				stateful.ServeHTTP(w, r)
			}
		}))
	}
	return http.HandlerFunc(s.serveRelay)
}

// decodeName undoes the Base64 in which a client must send a name that is not plain ASCII. The SDK would compare it as it is.
func decodeName(header http.Header) {
	encoded, wrapped := strings.CutPrefix(header.Get("Mcp-Name"), "=?base64?")
	if name, err := base64.StdEncoding.DecodeString(strings.TrimSuffix(encoded, "?=")); wrapped && err == nil {
		header.Set("Mcp-Name", string(name))
	}
}

// onlySSE turns streamable HTTP away as a legacy server does. Such a try is no contact.
func (s *Stub) onlySSE(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && r.URL.RawQuery == "" {
			s.update(func(state *State) { state.WrongTransport = true })
			w.Header().Set("Allow", http.MethodGet)
			http.Error(w, "Method Not Allowed", http.StatusMethodNotAllowed)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// tapped logs a request and its response, and lets an action break the response off.
func (s *Stub) tapped(sdk http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limits.BodyBytes))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		ctx, release := context.WithCancel(r.Context())
		defer release()
		session := cmp.Or(r.Header.Get("Mcp-Session-Id"), r.URL.Query().Get("sessionid"))
		out := &tappedResponse{ResponseWriter: w, tap: &tap{stub: s, to: w, connection: session, post: s.recorder.NextPost(session), cut: func(order) { release() }}}
		var message jsondoc.Doc
		if r.Method == http.MethodPost {
			message = s.incoming(body, out.tap, r.Header)
		}
		passed := r.Clone(ctx)
		// Some clients send the version that they wish for as a header too. The SDK would refuse that, and offer no other.
		if message.Get("method").Str == "initialize" {
			passed.Header.Del("Mcp-Protocol-Version")
		}
		passed.Body = io.NopCloser(strings.NewReader(forSDK(message, string(body))))
		if !s.turnAway(out, r, message) {
			sdk.ServeHTTP(out, passed)
		}
		s.finish(out, r, message)
	})
}

// turnAway answers a request that the SDK must not get, and reports whether it did.
func (s *Stub) turnAway(w *tappedResponse, r *http.Request, message jsondoc.Doc) bool {
	if s.guard != nil && !s.guard.Admits(r) {
		s.guard.Challenge(w, r)
		return true
	}
	if s.hasForgotten(w.tap.connection) {
		http.Error(w, "Session not found", http.StatusNotFound)
		return true
	}
	// Legacy SSE answers on its stream, so there the SDK has to refuse.
	refusal := s.refusal(message)
	if refusal == "" || s.Declared.Transport == "sse" {
		return false
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusBadRequest)
	_, _ = w.Write([]byte(refusal)) // the app has gone
	return true
}

// finish carries out the fault that broke a response off, if any, and notes a request that got no answer.
func (s *Stub) finish(out *tappedResponse, r *http.Request, message jsondoc.Doc) {
	fault, wrote, answered := out.tap.end()
	event := capture.Event{Kind: capture.Unanswered, Connection: out.tap.connection, Post: out.tap.post, ID: message.At("id"), Detail: strconv.Itoa(cmp.Or(out.status, http.StatusOK))}
	switch {
	case fault == nil && r.Context().Err() != nil:
		event.Kind, event.Detail = capture.Abandoned, ""
	case fault == nil:
	case fault.Status == 0 || wrote: // it is too late for a status once the response has begun
		event.Detail = "dropped"
		defer panic(http.ErrAbortHandler)
	default:
		event.Detail = strconv.Itoa(fault.Status)
		clear(out.Header())
		for name, value := range fault.Headers {
			out.Header().Set(name, value)
		}
		out.ResponseWriter.WriteHeader(fault.Status)
		_, _ = io.WriteString(out.ResponseWriter, fault.Body) // the app has gone
	}
	if !answered && event.ID != "" && message.Get("method").Exists() && s.Declared.Transport == "http" {
		s.note(event)
	}
}

// tappedResponse is an HTTP response whose body goes through a tap.
type tappedResponse struct {
	http.ResponseWriter
	tap    *tap
	status int
}

func (r *tappedResponse) Write(data []byte) (int, error) { return r.tap.Write(data) }
func (r *tappedResponse) Unwrap() http.ResponseWriter    { return r.ResponseWriter }

func (r *tappedResponse) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

// Flush fails only for a client that has gone, which the next write reports.
func (r *tappedResponse) Flush() {
	if !r.tap.isCut() {
		_ = http.NewResponseController(r.ResponseWriter).Flush()
	}
}
