// Package observe derives what reached the model from a capture. It needs no app.
//
// It gives one of three answers for a text: it arrived, it is absent, or there is no
// telling. A text is looked for only at its own place, such as the result of its call.
// An absence must pass the run's controls and a second, cruder reading of the requests.
// If either objects, the run is an error with that cause, and observes nothing.
package observe

import (
	"fmt"
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/model/provider"
	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/observe/shown"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/result"
)

// CannotTell starts the cause of a run that went as scripted, but whose capture does not show what arrived.
const CannotTell = "cannot tell: "

// Options turn on the costlier observations.
type Options struct{ Texts, Tokens, Replies bool }

// observer holds one capture, read.
type observer struct {
	capture *capture.Capture
	catalog *toolaccess.Catalog
	// sources are the servers' strings, in order, and byPath indexes them.
	sources []*source
	byPath  map[string]*source
	// messages are what the user typed.
	messages []*align.Sent
	// ownLetters is worked out on first use.
	ownLetters string
	// screens is nil for a headless run.
	screens *shown.Reading

	main          *conversation
	conversations map[string]*conversation
	ends          map[string]capture.StepEnd
	// logs are by server.
	logs map[string]*mcpLog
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
	if err == nil {
		run.Observed, err = o.observe(options)
		if err != nil {
			err = fmt.Errorf("%s%w", CannotTell, err)
		}
	}
	if err != nil {
		run.Cause = err.Error()
		return run
	}
	run.Status, run.Model = result.OK, o.main.requests[0].Model
	return run
}

func read(c *capture.Capture) (*observer, error) {
	if err := c.Way.Check(); err != nil {
		return nil, fmt.Errorf("the capture is damaged: %w", err)
	}
	o := &observer{
		capture: c, catalog: toolaccess.NewCatalog(c.Servers, c.Way), byPath: map[string]*source{},
		conversations: map[string]*conversation{}, ends: map[string]capture.StepEnd{}, logs: map[string]*mcpLog{},
	}
	for _, server := range c.Servers {
		o.logs[server.Name] = readLog(c, server.Name)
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
	if c.Run.Interface == result.Terminal {
		o.screens = o.readScreens()
	}
	return o, nil
}

func (o *observer) observe(options Options) (*result.Observed, error) {
	main := o.main
	own, counts, err := main.observe()
	if err != nil {
		return nil, err
	}
	observed := &result.Observed{
		Markers: own.Markers, Tools: own.Tools, ToolCounts: counts, Steps: own.Steps,
		Texts: map[string]result.TextSeen{}, Subagents: map[string]result.SubagentSeen{}, Turns: len(main.requests),
		Servers: map[string]result.ServerSeen{}, Replies: main.replies(options.Replies), ToolOrder: main.toolOrder(), Person: o.person(),
	}
	for _, step := range o.capture.Script {
		if subagent := o.conversations[step.Label]; step.Verb == script.Subagent && len(subagent.requests) > 0 {
			observed.Subagents[step.Label], _, err = subagent.observe()
			if err != nil {
				return nil, fmt.Errorf("in the subagent of step %q: %w", step.Label, err)
			}
		}
	}
	observed.Media, err = main.media()
	if err != nil {
		return nil, err
	}
	calls := o.receivedCalls()
	observed.Calls, observed.Numbers = describeCalls(calls), main.numbers(calls)
	for _, server := range o.capture.Servers {
		observed.Servers[server.Name] = o.traffic(server, calls)
	}
	if len(observed.Calls) > 0 {
		observed.FirstCall = new(observed.Calls[0].Server + "/" + observed.Calls[0].Tool)
	}
	inspection := provider.NewInspection()
	var earlier []piece
	for _, r := range main.requests {
		pieces := r.pieces()
		changed := firstChange(earlier, pieces)
		earlier = pieces
		observed.Requests = append(observed.Requests, result.Request{
			Turn: r.label.Turn, After: string(r.label.After), Step: r.label.Step, Bytes: r.exchange.Bytes, Tools: r.Declared,
			KeepsPrefix: changed == "", Changed: changed,
		})
		inspection.Add(r.exchange.Host, r.Request)
	}
	observed.Rejected = inspection.Rejections
	o.observeModel(observed)
	if options.Texts {
		observed.Texts, err = main.texts()
		if err != nil {
			return nil, err
		}
	}
	if options.Tokens {
		observed.Tokens = main.tokens()
	}
	return observed, nil
}

// observe gives what the main loop and a subagent have in common.
func (c *conversation) observe() (seen result.SubagentSeen, counts result.ToolCounts, err error) {
	seen.Steps = c.outcomes()
	seen.Markers, err = c.markers()
	if err == nil {
		seen.Tools, counts, err = c.tools()
	}
	return seen, counts, err
}
