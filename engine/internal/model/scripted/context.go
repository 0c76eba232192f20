package scripted

import (
	"context"
	"fmt"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// compactStep reports a full context. It is done if the app asks for a summary and goes on from it.
func (c *conversation) compactStep(ctx context.Context) (script.Outcome, error) {
	if c.player.recipe.CompactsBetweenTurns {
		return c.compactBetweenTurns(ctx)
	}
	call, ok := c.idleCall()
	if !ok || c.player.recipe.FullContext == 0 {
		return script.Unsupported, nil
	}
	token, withdraw := c.player.offerSummary()
	defer withdraw()
	if err := c.say(ctx, wire.Reply{Calls: []wire.Call{call}, Usage: wire.Usage{Input: c.player.recipe.FullContext, Output: 1}}); err != nil {
		return "", err
	}
	return c.compacted(token), nil
}

// compactBetweenTurns reports the full context at the end of the turn, and has the user ask the app to go on.
func (c *conversation) compactBetweenTurns(ctx context.Context) (script.Outcome, error) {
	token, withdraw := c.player.offerSummary()
	defer withdraw()
	c.closingUsage = wire.Usage{Input: c.player.recipe.FullContext, Output: 1}
	err := c.windUp(ctx)
	c.closingUsage = wire.Usage{}
	if err == nil {
		err = c.beginTurn(ctx, Turn{Verb: script.Say, Text: script.GoOn})
	}
	return c.compacted(token), err
}

// summaryPadding lengthens a summary, since some apps refuse one that is very short.
const summaryPadding = " The work so far went as planned and nothing is left open."

// offerSummary makes a summary the answer to requests outside the loop, until withdraw is called. token is its own words.
func (p *Player) offerSummary() (token string, withdraw func()) {
	token = fmt.Sprintf("Scripted summary %s.", p.newID())
	p.locked(func() { p.summary = token + strings.Repeat(summaryPadding, 12) })
	return token, func() { p.locked(func() { p.summary = "" }) }
}

// compacted is Done if the pending request goes on from the summary.
func (c *conversation) compacted(token string) script.Outcome {
	if c.pending != nil && holdsText(c.pending.Request, token) {
		return script.Done
	}
	return script.Failed
}

// subagentStep starts a subagent, takes its steps, and returns to the parent.
func (c *conversation) subagentStep(ctx context.Context, step script.Step, end *capture.StepEnd) (script.Outcome, error) {
	spawn := c.player.recipe.Subagent
	if spawn == nil {
		return script.Unsupported, nil
	}
	tool, ok := c.player.catalog.AppTool(c.pending.Request, spawn.Tool)
	if !ok || step.Type != "" && spawn.TypeField == "" {
		return script.Unsupported, nil
	}
	n := int(c.player.serial.Add(1))
	task := fmt.Sprintf("Carry out scripted task %d.", n)
	arguments := jsondoc.Doc(numbered(string(spawn.Arguments), n)).With(spawn.TaskField, jsondoc.Of(task))
	if step.Type != "" {
		arguments = arguments.With(spawn.TypeField, jsondoc.Of(step.Type))
	}
	child := c.player.newConversation(step.Label)
	child.label.Turn = c.label.Turn
	c.player.locked(func() { c.player.subagents[task] = child })

	defer child.end()
	sent := c.send(wire.Reply{Calls: []wire.Call{tool.Call(string(arguments))}})
	end.Last = sent.reply.Calls[0].ID
	started, err := c.awaitChild(ctx, child, sent)
	if !started {
		return script.Failed, err
	}
	if err := child.take(ctx, step.Steps); err != nil {
		return "", err
	}
	child.send(closingWords)
	child.end()
	if c.pending == nil {
		err = c.receive(ctx)
	}
	return script.Done, err
}

// awaitChild waits for a subagent's first request. The app may answer the parent first: with
// an error, or because the subagent runs in the background. Only from then on does time count.
func (c *conversation) awaitChild(ctx context.Context, child *conversation, spawn answered) (started bool, err error) {
	for c.pending == nil {
		select {
		case in := <-child.inbox:
			child.accept(in)
			return true, nil
		case in := <-c.inbox:
			c.accept(in)
			c.answerRetry(spawn)
		case err := <-c.player.ended:
			return false, c.player.turnEnded(err)
		case <-ctx.Done():
			return false, context.Cause(ctx)
		}
	}
	ranOut, in, err := rest(ctx, c.player.app, subagentPatience, child.inbox)
	if ranOut || err != nil {
		return false, err
	}
	child.accept(in)
	return true, nil
}
