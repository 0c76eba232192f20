package scripted

import (
	"context"

	"github.com/dyetrace/dyetrace/engine/internal/server/stub"
)

// settle lets the servers finish what they do outside an answer, and gives the app a turn to react.
// Without that, a notification that the app is slow to act on would look as if it were ignored.
func (c *conversation) settle(ctx context.Context) error {
	p := c.player
	for _, s := range p.stubs {
		if c.pending == nil {
			return nil
		}
		if err := p.awaitActions(ctx, s); err != nil {
			return err
		}
		state, _ := s.State()
		if state.News == p.news[s] {
			continue
		}
		p.news[s] = state.News
		if _, err := p.await(ctx, s, pagePatience, func(state stub.State) bool { return !state.Stale && !state.MorePages }); err != nil {
			return err
		}
		if err := c.letReact(ctx, pagePatience); err != nil {
			return err
		}
	}
	return nil
}

// awaitActions waits for the actions that no answer waits for. Only a question to the app can hold them up for ever.
func (p *Player) awaitActions(ctx context.Context, s *stub.Stub) error {
	for {
		state, _ := s.State()
		if state.Detached == 0 {
			return nil
		}
		if _, err := p.await(ctx, s, forever, func(state stub.State) bool { return state.Sleeping == 0 }); err != nil {
			return err
		}
		moved, err := p.await(ctx, s, pagePatience, func(state stub.State) bool { return state.Detached == 0 || state.Sleeping > 0 })
		if err != nil {
			return err
		}
		if !moved {
			p.giveUp(s, "the app's answer to its request")
			return nil
		}
	}
}
