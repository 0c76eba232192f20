package capture

import (
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/result"
)

// DropAppsWords removes what the app and its gateways printed, also where the Failure quotes it.
func (c *Capture) DropAppsWords() {
	c.Output = ""
	for _, hop := range c.Hops {
		hop.Output = ""
	}
	if c.Failure != nil {
		c.Failure = &result.Failure{Kind: c.Failure.Kind, Message: c.Failure.Message, Step: c.Failure.Step}
	}
}

// EndBeforeCalls makes the capture that of a run whose script stopped before its first call.
// It ends with the request that the scripted model answered by starting on that step.
func (c *Capture) EndBeforeCalls() {
	first := slices.IndexFunc(c.Script, func(step script.Step) bool { return step.Verb == script.Call })
	if first < 0 {
		return
	}
	isLater := func(label string) bool {
		return slices.ContainsFunc(c.Script[first:], func(step script.Step) bool { return step.Label == label })
	}
	var last *Exchange
	for _, exchange := range c.Exchanges {
		if exchange.Kind == Loop && isLater(exchange.Step) {
			break
		} else if exchange.Kind == Loop {
			last = exchange
		}
	}
	c.Steps = slices.DeleteFunc(c.Steps, func(end StepEnd) bool { return isLater(end.Label) })
	c.DropAppsWords()
	if last == nil {
		return // the model was never asked, so nothing was called
	}
	last.Reply = ""
	c.Exchanges = slices.DeleteFunc(c.Exchanges, func(e *Exchange) bool { return e.At > last.At })
	c.MCP = slices.DeleteFunc(c.MCP, func(m *Message) bool { return m.At > last.At })
	c.Events = slices.DeleteFunc(c.Events, func(e Event) bool { return e.At > last.At })
	for _, hop := range c.Hops {
		hop.Exchanges = slices.DeleteFunc(hop.Exchanges, func(e *Exchange) bool { return e.At > last.At })
		for _, e := range hop.Exchanges {
			if e.Origin == last.Origin {
				e.Reply = ""
			}
		}
		hop.MCP = slices.DeleteFunc(hop.MCP, func(m *Message) bool { return m.At > last.At })
		hop.Events = slices.DeleteFunc(hop.Events, func(e Event) bool { return e.At > last.At })
	}
	c.Screens = slices.DeleteFunc(c.Screens, func(s Screen) bool { return s.At > last.At })
}
