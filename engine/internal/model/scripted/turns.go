package scripted

import (
	"context"
	"errors"
	"fmt"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
)

// beginTurn has the user speak, and waits for the request that starts the turn.
func (c *conversation) beginTurn(ctx context.Context, turn Turn) error {
	c.label.Turn++
	c.cutShort = false
	if turn.Text != "" && turn.Invoke == nil { // an app puts the skill in the place of its command
		c.player.locked(func() { c.player.awaited = align.NewSent(turn.Text) })
	}
	ended, restarted, err := c.player.app.Begin(turn)
	if err != nil {
		return err
	}
	c.player.ended = ended
	if err := c.receive(ctx); errors.Is(err, errTurnEnded) {
		return fmt.Errorf("%w before any main-loop request carried the prompt", err)
	} else if err != nil || !restarted {
		return err
	}
	if err := c.awaitServers(ctx, turn.Verb != script.Prompt); err != nil {
		return err
	}
	return c.settle(ctx)
}

// endTurn answers with closing words until the app ends the turn.
func (c *conversation) endTurn(ctx context.Context) error {
	const mostEncores = 20
	for range mostEncores {
		err := errTurnEnded
		if c.pending != nil {
			err = c.say(ctx, c.closing())
		}
		if errors.Is(err, errTurnEnded) {
			return c.player.checkUnmet()
		} else if err != nil {
			return err
		}
	}
	return errors.New("the app kept asking after the script's end")
}

// closing is the reply that ends a turn: the recipe's closing call, if the request offers its tool, and else a word.
func (c *conversation) closing() wire.Reply {
	if call := c.player.recipe.Closing; call != nil {
		if tool, ok := c.player.catalog.AppTool(c.pending.Request, call.Name); ok {
			c.player.recorder.Edit(0, func(*capture.Capture) { c.pending.exchange.Closing = true })
			return wire.Reply{Calls: []wire.Call{tool.Call(string(call.Arguments))}}
		}
	}
	return wire.Reply{Text: closingWords.Text, Usage: c.closingUsage}
}

// turnFor is the turn that a user's step starts, if the app can take it.
func (p *Player) turnFor(step script.Step) (Turn, bool) {
	terminal := p.recipe.Terminal
	// Headless, a further turn may need a further process.
	goesOn := p.recipe.Resumes || terminal != nil && step.Verb != script.Resume
	switch step.Verb {
	case script.Pick:
		return Turn{Verb: step.Verb, Pick: p.pickOf(step)}, goesOn && p.recipe.Picks
	case script.Invoke:
		turn, ok := p.invocation(step)
		return turn, ok && goesOn
	case script.Mention:
		return Turn{Verb: step.Verb, Mention: p.mentionOf(step)}, terminal != nil && terminal.Mentions
	default:
		return Turn{Verb: step.Verb, Text: step.Object}, goesOn
	}
}

func (p *Player) pickOf(step script.Step) *recipe.Pick {
	server, key := step.Ref()
	prompt, _ := p.stub(server).Declared.Find(declaration.Prompts, key)
	pick := &recipe.Pick{Server: server, Name: prompt.Name(), Arguments: []recipe.Argument{}}
	// Some apps take arguments by position, so those that the prompt declares come first, in its order.
	given := step.Arguments.Parse().Map()
	add := func(name string) {
		if value, ok := given[name]; ok {
			pick.Arguments = append(pick.Arguments, recipe.Argument{Name: name, Value: value.String()})
			delete(given, name)
		}
	}
	for _, declared := range prompt.Entry.Get("arguments").Array() {
		add(declared.Get("name").Str)
	}
	for name := range step.Arguments.Parse().ForEach {
		add(name.Str)
	}
	return pick
}

// windUp ends the turn before a step of the user's. What the app asks for or shows meanwhile belongs to the step before.
func (c *conversation) windUp(ctx context.Context) error {
	next := c.label
	if c.pending != nil {
		c.label = c.pending.exchange.Label
	}
	err := c.endTurn(ctx)
	c.label = next
	c.player.recorder.Enter(next.Step, next.After)
	return err
}

func (c *conversation) userStep(ctx context.Context, step script.Step) (script.Outcome, error) {
	turn, ok := c.player.turnFor(step)
	if !ok {
		return script.Unsupported, nil
	}
	if err := c.windUp(ctx); err != nil {
		return "", err
	}
	since := c.player.mark()
	err := c.beginTurn(ctx, turn)
	method, fetches := map[script.Verb]string{script.Pick: "prompts/get", script.Mention: "resources/read"}[step.Verb]
	if got := since(method); fetches && (len(got) == 0 || got[0].ref() != step.Object) && (err == nil || errors.Is(err, errTurnEnded)) {
		return script.Failed, nil
	}
	if skill, _ := c.player.design.Skill(step.Object); step.Verb == script.Invoke && (errors.Is(err, errTurnEnded) || err == nil && !c.brought(skill.File.Body)) {
		return script.Failed, nil
	}
	return script.Done, err
}

// PlayUser takes only the user's part of the script, beside a live model.
func (p *Player) PlayUser(ctx context.Context) error {
	take := func(turn Turn, label string) error {
		p.locked(func() {
			p.label = capture.Label{Conversation: capture.Main, Turn: p.label.Turn + 1, Step: label, After: turn.Verb}
		})
		p.recorder.Enter(label, turn.Verb)
		return p.sitThrough(ctx, turn)
	}
	if err := p.logIn(ctx); err != nil {
		return err
	}
	if err := take(Turn{Verb: script.Prompt, Text: p.design.Prompt}, string(script.Prompt)); err != nil {
		return err
	}
	for _, step := range p.design.Script {
		outcome := script.Skipped
		if step.Verb.ByUser() {
			outcome = script.Unsupported
			if turn, ok := p.turnFor(step); ok {
				if err := take(turn, step.Label); err != nil {
					return err
				}
				outcome = script.Done
			}
		}
		p.recorder.Step(capture.StepEnd{Label: step.Label, Outcome: outcome})
	}
	return nil
}

// sitThrough starts a turn in which the scripted model has no part, and waits for its end.
func (p *Player) sitThrough(ctx context.Context, turn Turn) error {
	ended, _, err := p.app.Begin(turn)
	if err != nil {
		return err
	}
	select {
	case err = <-ended:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Label is where a live run stands in the script.
func (p *Player) Label() capture.Label {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.label
}
