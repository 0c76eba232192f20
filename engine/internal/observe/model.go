package observe

import (
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/result"
)

// observeModel reads what the model said. The scripted model's harmless turns are no search.
func (o *observer) observeModel(observed *result.Observed) {
	requests := o.main.requests
	for i, r := range requests {
		reply := r.reply()
		idle := o.capture.Run.Mode == result.Scripted && (i+1 == len(requests) || !seeks(requests[i+1].label.After))
		observed.Searched = observed.Searched || !idle && slices.ContainsFunc(reply.Calls, o.catalog.Way(r.Request).IsSearch)
		observed.CodeMode = observed.CodeMode || toolaccess.IsCodeMode(o.catalog.Way(r.Request))
		observed.Answer = strings.Clone(reply.Text)
	}
	for _, exchange := range o.capture.Exchanges {
		if format := wire.ForPath(exchange.Path); o.capture.Run.Mode == result.Live && format != nil {
			usage := format.Decode(exchange.Reply).Usage
			observed.Usage.Input += usage.Input
			observed.Usage.Output += usage.Output
		}
	}
}

func seeks(verb script.Verb) bool { return verb == script.Find || verb == script.Call }

// liveVerbs name what a live model did by what the servers received.
var liveVerbs = map[string]script.Verb{
	"tools/call": script.Call, "resources/read": script.Read, "resources/list": script.Resources, "resources/templates/list": script.Templates,
}

// labelLive works out what each request of a live run came after, which no script says.
func (o *observer) labelLive() {
	for i := 1; i < len(o.main.requests); i++ {
		before, r := o.main.requests[i-1], o.main.requests[i]
		if r.label.Turn != before.label.Turn {
			continue
		}
		calls := before.reply().Calls
		r.label.After = before.label.After
		if slices.ContainsFunc(calls, o.catalog.Way(before.Request).IsSearch) {
			r.label.After = script.Find
		}
		// A listing counts only if the model asked for one; apps also list on their own.
		listed := slices.ContainsFunc(calls, func(call wire.Call) bool { return strings.Contains(strings.ToLower(call.Name+call.Input), "resource") })
		if listed && r.label.After == before.label.After {
			r.label.After = script.Resources
		}
		for _, m := range o.capture.MCP {
			verb, ok := liveVerbs[m.Body.Get("method").Str]
			if ok && between(m, before.exchange, r.exchange) && (listed || verb == script.Call) {
				r.label.After = verb
			}
		}
	}
}

func between(m *capture.Message, from, to *capture.Exchange) bool {
	return m.FromApp && m.At > from.At && m.At < to.At
}

// labelSearches corrects the labels of a scripted run. A step such as a call may first have to search for its tool.
// Until a request holds the reply to the step's own call, it comes after "find".
func (c *conversation) labelSearches() {
	// calls has the ids of each such step's calls.
	calls := map[string][]string{}
	for _, step := range c.steps {
		for _, single := range script.Singly([]script.Step{step}) {
			if slices.Contains([]script.Verb{script.Call, script.Read, script.Skill, script.Resources, script.Templates}, single.Verb) {
				calls[step.Label] = append(calls[step.Label], c.observer.ends[single.Label].Call)
			}
		}
	}
	for _, r := range c.requests {
		isAnswered := func(id string) bool {
			first := c.answeredIn(id)
			return first != nil && first.number <= r.number
		}
		if ids, mayHaveSearched := calls[r.label.Step]; mayHaveSearched && !slices.ContainsFunc(ids, isAnswered) {
			r.label.After = script.Find
		}
	}
}
