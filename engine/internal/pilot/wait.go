package pilot

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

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
)

// settle makes late differ from never: it holds the conversation, with harmless
// turns if need be, until a request was built with every server ready.
func (c *conversation) settle(ctx context.Context) error {
	for _, s := range c.stubs {
		if err := c.awaitReady(ctx, s); err != nil {
			return err
		}
	}
	first := c.pending.exchange.At
	for pause := time.Duration(0); ; pause = 2*pause + 100*time.Millisecond {
		unknown := c.unknownServer(first)
		if unknown == nil {
			return nil
		}
		call, ok := c.idleCall()
		if !ok {
			return fmt.Errorf("server %q was not ready in time, and the app offers no harmless call to wait with", unknown.Shape.Name)
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
		if _, err := c.act(ctx, call); err != nil {
			return fmt.Errorf("while waiting for server %q: %w", unknown.Shape.Name, err)
		}
	}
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

// unknownServer returns a ready server that the pending request may have been built without.
// An app that waits for its servers is trusted only if it did: first is the time of its first request.
func (c *conversation) unknownServer(first time.Duration) *stub.Stub {
	for _, s := range c.stubs {
		state, _ := s.State()
		lead, timeout := c.pending.exchange.At-state.Ready, toollessTimeout
		if s.HasTools() {
			timeout = showTimeout
		}
		if state.Ready == 0 || lead > timeout || first > state.Ready && c.recipe.Waits {
			continue
		}
		if !c.catalog.Knows(c.pending.Request, s.Shape.Name, c.targets) {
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
		if err = sleep(ctx, toollessTimeout); err == nil {
			_, err = c.act(ctx, call)
		}
	}
	return err
}
