package pilot

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/capture"
	"github.com/dyetrace/dyetrace/engine/internal/script"
	"github.com/dyetrace/dyetrace/engine/internal/wire"
)

// conversation is the main loop or a subagent's. Between steps it holds the
// app's latest request unanswered.
type conversation struct {
	*Pilot
	inbox chan *incoming
	// over is closed when further requests get only closing words.
	over    chan struct{}
	label   capture.Label
	pending *incoming
	startup startup
}

func (p *Pilot) newConversation(name string) *conversation {
	return &conversation{
		Pilot: p, inbox: make(chan *incoming), over: make(chan struct{}),
		label: capture.Label{Conversation: name, Step: string(script.Prompt), After: script.Prompt},
	}
}

var (
	errTurnEnded = errors.New("the app ended its turn")
	errNoRequest = errors.New("no request came")
)

// receive waits for the next request, until the turn ends or timeout fires.
func (c *conversation) receive(ctx context.Context, timeout <-chan time.Time) error {
	if c.ended == nil {
		return errTurnEnded
	}
	select {
	case c.pending = <-c.inbox:
		c.stamp(c.pending.exchange, c.label)
		return nil
	case err := <-c.ended:
		if c.ended = nil; err != nil {
			return err
		}
		return errTurnEnded
	case <-timeout:
		return errNoRequest
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// send answers the pending request, and returns the id that it gave the reply's call.
func (c *conversation) send(reply wire.Reply) (id string) {
	for i := range reply.Calls {
		id = fmt.Sprintf("call_%04d", c.serial.Add(1))
		reply.Calls[i].ID = id
	}
	c.pending.reply <- reply
	c.pending = nil
	return id
}

// act makes a call and waits for the request that holds its result.
func (c *conversation) act(ctx context.Context, call wire.Call) (id string, err error) {
	id = c.send(wire.Reply{Calls: []wire.Call{call}})
	return id, c.receive(ctx, nil)
}

// take runs steps, and records how each ended.
func (c *conversation) take(ctx context.Context, steps []script.Step) error {
	for _, step := range steps {
		if !step.Verb.ByUser() {
			if err := c.rejoin(ctx); err != nil {
				return fmt.Errorf("before step %q: %w", step.Label, err)
			}
		}
		c.label.Step, c.label.After = step.Label, step.Verb
		end := capture.StepEnd{Label: step.Label}
		var err error
		switch {
		case step.Verb.ByUser():
			end.Outcome, err = c.userStep(ctx, step)
		case c.pending == nil:
			err = errTurnEnded
		case step.Verb == script.Find:
			err = c.findStep(ctx, step, &end)
		case step.Verb == script.Call:
			err = c.callStep(ctx, step, &end)
		case step.Verb == script.Compact:
			end.Outcome, err = c.compactStep(ctx)
		case step.Verb == script.Subagent:
			end.Outcome, err = c.subagentStep(ctx, step)
		default:
			err = c.resourceStep(ctx, step, &end)
		}
		if err != nil {
			return fmt.Errorf("at step %q: %w", step.Label, err)
		}
		c.recorder.Step(end)
	}
	return nil
}
