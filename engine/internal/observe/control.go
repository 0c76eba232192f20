package observe

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
)

// control makes sure that an absence would mean something.
func (o *observer) control() error {
	crashed := crashOf(o.capture) != nil
	if len(o.main.requests) == 0 && !crashed || len(o.main.requests) > 0 && !o.main.requests[0].Carries(o.messages[0]) {
		return errors.New("no main-loop request carried the prompt")
	}
	if err := o.checkBridges(); err != nil {
		return err
	}
	for _, pattern := range o.capture.Remote {
		if !slices.ContainsFunc(o.capture.Exchanges, func(e *capture.Exchange) bool { return e.Declared == pattern }) {
			return fmt.Errorf("the app never asked for %s, so the reply that the study declares had no effect", pattern)
		}
	}
	endedTurn := crashed
	for _, step := range o.capture.Script {
		end, ended := o.ends[step.Label]
		if !ended {
			return fmt.Errorf("the script never finished step %q", step.Label)
		}
		endedTurn = endedTurn || end.EndedTurn
		if !end.EndedTurn && o.main.leftRunning(end) {
			return cannotTell("the script went on while the call of step %q was still running", step.Label)
		}
	}
	if last := len(o.main.requests) - 1; !endedTurn && len(o.main.requests[last].reply().Calls) > 0 && !o.main.requests[last].exchange.Closing {
		return errors.New("the app ended without answering the model's last call")
	}
	return cmp.Or(o.checkScreens(), o.checkStrayMarkers())
}

// leftRunning reports whether the last result of a step only says that the app is still at work.
func (c *conversation) leftRunning(end capture.StepEnd) bool {
	calls := end.Calls()
	at := slices.IndexFunc(c.samples, func(s *sample) bool { return s.Answers(calls[len(calls)-1]) })
	if at < 0 {
		return false
	}
	_, running := c.observer.catalog.Way(c.samples[at].first.Request).Wait([]string{c.samples[at].Value})
	return running
}

// checkStrayMarkers refuses a run in which a marker stands only in a field that the format does not know.
func (o *observer) checkStrayMarkers() error {
	for _, r := range o.main.requests {
		for part, text := range r.Texts {
			if text.Place != wire.Other {
				continue
			}
			for _, m := range o.capture.Markers {
				holds := func(s *sample) bool { return strings.Contains(s.Value, m.Word) }
				if !m.Own && strings.Contains(text.Value, m.Word) && !slices.ContainsFunc(r.samples, holds) {
					return fmt.Errorf("marker %q is in the request's field %s, which dyetrace cannot tell to be context or not", m.Name, part.Path+text.Path)
				}
			}
		}
	}
	return nil
}
