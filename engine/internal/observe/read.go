package observe

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/result"
)

// MainLoop lists the requests of a run's main loop, without observing anything.
func MainLoop(c *capture.Capture) []*capture.Exchange {
	o := &observer{capture: c, messages: messagesOf(c)}
	var parser wire.Parser
	return slices.DeleteFunc(slices.Clone(c.Exchanges), func(exchange *capture.Exchange) bool {
		if exchange.Kind != capture.Loop || exchange.Conversation != capture.Main {
			return true
		} else if c.Run.Mode != result.Live {
			return false
		}
		parsed, err := parser.Parse(exchange.Path, string(exchange.Body))
		return err == nil && !o.isUsers(parsed)
	})
}

func messagesOf(c *capture.Capture) (messages []*align.Sent) {
	for _, message := range script.Messages(c.Prompt, c.Script) {
		messages = append(messages, align.NewSent(message))
	}
	return messages
}

// isUsers reports whether a request belongs to the user's conversation. It goes by the user's words,
// which a subagent of a live model never gets.
func (o *observer) isUsers(parsed *wire.Request) bool {
	return o.capture.Run.Mode != result.Live || slices.ContainsFunc(o.messages, parsed.Carries)
}

func read(c *capture.Capture) (*observer, error) {
	if err := c.Way.Check(); err != nil {
		return nil, fmt.Errorf("the capture is damaged: %w", err)
	}
	o := &observer{
		capture: c, catalog: toolaccess.NewCatalog(c.Servers, c.Way), byPath: map[string]*source{}, skills: c.Skills(),
		conversations: map[string]*conversation{}, ends: stepEnds(c), logs: map[string]*mcpLog{}, ways: map[string][]*stretch{},
		messages: messagesOf(c), markerWords: markerWords(c.Markers), handovers: map[*declaration.Server]*handover{},
	}
	for _, text := range c.Texts() {
		s := &source{Source: text.Source, Value: text.Value}
		o.sources, o.byPath[s.String()] = append(o.sources, s), s
	}
	for _, server := range c.Servers {
		way := readWay(c, server)
		o.ways[server.Name], o.logs[server.Name] = way, way[len(way)-1].mcpLog
		o.catalog.Rename(server.Name, way[0].renamed)
		o.fillPlaceholders(server)
	}
	o.pool = newPool(o.sources)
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
		if o.isUsers(parsed) {
			conversation.add(parsed, exchange)
		}
	}
	if c.Run.Mode == result.Live {
		o.labelLive()
	} else {
		for _, conversation := range o.conversations {
			conversation.labelSearches()
		}
	}
	if c.Run.Interface == result.Terminal {
		o.screens = o.readScreens()
	}
	return o, nil
}

// stepEnds has how each step ended, by its label. After a crash, the step under way has crashed and the later ones are skipped.
func stepEnds(c *capture.Capture) map[string]capture.StepEnd {
	ends := map[string]capture.StepEnd{}
	for _, end := range c.Steps {
		ends[end.Label] = end
	}
	// finish ends the steps that have no end, and reports whether the crash was in one of them.
	var finish func(steps []script.Step) bool
	finish = func(steps []script.Step) (holdsCrash bool) {
		for _, step := range steps {
			outcome := script.Skipped
			if finish(step.Steps) || step.Label == c.Failure.Step {
				outcome, holdsCrash = script.Crashed, true
			}
			if _, ended := ends[step.Label]; !ended {
				ends[step.Label] = capture.StepEnd{Label: step.Label, Outcome: outcome}
			}
		}
		return holdsCrash
	}
	if crashOf(c) != nil {
		finish(c.Script)
	}
	return ends
}

func crashOf(c *capture.Capture) *result.Crash {
	if c.Failure == nil || c.Failure.Kind != result.Crashed {
		return nil
	}
	return &result.Crash{Step: c.Failure.Step, Error: steady(cmp.Or(c.Failure.Output, c.Failure.Message))}
}
