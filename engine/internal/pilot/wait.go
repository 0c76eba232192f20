package pilot

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/capture"
	"github.com/dyetrace/dyetrace/engine/internal/stub"
	"github.com/dyetrace/dyetrace/engine/internal/way"
	"github.com/dyetrace/dyetrace/engine/internal/wire"
)

// How long the model waits for events that may never come.
const (
	// contactTimeout ends a run in which the app does not start a server.
	contactTimeout = 30 * time.Second
	// fallbackTimeout means that the app does not go on from streamable HTTP to legacy SSE.
	fallbackTimeout = 5 * time.Second
	// readyTimeout, beyond a server's own delays, means that the app has given up on it.
	readyTimeout = 15 * time.Second
	// relistTimeout means that the app ignores list_changed.
	relistTimeout = 3 * time.Second
	// An app that shows no sign of a ready server after this long is not going to.
	// A server without tools gets less, since there is no sign to wait for.
	showTimeout, toollessTimeout = 6 * time.Second, 1500 * time.Millisecond
	// longestPause is the most time between two turns of waiting.
	longestPause = 1500 * time.Millisecond
)

// startup is what the model knows of the app's current process.
type startup struct {
	// first is the time of its first request.
	first time.Duration
	// firstWait is the id of the first call that passed a turn with it.
	firstWait string
	// unconfirmed says that it has replayed a history, and may not have the servers shown there.
	unconfirmed bool
}

// settle makes late differ from never: it holds the conversation, with harmless
// turns if need be, until a request was built with every server ready.
func (c *conversation) settle(ctx context.Context, resumed bool) error {
	for _, s := range c.stubs {
		if err := c.awaitReady(ctx, s); err != nil {
			return err
		}
	}
	c.startup = startup{first: c.pending.exchange.At, unconfirmed: resumed}
	return c.passTurns(ctx, func() *stub.Stub { return c.unknownServer(c.pending.Request, c.recipe.Waits) })
}

// rejoin waits until a resumed process shows that it has the servers itself. Only the
// model's steps need that, and between the user's the wait would add to the context.
func (c *conversation) rejoin(ctx context.Context) error {
	if !c.startup.unconfirmed || c.pending == nil {
		return nil
	}
	c.startup.unconfirmed = false
	// An app that has just waited for its servers announces nothing new.
	waits := c.recipe.Waits || c.recipe.Patience > 0
	return c.passTurns(ctx, func() *stub.Stub { return c.unknownServer(c.pending.Since(c.startup.firstWait), waits) })
}

// passTurns passes turns, ever more slowly, while a server is awaited.
func (c *conversation) passTurns(ctx context.Context, awaited func() *stub.Stub) error {
	for pause := time.Duration(0); ; pause = min(2*pause+100*time.Millisecond, longestPause) {
		s := awaited()
		if s == nil {
			return nil
		}
		call, ok := c.idleCall()
		if !ok {
			return fmt.Errorf("server %q was not ready in time, and the app offers no harmless call to wait with", s.Shape.Name)
		}
		if err := c.passTurn(ctx, pause, call); err != nil {
			return fmt.Errorf("while waiting for server %q: %w", s.Shape.Name, err)
		}
	}
}

// passTurn answers the pending request with an idle call, after a pause.
func (c *conversation) passTurn(ctx context.Context, pause time.Duration, call wire.Call) error {
	if err := sleep(ctx, pause); err != nil {
		return err
	}
	c.recorder.Edit(0, func(*capture.Capture) { c.pending.exchange.Waited = true })
	id, err := c.act(ctx, call)
	c.startup.firstWait = cmp.Or(c.startup.firstWait, id)
	return err
}

func (c *conversation) awaitReady(ctx context.Context, s *stub.Stub) error {
	if err := awaitContact(ctx, s); err != nil {
		return err
	}
	timeout := readyTimeout
	for _, delay := range s.Shape.Delay {
		timeout += 2 * delay // a handshake can take two tries
	}
	_, err := await(ctx, s, timeout, func(state stub.State) bool { return state.Ready > 0 })
	return err
}

// awaitContact fails if the app does not reach a server, since nothing could then be absent from it.
func awaitContact(ctx context.Context, s *stub.Stub) error {
	tried, err := await(ctx, s, contactTimeout, func(state stub.State) bool { return state.Contacted > 0 || state.WrongTransport })
	if err != nil {
		return err
	} else if !tried {
		return fmt.Errorf("the app never contacted server %q", s.Shape.Name)
	}
	contacted, err := await(ctx, s, fallbackTimeout, func(state stub.State) bool { return state.Contacted > 0 })
	if err == nil && !contacted {
		return fmt.Errorf("the app does not speak legacy SSE: it tried only streamable HTTP on server %q", s.Shape.Name)
	}
	return err
}

// await waits for a stub's state, and reports whether it came in time.
func await(ctx context.Context, s *stub.Stub, timeout time.Duration, reached func(stub.State) bool) (bool, error) {
	deadline := time.After(timeout)
	for {
		state, changed := s.State()
		if reached(state) {
			return true, nil
		}
		select {
		case <-changed:
		case <-deadline:
			return false, nil
		case <-ctx.Done():
			return false, context.Cause(ctx)
		}
	}
}

// unknownServer returns a ready server that the pending request may have been built without, going
// by the given part of it. An app that waits for its servers is trusted only if it did.
func (c *conversation) unknownServer(evidence *wire.Request, waits bool) *stub.Stub {
	for _, s := range c.stubs {
		state, _ := s.State()
		lead, timeout := c.pending.exchange.At-state.Ready, toollessTimeout
		if s.HasTools() {
			timeout = showTimeout
		}
		if state.Ready == 0 || lead > timeout || waits && c.startup.first > state.Ready {
			continue
		}
		if !c.catalog.Knows(evidence, s.Shape.Name, c.targets) {
			return s
		}
	}
	return nil
}

// idleCall is a call without effect, different each time so that no app takes it for a loop.
func (c *conversation) idleCall() (wire.Call, bool) {
	n := int(c.serial.Add(1))
	if call, ok := way.For(c.pending.Request).Idle(n); ok {
		return call, true
	}
	for _, idle := range c.recipe.Idle {
		if tool, ok := c.pending.Tool(idle.Name); ok {
			return tool.Call(numbered(string(idle.Arguments), n)), true
		}
	}
	return wire.Call{}, false
}

func numbered(template string, n int) string {
	return strings.ReplaceAll(template, "$N", strconv.Itoa(n))
}

// absorbChange gives the app time to fetch a changed tool list, and a turn to show it.
func (c *conversation) absorbChange(ctx context.Context, s *stub.Stub) error {
	relisted, err := await(ctx, s, relistTimeout, func(state stub.State) bool { return !state.Stale })
	if call, ok := c.idleCall(); ok && relisted {
		// No event says that the app has taken the new list in.
		err = c.passTurn(ctx, toollessTimeout, call)
	}
	return err
}
