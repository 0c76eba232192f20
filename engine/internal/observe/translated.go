package observe

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/result"
)

// earlierRun is a run as it would have been if the model had stood in the place of the last gateway before it.
// It is observed like any other, so both sides of that gateway are measured in the same way.
type earlierRun struct {
	gateway  string
	observer *observer
	// observed is nil if there is no telling.
	observed *result.Observed
	// breaksSearch says that the gateway kept the app's search for tools from the model, or gave the app another search than the model made.
	breaksSearch bool
}

// beforeTranslator is nil if the run has no gateway before its model.
func (o *observer) beforeTranslator(options Options) *earlierRun {
	c, gateway := withoutTranslator(o.capture)
	if c == nil {
		return nil
	}
	earlier := &earlierRun{gateway: gateway}
	var err error
	if earlier.observer, err = read(c); err == nil && len(earlier.observer.main.requests) > 0 {
		earlier.observed, _ = earlier.observer.observe(Options{Texts: options.Texts}) // an error makes the hop unknown
		earlier.breaksSearch = o.brokeSearch(earlier.observer)
	}
	return earlier
}

// brokeSearch reports whether a request lacks the search that it has in an earlier run,
// or any of the model's searches is another, or none, in that run's replies.
func (o *observer) brokeSearch(earlier *observer) bool {
	for name, c := range o.conversations {
		hadSearch, got := map[int]bool{}, map[int][]wire.Call{}
		for _, r := range earlier.conversations[name].requests {
			hadSearch[r.exchange.Origin], got[r.exchange.Origin] = toolaccess.Searches(earlier.catalog.Way(r.Request)), r.reply().Calls
		}
		for _, r := range c.requests {
			way := o.catalog.Way(r.Request)
			if hadSearch[r.exchange.Origin] && !toolaccess.Searches(way) {
				return true
			}
			for _, made := range r.reply().Calls {
				if way.IsSearch(made) && !slices.ContainsFunc(got[r.exchange.Origin], func(call wire.Call) bool { return isSameCall(made, call) }) {
					return true
				}
			}
		}
	}
	return false
}

// isSameCall compares a call that the model made with one that the app got.
func isSameCall(made, got wire.Call) bool {
	input := gjson.Parse(made.Input)
	if made.Kind != wire.Custom && got.Kind == wire.Custom {
		made.Input = input.Get("@values.0").Str // the gateway had made a function of the tool
	}
	return made.Name == got.Name && (made.Input == got.Input || gjson.Valid(made.Input) && reflect.DeepEqual(input.Value(), gjson.Parse(got.Input).Value()))
}

func (e *earlierRun) observedOrNone() *result.Observed {
	return cmp.Or(cmp.Or(e, &earlierRun{}).observed, &result.Observed{})
}

// changesSchema reports whether the gateway gave a tool another input schema than it got.
func (e *earlierRun) changesSchema(conversation, ref string, came toolaccess.Offer) bool {
	for target, went := range e.observer.conversations[conversation].resolved() {
		if target.Ref == ref {
			return went.Declaration != came.Declaration || differs(went.Schema, came.Schema)
		}
	}
	return false
}

// withoutTranslator is a copy of a capture whose requests are those that went into its last gateway before the model, or nil.
func withoutTranslator(c *capture.Capture) (_ *capture.Capture, gateway string) {
	translators := c.Translators()
	if len(translators) == 0 {
		return nil, ""
	}
	last, earlier := translators[len(translators)-1], *c
	earlier.Hops = slices.DeleteFunc(slices.Clone(c.Hops), func(hop *capture.Hop) bool { return hop == last })
	earlier.Exchanges, earlier.Probes, earlier.Steps = nil, nil, nil
	cameOut := map[int]*capture.Exchange{}
	for _, exchange := range slices.Backward(c.Exchanges) {
		cameOut[exchange.Origin] = exchange
	}
	// Some formats have no ids for calls, so a gateway makes up its own.
	ids := map[string]string{}
	var parser wire.Parser
	for _, exchange := range last.Exchanges {
		own, out := *exchange, cmp.Or(cameOut[exchange.Origin], &capture.Exchange{Kind: capture.Side})
		own.Kind, own.Label, own.Waited, own.Closing = out.Kind, out.Label, out.Waited, out.Closing
		earlier.Exchanges = append(earlier.Exchanges, &own)
		if own.Kind != capture.Loop {
			continue
		}
		went, wentErr := parser.Parse(own.Path, string(own.Body))
		came, cameErr := parser.Parse(out.Path, string(out.Body))
		if wentErr == nil && cameErr == nil {
			pairResults(came.Results(), went.Results(), c.Steps, ids)
		}
	}
	for _, end := range c.Steps {
		end.Call, end.Last, end.Waits = cmp.Or(ids[end.Call], end.Call), cmp.Or(ids[end.Last], end.Last), slices.Clone(end.Waits)
		for i, id := range end.Waits {
			end.Waits[i] = cmp.Or(ids[id], id)
		}
		earlier.Steps = append(earlier.Steps, end)
	}
	return &earlier, last.Name
}

// pairResults notes the id under which each of the steps' results went into a gateway, if as many came out.
func pairResults(came, went []string, steps []capture.StepEnd, ids map[string]string) {
	if len(came) != len(went) {
		return
	}
	for _, end := range steps {
		for _, call := range append(end.Calls(), end.Last) {
			if at := slices.IndexFunc(came, func(id string) bool { return (wire.Text{Call: id}).Answers(call) }); at >= 0 {
				ids[call] = went[at]
			}
		}
	}
}
