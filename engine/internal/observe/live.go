package observe

import (
	"slices"
	"strings"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/result"
)

func (o *observer) liveFacts() *result.LiveFacts {
	facts := &result.LiveFacts{Models: []string{}}
	for _, r := range o.main.requests {
		if !r.exchange.Closing && !slices.Contains(facts.Models, r.Model) {
			facts.Models = append(facts.Models, strings.Clone(r.Model))
		}
	}
	for _, exchange := range o.capture.Exchanges {
		model := wire.ModelOf(exchange.Path, exchange.Body)
		if exchange.Kind != capture.Other && !exchange.Closing && model != "" && !slices.Contains(facts.Models, model) && !slices.Contains(facts.SideModels, model) {
			facts.SideModels = append(facts.SideModels, strings.Clone(model))
		}
	}
	if calls := o.receivedCalls(); len(calls) > 0 {
		facts.FirstCallIn = o.requestsBefore(calls[0].first.At)
	}
	if event, found := o.capture.FirstUnrecorded(); found {
		facts.Unrecorded, facts.UnrecordedIn = event.Server+"/"+event.Detail, o.requestsBefore(event.At)
	}
	return facts
}

func (o *observer) requestsBefore(moment time.Duration) (count int) {
	for _, r := range o.main.requests {
		if r.exchange.At < moment {
			count++
		}
	}
	return count
}
