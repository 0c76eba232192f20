package run

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
)

// forwardTo passes requests to a gateway that listens. All servers share the app's one
// port, so any other path that the gateway names is put below the server's own.
func (b *bridge) forwardTo(p *gatewayProcess, transport string) http.Handler {
	forward := httputil.ReverseProxy{
		Transport: p.client, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(r *httputil.ProxyRequest) {
			target, _ := url.Parse(p.url(cmp.Or(strings.TrimPrefix(r.In.URL.EscapedPath(), b.behind.path), p.path))) // both paths are well formed
			target.RawQuery = r.In.URL.RawQuery
			r.Out.URL, r.Out.Host = target, ""
			r.Out.Header.Del("Accept-Encoding")
		},
		// The app sees what it would of a gateway that is gone: a broken connection, and no status of dyetrace's.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) {
			if !p.isRunning() {
				b.checkStarted(p)
			}
			panic(http.ErrAbortHandler)
		},
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limits.BodyBytes))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		on := channel{connection: r.Header.Get("Mcp-Session-Id"), answered: new(atomic.Bool)}
		if transport == "sse" {
			on.connection = r.URL.RequestURI()
		}
		on.post = b.recorder.NextPost(on.connection)
		switch {
		case r.Method != http.MethodPost:
		case transport != "sse" || r.URL.Path != b.behind.path:
			b.log(string(bytes.TrimSpace(body)), true, on)
		case b.isNearest:
			b.stub.OverhearWrongTransport()
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		defer func() {
			// In the modern protocol that is how an app cancels.
			if request := jsondoc.Doc(body); r.Context().Err() != nil && !on.answered.Load() && request.At("id") != "" && request.Get("method").Exists() {
				b.note(capture.Event{Kind: capture.Abandoned, Connection: on.connection, Post: on.post, ID: request.At("id")})
			}
		}()
		tapped := forward
		tapped.ModifyResponse = func(response *http.Response) error { return b.tapResponse(response, on) }
		tapped.ServeHTTP(w, r)
	})
}

// below is an address of the gateway's as the app must use it.
func (b *bridge) below(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	return b.behind.path + parsed.RequestURI()
}

// tapResponse logs each message of a response before the app gets it.
func (b *bridge) tapResponse(response *http.Response, on channel) error {
	original := response.Body
	if location := response.Header.Get("Location"); location != "" {
		response.Header.Set("Location", b.below(location))
	}
	switch kind := response.Header.Get("Content-Type"); {
	case strings.HasPrefix(kind, "text/event-stream"):
		tapped, to := io.Pipe()
		response.Body = tapped
		go func() {
			defer original.Close()
			to.CloseWithError(b.passEvents(original, to, on))
		}()
	case strings.HasPrefix(kind, "application/json"):
		defer original.Close()
		body, err := io.ReadAll(http.MaxBytesReader(nil, original, limits.BodyBytes))
		if err != nil {
			return err
		}
		if len(body) > 0 {
			b.log(string(bytes.TrimSpace(body)), false, on)
		}
		response.Body = io.NopCloser(bytes.NewReader(body))
	}
	return nil
}

// passEvents copies a stream of server-sent events.
func (b *bridge) passEvents(from io.Reader, to io.Writer, on channel) error {
	lines := bufio.NewScanner(from)
	lines.Buffer(nil, limits.BodyBytes)
	var event string
	var data []string
	for lines.Scan() {
		line := lines.Text()
		field, value, _ := strings.Cut(line, ":")
		switch value = strings.TrimPrefix(value, " "); {
		case field == "event":
			event = value
		case field == "data" && event == "endpoint":
			on.connection = b.below(value)
			line = "data: " + on.connection
		case field == "data":
			data = append(data, value)
		case line == "":
			if message := strings.Join(data, "\n"); message != "" {
				b.log(message, false, on)
			}
			event, data = "", nil
		}
		if _, err := io.WriteString(to, line+"\n"); err != nil {
			return err
		}
	}
	return lines.Err()
}
