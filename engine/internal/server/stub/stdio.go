package stub

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
)

// serveRelay takes over a relay's connection.
func (s *Stub) serveRelay(w http.ResponseWriter, r *http.Request) {
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer conn.Close()
	s.ServeStdio(r.Context(), buffered, conn, relayEnvironment(r))
}

// ServeStdio serves one process of a stdio server, with a message to a line, until in ends.
func (s *Stub) ServeStdio(ctx context.Context, in io.Reader, to io.Writer, env map[string]string) {
	out := &tap{stub: s, to: to, connection: strconv.Itoa(int(s.opened.Add(1)))}
	out.cut = func(fault order) { _, _ = io.WriteString(to, relayOrder(fault)) } // the app has gone
	s.note(capture.Event{Kind: capture.Started, Connection: out.connection, Env: env})
	fromApp, toSDK := io.Pipe()
	defer toSDK.Close()
	defer s.note(capture.Event{Kind: capture.Closed, Connection: out.connection})
	_, err := s.server.Connect(ctx, &mcp.IOTransport{Reader: fromApp, Writer: out}, nil)
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, limits.BodyBytes)
	for err == nil && lines.Scan() {
		message := s.incoming(lines.Bytes(), out, nil)
		if refusal := s.refusal(message); refusal != "" {
			_, err = fmt.Fprintln(out, refusal)
		} else {
			_, err = fmt.Fprintln(toSDK, forSDK(message, lines.Text()))
		}
	}
}
