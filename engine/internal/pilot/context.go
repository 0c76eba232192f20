package pilot

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/script"
	"github.com/dyetrace/dyetrace/engine/internal/wire"
)

// compactStep reports a full context. It is done if the app asks for a summary and goes on from it.
func (c *conversation) compactStep(ctx context.Context) (script.Outcome, error) {
	call, ok := c.idleCall()
	if !ok || c.recipe.FullContext == 0 {
		return script.Unsupported, nil
	}
	token := fmt.Sprintf("Scripted summary %d.", c.serial.Add(1))
	// Some apps refuse a summary that is very short.
	c.locked(func() {
		c.summary = token + strings.Repeat(" The work so far went as planned and nothing is left open.", 12)
	})
	defer c.locked(func() { c.summary = "" })
	c.send(wire.Reply{Calls: []wire.Call{call}, Usage: wire.Usage{Input: c.recipe.FullContext, Output: 1}})
	if err := c.receive(ctx, nil); err != nil {
		return "", err
	}
	for _, text := range c.pending.Texts {
		if strings.Contains(text.Value, token) {
			return script.Done, nil
		}
	}
	return script.Failed, nil
}

// subagentTimeout is how long a subagent that is to run in the background may take to start.
const subagentTimeout = 20 * time.Second

// subagentStep starts a subagent, takes its steps, and returns to the parent.
func (c *conversation) subagentStep(ctx context.Context, step script.Step) (script.Outcome, error) {
	spawn := c.recipe.Subagent
	if spawn == nil {
		return script.Unsupported, nil
	}
	tool, ok := c.pending.Tool(spawn.Tool)
	if !ok || step.Type != "" && spawn.TypeField == "" {
		return script.Unsupported, nil
	}
	n := int(c.serial.Add(1))
	task := fmt.Sprintf("Carry out scripted task %d.", n)
	arguments := jsondoc.Doc(numbered(string(spawn.Arguments), n)).With(spawn.TaskField, jsondoc.Of(task))
	if step.Type != "" {
		arguments = arguments.With(spawn.TypeField, jsondoc.Of(step.Type))
	}
	child := c.newConversation(step.Label)
	child.label.Turn = c.label.Turn
	c.locked(func() { c.subagents[task] = child })

	c.send(wire.Reply{Calls: []wire.Call{tool.Call(string(arguments))}})
	err := child.receive(ctx, time.After(subagentTimeout))
	outcome := script.Failed
	if err == nil {
		if outcome, err = script.Done, child.take(ctx, step.Steps); err == nil {
			child.send(closingWords)
		}
	}
	close(child.over)
	if err != nil && !errors.Is(err, errNoRequest) {
		return "", err
	}
	return outcome, c.receive(ctx, nil)
}
