package run

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/dyetrace/dyetrace/engine/internal/server/stub"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
)

// serveRelay starts a process of the gateway for a relay, and joins the two until that process ends.
func (b *bridge) serveRelay(w http.ResponseWriter, _ *http.Request) {
	conn, fromRelay, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer conn.Close()
	p, err := b.start("stdio")
	if err != nil {
		b.abort(err)
		return
	}
	defer p.stdout.Close()
	connection := strconv.FormatInt(b.opened.Add(1), 10)
	b.note(capture.Event{Kind: capture.Started, Connection: connection})
	var hungUp atomic.Bool
	go func() {
		b.pass(fromRelay, p.stdin, true, connection)
		hungUp.Store(true)
		p.stdin.Close()
	}()
	b.pass(p.stdout, conn, false, connection)
	<-p.exited
	b.note(capture.Event{Kind: capture.Closed, Connection: connection})
	if !hungUp.Load() {
		b.checkStarted(p)
	}
	_, _ = io.WriteString(conn, stub.ExitOrder(p.exit.Status&0xff)) // the app has gone
}

// pass copies lines until their source ends. It goes on reading if nobody takes them, so that the writer is not held up.
func (b *bridge) pass(from io.Reader, to io.Writer, fromApp bool, connection string) {
	lines := bufio.NewScanner(from)
	lines.Buffer(nil, limits.BodyBytes)
	for lines.Scan() {
		// A relay would take a line that starts with a NUL for an order.
		line := strings.TrimLeft(lines.Text(), "\x00")
		b.log(line, fromApp, channel{connection: connection})
		_, _ = io.WriteString(to, line+"\n")
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		b.abort(fmt.Errorf("a message at the gateway %s passes the limit of %d MiB", b.hop.Name, limits.BodyBytes>>20))
	}
}
