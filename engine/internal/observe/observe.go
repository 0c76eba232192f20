// Package observe derives what reached the model from a capture. It needs no app.
package observe

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/align"
	"github.com/dyetrace/dyetrace/engine/internal/capture"
	"github.com/dyetrace/dyetrace/engine/internal/provider"
	"github.com/dyetrace/dyetrace/engine/internal/script"
	"github.com/dyetrace/dyetrace/engine/internal/way"
	"github.com/dyetrace/dyetrace/engine/internal/wire"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Options turn on the costlier observations.
type Options struct{ Texts, Tokens bool }

// observer holds one capture, read.
type observer struct {
	*capture.Capture
	catalog way.Catalog
	targets []*way.Target
	// sources are the servers' strings, in order, and byPath indexes them.
	sources []*source
	byPath  map[string]*source
	// messages are what the user typed.
	messages []*align.Sent

	main          *conversation
	conversations map[string]*conversation
	ends          map[string]capture.StepEnd
}

// Run observes a capture. If its controls fail, the run's status is an error and it has no observation.
func Run(c *capture.Capture, options Options) result.Run {
	run := result.Run{Facts: c.Run, Status: result.Error, Cause: c.Failure}
	if c.Failure != "" {
		return run
	}
	o, err := read(c)
	if err == nil {
		err = o.control()
	}
	if err != nil {
		run.Cause = err.Error()
		return run
	}
	run.Status, run.Model, run.Observed = result.OK, o.main.requests[0].Model, o.observe(options)
	return run
}

func read(c *capture.Capture) (*observer, error) {
	o := &observer{
		Capture: c, targets: way.Targets(c.Servers), byPath: map[string]*source{},
		conversations: map[string]*conversation{}, ends: map[string]capture.StepEnd{},
	}
	for _, server := range c.Servers {
		for _, text := range server.Texts() {
			s := &source{Text: text}
			o.sources, o.byPath[text.Path.String()] = append(o.sources, s), s
		}
	}
	for _, end := range c.Steps {
		o.ends[end.Label] = end
	}
	for _, message := range script.Messages(c.Prompt, c.Script) {
		o.messages = append(o.messages, align.NewSent(message))
	}
	o.main = o.conversation(capture.Main, c.Script)
	for _, step := range c.Script {
		if step.Verb == script.Subagent {
			o.conversation(step.Label, step.Steps)
		}
	}
	var parser wire.Parser
	for _, exchange := range c.Exchanges {
		conversation := o.conversations[exchange.Conversation]
		if exchange.Kind != capture.Loop || conversation == nil {
			continue
		}
		parsed, err := parser.Parse(exchange.Path, string(exchange.Body))
		if err != nil {
			return nil, fmt.Errorf("cannot read the app's request to %s: %w", exchange.Path, err)
		}
		// A live model may start subagents of its own, which never get the user's words.
		if c.Run.Mode != result.Live || slices.ContainsFunc(o.messages, parsed.Carries) {
			conversation.add(parsed, exchange)
		}
	}
	if c.Run.Mode == result.Live {
		o.labelLive()
	}
	return o, nil
}

// control makes sure that an absence would mean something.
func (o *observer) control() error {
	if len(o.main.requests) == 0 || !o.main.requests[0].Carries(o.messages[0]) {
		return errors.New("no main-loop request carried the prompt")
	}
	for _, server := range o.Servers {
		if !slices.ContainsFunc(o.MCP, func(m *capture.Message) bool { return m.Server == server.Name && m.FromApp }) {
			return fmt.Errorf("the app never contacted server %q", server.Name)
		}
	}
	for _, step := range o.Script {
		if _, ended := o.ends[step.Label]; !ended {
			return fmt.Errorf("the script never finished step %q", step.Label)
		}
	}
	if last := o.main.requests[len(o.main.requests)-1]; len(last.reply().Calls) > 0 {
		return errors.New("the app ended without answering the model's last call")
	}
	return o.checkStrayMarkers()
}

func (o *observer) observe(options Options) *result.Observed {
	main := o.main
	observed := &result.Observed{
		Markers: main.markers(), Media: main.media(), Texts: map[string]result.TextSeen{}, Steps: main.outcomes(),
		Subagents: map[string]result.SubagentSeen{}, Rejected: []result.Rejection{}, Turns: len(main.requests),
	}
	observed.Tools, observed.ToolCounts = main.tools()
	observed.Calls, observed.Servers = o.traffic()
	if len(observed.Calls) > 0 {
		observed.FirstCall = new(observed.Calls[0].Server + "/" + observed.Calls[0].Tool)
	}
	for name, conversation := range o.conversations {
		if conversation != main && len(conversation.requests) > 0 {
			tools, _ := conversation.tools()
			observed.Subagents[name] = result.SubagentSeen{Markers: conversation.markers(), Tools: tools, Steps: conversation.outcomes()}
		}
	}
	for _, r := range main.requests {
		observed.Requests = append(observed.Requests, result.Request{
			Turn: r.label.Turn, After: string(r.label.After), Step: r.label.Step, Bytes: r.exchange.Bytes, Tools: r.Declared,
		})
		for _, rejection := range provider.Find(r.exchange.Host).Rejects(r.Request) {
			if !slices.Contains(observed.Rejected, rejection) {
				observed.Rejected = append(observed.Rejected, rejection)
			}
		}
	}
	o.observeReplies(observed)
	if options.Texts {
		observed.Texts = main.texts()
	}
	if options.Tokens {
		observed.Tokens = main.tokens()
	}
	return observed
}
