package scripted

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/server/stub"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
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

// awaitServers holds the conversation until the app has built a request with every
// server ready. Without that, a server that is only late would look as if it never came.
func (c *conversation) awaitServers(ctx context.Context, resumed bool) error {
	c.startup, c.player.unmet = startup{first: c.pending.exchange.At, unconfirmed: resumed}, nil
	if resumed && c.player.recipe.RemembersTools {
		return nil
	}
	for _, s := range c.player.stubs {
		if err := c.player.awaitContact(ctx, s); err != nil {
			return err
		}
		if err := c.awaitTools(ctx, s); err != nil {
			return err
		}
		c.player.catalog.Rename(s.Declared.Name, s.Renamed())
	}
	return c.awaitSigns(ctx, c.player.recipe.Waits, func() *wire.Request { return c.pending.Request })
}

// rejoin waits until a resumed process shows that it has the servers itself. Only the
// model's steps need that, and between the user's the wait would add to the context.
func (c *conversation) rejoin(ctx context.Context) error {
	if !c.startup.unconfirmed || c.pending == nil {
		return nil
	}
	c.startup.unconfirmed = false
	// An app that has just waited for its servers announces nothing new.
	waits := c.player.recipe.Waits || c.player.recipe.Patience > 0
	return c.awaitSigns(ctx, waits, func() *wire.Request { return c.pending.Since(c.startup.firstWait) })
}

// awaitContact fails if the app does not reach a server, since nothing could then be absent from it.
func (p *Player) awaitContact(ctx context.Context, s *stub.Stub) error {
	tried, err := p.await(ctx, s, contactPatience, func(state stub.State) bool { return state.Contacted > 0 || state.WrongTransport })
	if err != nil {
		return err
	} else if !tried {
		return fmt.Errorf("the app never contacted server %q", s.Declared.Name)
	}
	contacted, err := p.await(ctx, s, fallbackPatience, func(state stub.State) bool { return state.Contacted > 0 })
	if err == nil && !contacted {
		return s.Unreached()
	}
	return err
}

// awaitTools waits for the app to fetch a server's tools, up to the last page that it is going to ask for.
func (c *conversation) awaitTools(ctx context.Context, s *stub.Stub) error {
	what := "its tools"
	fetched, err := c.player.await(ctx, s, listPatience, func(state stub.State) bool { return state.Ready > 0 })
	// An app that waits for its servers has asked for all that it wants before its first request.
	state, _ := s.State()
	if fetched && state.MorePages {
		what, fetched = nextPage, false
		if !c.player.recipe.Waits || c.startup.first < state.Ready {
			fetched, err = c.player.awaitLastPage(ctx, s)
		}
	}
	if !fetched && err == nil {
		state, _ = s.State()
		c.player.unmet = append(c.player.unmet, unmetWait{s, what, state.Ready})
		c.player.giveUp(s, what)
	}
	return err
}

const nextPage = "the next page of its tools"

// awaitLastPage waits while the app follows the cursors of a tool list, and reports whether it reached the end.
func (p *Player) awaitLastPage(ctx context.Context, s *stub.Stub) (bool, error) {
	for {
		before, _ := s.State()
		if !before.MorePages {
			return true, nil
		}
		if followed, err := p.await(ctx, s, pagePatience, func(state stub.State) bool { return state.Pages > before.Pages }); !followed {
			return false, err
		}
	}
}

// awaitSigns passes turns, ever more slowly, until a request shows each ready server. evidence
// is the part of the pending request that counts. An app that waits for its servers needs to
// show nothing of those that were ready before its first request.
func (c *conversation) awaitSigns(ctx context.Context, waits bool, evidence func() *wire.Request) error {
	const longestPause = 1500 * time.Millisecond
	var pause, rested time.Duration
	for _, s := range c.player.stubs {
		state, _ := s.State()
		if state.Ready == 0 || waits && c.startup.first > state.Ready {
			continue
		}
		patience := toollessPatience
		if s.HasTools() {
			patience = signPatience
		}
		for !c.player.catalog.Knows(evidence(), s.Declared.Name) {
			if rested >= patience {
				c.player.giveUp(s, "a request that shows it")
				break
			}
			if err := c.passTurn(ctx, pause); err != nil {
				return fmt.Errorf("while waiting for server %q: %w", s.Declared.Name, err)
			}
			rested, pause = rested+pause, min(2*pause+100*time.Millisecond, longestPause)
		}
	}
	return nil
}

var errNoIdleCall = errors.New("the app offers no harmless call to wait with")

// passTurn answers the pending request with an idle call, after a pause.
func (c *conversation) passTurn(ctx context.Context, pause time.Duration) error {
	call, ok := c.idleCall()
	if !ok {
		return errNoIdleCall
	}
	if err := c.player.pause(ctx, pause); err != nil {
		return err
	}
	c.markWaited()
	result, err := c.act(ctx, call)
	c.startup.firstWait = cmp.Or(c.startup.firstWait, result.id)
	return err
}

// idleCall is a call without effect, different each time so that no app takes it for a loop.
func (c *conversation) idleCall() (wire.Call, bool) {
	n := int(c.player.serial.Add(1))
	if call, ok := c.way().Idle(n); ok {
		return call, true
	}
	for _, idle := range c.player.recipe.Idle {
		if tool, ok := c.player.catalog.AppTool(c.pending.Request, idle.Name); ok {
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
	relisted, err := c.player.await(ctx, s, pagePatience, func(state stub.State) bool { return !state.Stale })
	if !relisted {
		c.player.giveUp(s, "its changed tools")
		return err
	}
	if _, err := c.player.awaitLastPage(ctx, s); err != nil {
		return err
	}
	c.player.catalog.Rename(s.Declared.Name, s.Renamed())
	// No event says that the app has taken the new list in.
	return c.letReact(ctx, toollessPatience)
}

// letReact passes a turn in which the app can act on news. If there is no way to, it notes that the pending request proves no absence.
func (c *conversation) letReact(ctx context.Context, pause time.Duration) error {
	err := c.passTurn(ctx, pause)
	if errors.Is(err, errNoIdleCall) {
		c.outdated = c.pending
		return nil
	}
	return err
}

// outOfReach is the outcome of a step whose tool the app never showed. That proves
// nothing if the user could not log in, or if the app had no turn in which to show it.
func (c *conversation) outOfReach(target *toolaccess.Target) (script.Outcome, error) {
	server := c.player.stub(target.Server)
	state, _ := server.State()
	switch {
	case needsLogin(server) && !c.player.recipe.LogsIn:
		return script.Unsupported, nil
	case c.pending == c.outdated && target.Item.Changes() && !state.Stale:
		return "", fmt.Errorf("%w, so there is no telling whether it will show %s; put another call before this step", errNoIdleCall, target.Ref)
	}
	return script.Unreachable, nil
}
