package scripted

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
)

// conversation is the main loop or a subagent's. Between steps it holds the
// app's latest request unanswered.
type conversation struct {
	player *Player
	inbox  chan *incoming
	// over is closed by end, after which further requests get only closing words.
	over    chan struct{}
	end     func()
	label   capture.Label
	pending *incoming
	startup startup
	// outdated is a request that the app may have built before it took in a server's news.
	outdated *incoming
	// cutShort says that the turn has ended at a call, so that the model takes no more steps in it.
	cutShort bool
	// closingUsage is the token count that the closing words report, if any.
	closingUsage wire.Usage
}

func (p *Player) newConversation(name string) *conversation {
	over := make(chan struct{})
	return &conversation{
		player: p, inbox: make(chan *incoming), over: over, end: sync.OnceFunc(func() { close(over) }),
		label: capture.Label{Conversation: name, Step: string(script.Prompt), After: script.Prompt},
	}
}

var errTurnEnded = errors.New("the app ended its turn")

// receive waits for the next request, or for the end of the turn.
func (c *conversation) receive(ctx context.Context) error {
	if c.player.ended == nil {
		return errTurnEnded
	}
	select {
	case in := <-c.inbox:
		c.accept(in)
		return nil
	case err := <-c.player.ended:
		return c.player.turnEnded(err)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// way is the route to the tools that the pending request offers.
func (c *conversation) way() toolaccess.Way { return c.player.catalog.Way(c.pending.Request) }

// accept makes a request the pending one.
func (c *conversation) accept(in *incoming) {
	c.pending = in
	c.player.stamp(in.exchange, c.label)
}

// turnEnded takes in what the app's end of a turn reported.
func (p *Player) turnEnded(failure error) error {
	p.ended = nil
	return cmp.Or(failure, errTurnEnded)
}

// take runs steps, and records how each ended.
func (c *conversation) take(ctx context.Context, steps []script.Step) error {
	for _, step := range steps {
		if !step.Verb.ByUser() && !step.IsCommand() {
			c.player.recorder.Enter(step.Label, step.Verb.AsAfter())
			if err := c.rejoin(ctx); err != nil {
				return fmt.Errorf("before step %q: %w", step.Label, err)
			}
		}
		c.label.Step, c.label.After = step.Label, step.Verb.AsAfter()
		end := capture.StepEnd{Label: step.Label}
		origin, _ := step.Ref()
		var err error
		switch {
		case step.Verb.ByUser():
			end.Outcome, err = c.userStep(ctx, step)
		case step.IsCommand():
			end.Outcome, err = c.compactByCommand(ctx)
		case c.cutShort:
			end.Outcome = script.Skipped
			for _, member := range step.Steps {
				c.player.recorder.Step(capture.StepEnd{Label: member.Label, Outcome: script.Skipped})
			}
		case c.pending == nil:
			err = errTurnEnded
		case step.Verb == script.Find:
			err = c.findStep(ctx, step, &end)
		case step.Verb == script.Call:
			err = c.callSteps(ctx, []script.Step{step}, []*capture.StepEnd{&end})
		case step.Verb == script.Together:
			err = c.togetherStep(ctx, step, &end)
		case step.Verb == script.Compact:
			end.Outcome, err = c.compactStep(ctx)
		case step.Verb == script.Subagent:
			end.Outcome, err = c.subagentStep(ctx, step, &end)
		case step.Verb == script.Skill:
			err = c.skillStep(ctx, step, &end)
		case workspace.Named(c.player.design.Workspaces, origin) != nil:
			err = c.fileStep(ctx, step, workspace.Named(c.player.design.Workspaces, origin), &end)
		default:
			err = c.resourceStep(ctx, step, &end)
		}
		if err == nil {
			err = c.settle(ctx)
		}
		if err != nil {
			return fmt.Errorf("at step %q: %w", step.Label, err)
		}
		c.player.missed = c.player.missed || step.Verb != script.Skill && (end.Outcome == script.Unreachable || end.Outcome == script.Failed)
		c.cutShort = c.cutShort || end.EndedTurn
		c.player.recorder.Step(end)
	}
	return nil
}
