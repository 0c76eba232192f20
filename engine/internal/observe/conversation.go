package observe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
)

// conversation is the requests of the main loop or of one subagent.
type conversation struct {
	observer *observer
	steps    []script.Step
	requests []*request
	// samples are the distinct texts of the requests, in the order in which they came.
	samples   []*sample
	byText    map[sampleKey]*sample
	byContent map[*wire.Content][]*sample
	// results has the id of each call's result, with the first request that holds it.
	results []callResult

	// These are worked out on first use.
	matches    map[*toolaccess.Target]toolaccess.Match
	delivered  []delivery
	rawLetters string
	lastOfStep map[string]*request
	replying   map[place]*string
	found      finds
	marked     []trace
	// These three are about the app's list of skills.
	lists        []*sample
	listLetters  string
	listedSkills []listing
}

type callResult struct {
	id    string
	first *request
}

// answeredIn is the first request that holds the result of a call, or nil.
func (c *conversation) answeredIn(call string) *request {
	for _, found := range c.results {
		if (wire.Text{Call: found.id}).Answers(call) {
			return found.first
		}
	}
	return nil
}

// request is one request of a conversation.
type request struct {
	*wire.Request
	exchange *capture.Exchange
	label    capture.Label
	// number counts from 1.
	number  int
	samples []*sample
}

func (r *request) reply() wire.Reply { return r.Format.Decode(r.exchange.Reply) }

// sample is a text that the model was shown, and where it first stood.
type sample struct {
	wire.Text
	first *request
	// holders has each request that holds the text, once for each copy.
	holders  []*request
	partPath string
	prepared *align.Seen
}

type sampleKey struct {
	value, call string
	place       wire.Place
}

func (s *sample) seen() *align.Seen {
	if s.prepared == nil {
		s.prepared = align.NewSeen(s.Value)
	}
	return s.prepared
}

func (o *observer) conversation(name string, steps []script.Step) *conversation {
	o.conversations[name] = &conversation{
		observer: o, steps: steps, byText: map[sampleKey]*sample{}, byContent: map[*wire.Content][]*sample{},
		replying: map[place]*string{},
	}
	return o.conversations[name]
}

func (c *conversation) add(parsed *wire.Request, exchange *capture.Exchange) {
	r := &request{Request: parsed, exchange: exchange, label: exchange.Label, number: len(c.requests) + 1}
	c.requests = append(c.requests, r)
	for _, part := range parsed.Parts {
		samples, known := c.byContent[part.Content]
		if !known {
			for _, id := range part.Results {
				c.results = append(c.results, callResult{id, r})
			}
			for _, text := range part.Texts {
				if text.Place.IsContext() {
					samples = append(samples, c.sample(r, part, text))
				}
			}
			c.byContent[part.Content] = samples
		}
		r.samples = append(r.samples, samples...)
		for _, s := range samples {
			s.holders = append(s.holders, r)
		}
	}
}

func (c *conversation) sample(r *request, part wire.Part, text wire.Text) *sample {
	key := sampleKey{text.Value, text.Call, text.Place}
	s := c.byText[key]
	if s == nil {
		s = &sample{Text: text, first: r, partPath: part.Path}
		c.byText[key], c.samples = s, append(c.samples, s)
		if text.Place == wire.User {
			c.blankMessages(s)
		}
	}
	return s
}

// distinctParts yields each part once, with the first request that held it.
func (c *conversation) distinctParts(yield func(*request, wire.Part) bool) {
	visited := map[*wire.Content]bool{}
	for _, r := range c.requests {
		for _, part := range r.Parts {
			if !visited[part.Content] && !yield(r, part) {
				return
			}
			visited[part.Content] = true
		}
	}
}

// blankMessages takes the user's own words out of a sample: they are no sighting.
// If a server says the same, only a sample that is little more than the message is the user's.
func (c *conversation) blankMessages(s *sample) {
	const wrapper = 40
	for _, message := range c.observer.messages {
		spans := message.Occurrences(s.seen())
		if len(spans) == 0 {
			continue
		}
		alone := len(s.Value) <= spans[0][1]-spans[0][0]+wrapper
		if !alone && c.observer.pool.holds(message.Collapsed(), func(*source) bool { return true }) {
			continue
		}
		for _, span := range spans {
			s.Value = s.Value[:span[0]] + strings.Repeat("\x00", span[1]-span[0]) + s.Value[span[1]:]
		}
		s.prepared = nil
	}
}

// byStep gives a property of each step's last request. A step that caused no request is judged by the request before it.
func byStep[T any](c *conversation, property func(*request) T) map[string]T {
	if c.lastOfStep == nil && len(c.requests) > 0 {
		latest := map[string]*request{}
		for _, r := range c.requests {
			latest[r.label.Step] = r
		}
		last := cmp.Or(latest[string(script.Prompt)], c.requests[0])
		c.lastOfStep = map[string]*request{string(script.Prompt): last}
		for _, step := range c.steps {
			if r := latest[step.Label]; r != nil && r.number > last.number {
				last = r
			}
			c.lastOfStep[step.Label] = last
		}
	}
	during := make(map[string]T, len(c.lastOfStep))
	for label, r := range c.lastOfStep {
		during[label] = property(r)
	}
	return during
}

// ready is the last request before the first step. It is empty if the app crashed before it made any.
func (c *conversation) ready() *request {
	if len(c.requests) == 0 {
		return &request{Request: &wire.Request{}}
	}
	n := slices.IndexFunc(c.requests, func(r *request) bool { return r.label.After != script.Prompt })
	if n < 0 {
		n = len(c.requests)
	}
	return c.requests[max(0, n-1)]
}

func (c *conversation) outcomes() []string {
	outcomes := make([]string, len(c.steps))
	for i, step := range c.steps {
		outcomes[i] = string(c.observer.ends[step.Label].Outcome)
	}
	return outcomes
}
