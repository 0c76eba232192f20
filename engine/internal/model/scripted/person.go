package scripted

import (
	"context"
	"errors"
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
)

// Intent is what the person at a terminal does about each dialog of a call.
type Intent struct {
	Refuse bool
	// Form is nil unless the person fills in the server's form.
	Form []recipe.Field
}

// canTake reports whether the user can do what a call step asks of them.
func (p *Player) canTake(step script.Step) bool {
	t := p.recipe.Terminal
	if t == nil {
		return !step.Refuse && step.Form == "" && (!step.Interrupt || p.recipe.Interrupt != nil)
	}
	return (!step.Interrupt || t.Interrupt != nil) && (!step.Refuse || t.Approval != nil && p.recipe.Settings.Ask) && (step.Form == "" || t.Form != nil)
}

// intentOf is for a step that the user can take.
func (p *Player) intentOf(step script.Step) Intent {
	intent := Intent{Refuse: step.Refuse}
	if !step.FillsForm() {
		return intent
	}
	intent.Form = []recipe.Field{}
	server, tool := step.Ref()
	values := step.Form.Parse().Map()
	for name, schema := range p.stub(server).Declared.FormOf(tool).Get("requestedSchema.properties").ForEach {
		field := recipe.Field{Name: name.Str, Kind: "text", Value: values[name.Str].String()}
		if options := declaration.Choices(schema); options != nil {
			field.Kind, field.Index = "choice", slices.Index(options, field.Value)
		} else if schema.Get("type").Str == "boolean" {
			field.Kind = "boolean"
		}
		intent.Form = append(intent.Form, field)
	}
	return intent
}

// judgeDialogs corrects the outcome of a call at which the person was to refuse, or to answer a form.
func (p *Player) judgeDialogs(call plannedCall) {
	answers := p.recorder.Answers(call.step.Label)
	switch {
	case call.step.Refuse && slices.Contains(answers, capture.Refused) && call.end.Landed == "":
		call.end.Outcome = script.Done
	case call.step.Refuse, call.step.Form != "" && !slices.Contains(answers, capture.Filled) && !slices.Contains(answers, capture.Declined):
		call.end.Outcome = script.Failed
	}
}

// mentionOf is the resource, or the template with its URI, that a step mentions.
func (p *Player) mentionOf(step script.Step) *recipe.Mention {
	server, key := step.Ref()
	if step.URI != "" {
		template, _ := p.stub(server).Declared.Find(declaration.Templates, key)
		return &recipe.Mention{Server: server, Name: template.Name(), URI: step.URI}
	}
	resource, _ := p.stub(server).Declared.Find(declaration.Resources, key)
	return &recipe.Mention{Server: server, Name: resource.Name(), URI: resource.Entry.Get("uri").Str}
}

// compactByCommand has the person give the app's own command, and then ask it to go on.
func (c *conversation) compactByCommand(ctx context.Context) (script.Outcome, error) {
	p := c.player
	if p.recipe.Terminal == nil || p.recipe.Terminal.Compact == nil {
		return script.Unsupported, nil
	}
	// An app may keep a conversation that it takes to be smaller than its summary. This size is too small to make one compact unasked.
	c.closingUsage = wire.Usage{Input: p.recipe.FullContext / 10, Output: 1}
	err := c.windUp(ctx)
	c.closingUsage = wire.Usage{}
	if err != nil {
		return "", err
	}
	token, withdraw := p.offerSummary()
	defer withdraw()
	ended, _, err := p.app.Begin(Turn{Verb: script.Compact})
	if err != nil {
		return "", err
	}
	p.ended = ended
	// Some apps go on by themselves after the summary.
	if err := c.receive(ctx); err != nil && !errors.Is(err, errTurnEnded) {
		return "", err
	}
	if err := c.endTurn(ctx); err != nil {
		return "", err
	}
	withdraw()
	if err := c.beginTurn(ctx, Turn{Verb: script.Say, Text: script.GoOn}); err != nil {
		return "", err
	}
	return c.compacted(token), nil
}
