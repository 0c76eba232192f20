// Package observe derives what reached the model from a capture. It needs no app.
//
// It gives each text a fate, such as whole, cut or dropped. A text is looked for
// only at its own place, such as the result of its call.
// An absence must pass the run's controls and a second, cruder reading of the requests.
// If either objects, the run is an error with that cause, and observes nothing.
package observe

import (
	"errors"
	"fmt"

	"github.com/dyetrace/dyetrace/engine/internal/model/provider"
	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/observe/shown"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Options turn on the costlier observations. With Crash, a run in which the app crashed is observed like any other.
// Without it, that run is an error.
// Mask keeps the lines of messages that one of the Patterns matches.
type Options struct {
	Texts, Tokens, Replies, Messages bool
	Patterns                         []string
	Crash                            bool
}

// observer holds one capture, read.
type observer struct {
	capture *capture.Capture
	catalog *toolaccess.Catalog
	// sources are the strings of the servers and workspaces, in order. byPath and pool index them.
	sources []*source
	byPath  map[string]*source
	pool    *pool
	skills  []workspace.Skill
	// markerWords has, by a string's path, the markers' words that occur in that string only.
	markerWords map[string][]string
	// messages are what the user typed.
	messages []*align.Sent
	// ownLetters and handovers are worked out on first use.
	ownLetters string
	handovers  map[*declaration.Server]*handover
	// screens is nil for a headless run.
	screens *shown.Reading

	main          *conversation
	conversations map[string]*conversation
	ends          map[string]capture.StepEnd
	// logs has what each server saw, and ways each stretch from the app to it.
	logs map[string]*mcpLog
	ways map[string][]*stretch
	// before is nil unless there is a gateway before the model. Observing sets it.
	before *earlierRun
}

// Run observes a capture. If its controls fail, the run's status is an error and it has no observation.
func Run(c *capture.Capture, options Options) result.Run {
	if c.Failure != nil && !options.judgesCrash(c) {
		return failed(c, c.Failure)
	}
	o, err := read(c)
	return o.run(c, err, options)
}

func (options Options) judgesCrash(c *capture.Capture) bool {
	return options.Crash && c.Failure != nil && c.Failure.Kind == result.Crashed
}

// run is Run for a capture that has been read. o is nil if that gave the error.
func (o *observer) run(c *capture.Capture, err error, options Options) result.Run {
	if err == nil {
		err = o.control()
	}
	// A crash explains more than a control that fails because of it.
	if c.Failure != nil && (err != nil || !options.judgesCrash(c)) {
		return failed(c, c.Failure)
	}
	run := result.Run{Facts: c.Run, Gateways: c.Gateways(), Status: result.OK}
	if err == nil {
		if run.Observed, err = o.observe(options); err != nil {
			err = cannotTell("%v", err)
		}
	}
	if err != nil {
		return failed(c, err)
	}
	if len(o.main.requests) > 0 {
		run.Model = o.main.requests[0].Model
	}
	if c.Run.Mode == result.Live {
		run.Live = o.liveFacts()
	}
	return run
}

func failed(c *capture.Capture, err error) result.Run {
	failure, isTyped := errors.AsType[*result.Failure](err)
	if !isTyped {
		failure = &result.Failure{Kind: result.BrokeOff, Message: err.Error()}
	}
	run := result.Run{Facts: c.Run, Gateways: c.Gateways()}
	run.Fail(failure)
	return run
}

func cannotTell(format string, args ...any) error {
	return &result.Failure{Kind: result.CannotTell, Message: "cannot tell: " + fmt.Sprintf(format, args...)}
}

func (o *observer) observe(options Options) (*result.Observed, error) {
	main := o.main
	own, counts, err := main.observe()
	if err != nil {
		return nil, err
	}
	if err := addLargestWhole(o.capture, own.Markers); err != nil {
		return nil, err
	}
	observed := &result.Observed{
		Markers: own.Markers, Tools: own.Tools, ToolCounts: counts, Steps: own.Steps,
		Texts: map[string]result.TextSeen{}, Results: map[string]result.ToolResultSeen{}, Subagents: map[string]result.SubagentSeen{}, Turns: len(main.requests),
		Servers: map[string]result.ServerSeen{}, Replies: main.replies(options.Replies), ToolOrder: main.toolOrder(), Person: o.person(),
		Crash: crashOf(o.capture), Requests: []result.Request{},
	}
	observed.Skills, observed.SkillCounts = main.skills()
	for _, step := range o.capture.Script {
		if subagent := o.conversations[step.Label]; step.Verb == script.Subagent && len(subagent.requests) > 0 {
			seen, _, err := subagent.observe()
			seen.Skills, _ = subagent.skills()
			observed.Subagents[step.Label] = seen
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
		inspection.Add(r.exchange.Host, r.Request, r.label.Step)
	}
	observed.Rejected = inspection.Rejections()
	o.observeModel(observed)
	if options.Texts {
		observed.Texts, err = main.texts()
		if err != nil {
			return nil, err
		}
		observed.Results = main.toolResults(observed)
	}
	o.attribute(observed, options)
	if options.Messages {
		observed.Messages = o.requestMessages()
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
