package scripted

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/server/stub"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
)

// plannedCall is a call step on its way.
type plannedCall struct {
	step   script.Step
	target *toolaccess.Target
	end    *capture.StepEnd
	// before is how its server stood before the call.
	before stub.State
}

// togetherStep makes its calls in one message. It ends as the first of them that is not done.
func (c *conversation) togetherStep(ctx context.Context, step script.Step, end *capture.StepEnd) error {
	ends := make([]*capture.StepEnd, len(step.Steps))
	for i, member := range step.Steps {
		ends[i] = &capture.StepEnd{Label: member.Label}
	}
	if err := c.callSteps(ctx, step.Steps, ends); err != nil {
		return err
	}
	end.Outcome = script.Done
	for _, member := range ends {
		if end.Outcome == script.Done {
			end.Outcome = member.Outcome
		}
		end.EndedTurn = end.EndedTurn || member.EndedTurn
		c.player.recorder.Step(*member)
	}
	return nil
}

// callSteps finds the tools of some steps, and calls those that it found in one message.
func (c *conversation) callSteps(ctx context.Context, steps []script.Step, ends []*capture.StepEnd) error {
	if !c.player.canTake(steps[0]) {
		ends[0].Outcome = script.Unsupported
		return nil
	}
	for i, step := range steps {
		if err := c.seek(ctx, c.wanted(step), toolaccess.Summarised, ends[i]); err != nil {
			return err
		}
	}
	var planned []plannedCall
	var calls []wire.Call
	for i, step := range steps {
		target := c.wanted(step)[0]
		match := c.player.catalog.Matches(c.pending.Request)[target]
		if match.Detail < toolaccess.Summarised {
			outcome, err := c.outOfReach(target)
			if err != nil {
				return err
			}
			ends[i].Outcome = outcome
			continue
		}
		before, _ := c.player.stub(target.Server).State()
		planned = append(planned, plannedCall{step, target, ends[i], before})
		calls = append(calls, toolaccess.Use(c.way(), match.Offer, cmp.Or(step.Arguments, "{}")))
	}
	if len(calls) == 0 {
		return nil
	}
	if steps[0].Interrupt {
		return c.interruptCall(ctx, calls[0], planned[0])
	}
	if err := c.player.app.Intend(c.player.intentOf(steps[0])); err != nil {
		return err
	}
	return errors.Join(c.makeCalls(ctx, calls, planned), c.player.app.Intend(Intent{}))
}

func (c *conversation) makeCalls(ctx context.Context, calls []wire.Call, planned []plannedCall) error {
	since := c.player.mark()
	results, err := c.request(ctx, "tools/call", calls...)
	// Some apps end the turn at a call that the person refuses or, headless, that nobody approves.
	unapproved := errors.Is(err, errTurnEnded) && c.player.recipe.Settings.Ask && (c.player.recipe.Terminal == nil || planned[0].step.Refuse)
	if err != nil && !unapproved {
		return err
	}
	land(planned, since("tools/call"))
	for i, call := range planned {
		c.player.judgeDialogs(call)
		if unapproved {
			call.end.EndedTurn, call.end.Last = true, "" // a search's result is no reply to the call
			continue
		}
		call.end.Call, call.end.Waits = results[i].id, results[i].waits
		own := c.player.stub(call.target.Server)
		changes := slices.ContainsFunc(own.Declared.Items[declaration.Tools], func(tool declaration.Item) bool { return tool.ChangedBy(call.target.Item.Key) })
		if changes && call.end.Landed == call.target.Ref && !call.before.Stale {
			if err := c.absorbChange(ctx, own); err != nil {
				return err
			}
		}
	}
	return nil
}

// land works out which tool each call reached: its own if that got a call, and else any other that did.
func land(planned []plannedCall, arrivals []arrival) {
	for _, call := range planned {
		call.end.Outcome = script.Failed
		if at := slices.IndexFunc(arrivals, func(got arrival) bool { return got.ref() == call.target.Ref }); at >= 0 {
			call.end.Outcome, call.end.Landed, arrivals = script.Done, call.target.Ref, slices.Delete(arrivals, at, at+1)
		}
	}
	for _, call := range planned {
		if call.end.Outcome == script.Failed && len(arrivals) > 0 {
			call.end.Landed, arrivals = arrivals[0].ref(), arrivals[1:]
		}
	}
}
