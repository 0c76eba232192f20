package run

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/model/live"
	"github.com/dyetrace/dyetrace/engine/internal/model/provider"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/excerpt"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// ProviderError is a live model's failure to answer a request of the loop.
type ProviderError struct {
	// Transient says that a later attempt may succeed.
	Transient bool
	// hopeless says that not even the app can get over it, as it can over a context that is too long.
	hopeless bool
	message  string
}

func (e *ProviderError) Error() string { return e.message }

// maxFailures is how often in a row an app may retry before the run is given up.
const maxFailures = 4

// forward has a live model answer. A failure passes through to the app, which may well retry.
func (rt *router) forward(w http.ResponseWriter, r *http.Request, sent []byte, request *wire.Request, exchange *capture.Exchange) {
	inLoop := exchange.Kind == capture.Loop
	if inLoop {
		// It counts as context only once it has been answered.
		label := rt.player.Label()
		rt.recorder.Edit(0, func(*capture.Capture) { exchange.Kind, exchange.Label = capture.Failed, label })
	}
	if err := rt.admit(exchange); err != nil {
		rt.abort(err)
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	rt.agent.Forwarder.Forward(w, r, sent, func(outcome live.Outcome) {
		reply := wire.ForPath(exchange.Path).Decode(outcome.Body)
		if used := reply.Usage.Input + reply.Usage.Output; used > 0 {
			rt.agent.Budget.Spend(used)
		} else if outcome.Status == http.StatusOK && request != nil {
			rt.agent.Budget.Spend((exchange.Bytes + len(reply.Text)) / 4) // so that a cap holds where no counts come
		}
		if request != nil && redactReply(&reply, rt.agent.Forwarder) {
			_, outcome.Body = request.Encode(reply)
		}
		failure := judge(outcome, reply)
		rt.recorder.Edit(len(outcome.Body), func(*capture.Capture) {
			exchange.Status, exchange.Reply = outcome.Status, outcome.Body
			if inLoop && failure == nil {
				exchange.Kind = capture.Loop
			}
		})
		// An app may retry a router's or a title's request for minutes too.
		if (inLoop || failure != nil && failure.hopeless) && rt.ctx.Err() == nil {
			rt.count(failure)
		}
	})
}

// close answers in a live model's place once a recording has had no answer. What the model did next would rest on a made-up result.
func (rt *router) close(w http.ResponseWriter, request *wire.Request, exchange *capture.Exchange) {
	label := rt.player.Label()
	rt.recorder.Edit(0, func(*capture.Capture) {
		if exchange.Closing = true; exchange.Kind == capture.Loop {
			exchange.Label = label
		}
	})
	contentType, body := request.Encode(wire.Reply{ID: fmt.Sprint("closing", int64(exchange.At)), Text: "The run ends here, since the recording has no answer."})
	rt.answer(w, exchange, contentType, body)
}

// admit says why a request may not go out, or nil.
func (rt *router) admit(exchange *capture.Exchange) error {
	if exchange.Host != rt.agent.Forwarder.Host {
		return fmt.Errorf("the app called a model at %s, and the key is for %s", exchange.Host, rt.agent.Forwarder.Host)
	}
	if tool := provider.BilledTool(exchange.Body); tool != "" {
		return fmt.Errorf("the app offered the provider's %s tool, which is billed apart and which no cap counts, so the request was not sent", tool)
	}
	rt.mu.Lock()
	defer rt.mu.Unlock()
	rt.forwarded++
	return rt.agent.Budget.Allow(rt.forwarded)
}

func judge(outcome live.Outcome, reply wire.Reply) *ProviderError {
	const quoted = 400
	switch status := outcome.Status; {
	case status == http.StatusOK && reply.Complete:
		return nil
	case reply.Failure != nil && (status == http.StatusOK || reply.Failure.Unpaid):
		return &ProviderError{
			Transient: !reply.Failure.Final, hopeless: reply.Failure.Unpaid,
			message: fmt.Sprintf("the provider answered %d with the error %s: %s", status, reply.Failure.Code, excerpt.Start(reply.Failure.Message, quoted)),
		}
	case status == http.StatusOK:
		return &ProviderError{Transient: true, message: "the provider's reply broke off"}
	case outcome.Err != nil:
		return &ProviderError{Transient: true, message: fmt.Sprintf("the provider could not be reached: %v", outcome.Err)}
	default:
		transient := status >= http.StatusInternalServerError || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout
		return &ProviderError{Transient: transient, message: fmt.Sprintf("the provider answered %d %s: %s", status, http.StatusText(status), excerpt.Start(outcome.Body, quoted))}
	}
}

func (rt *router) count(failure *ProviderError) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	rt.failure = failure
	if failure == nil {
		rt.failures = 0
		return
	}
	rt.failures++
	if rt.failures >= maxFailures || failure.hopeless {
		rt.abort(failure)
	}
}

// providerFailure is the failure that the app did not get over, if any. A run
// that ends on one must count as an error, never as a miss.
func (rt *router) providerFailure(c *capture.Capture) error {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	if rt.failure != nil {
		return rt.failure
	}
	// An app that acts on a part of a reply, or moves on to the next turn, has not retried.
	for i, exchange := range c.Exchanges {
		if exchange.Kind != capture.Failed || exchange.Status == 0 {
			continue
		}
		partial := wire.ForPath(exchange.Path).Decode(exchange.Reply)
		retried := slices.ContainsFunc(c.Exchanges[i:], func(later *capture.Exchange) bool {
			return later.Kind == capture.Loop && later.Turn == exchange.Turn
		})
		if !retried || len(partial.Calls) > 0 {
			return &ProviderError{Transient: true, message: "the provider's reply broke off, and the app went on without the whole of it"}
		}
	}
	return nil
}

// redactReply takes out a key that came in pieces, over several events. It reports whether there was one.
func redactReply(reply *wire.Reply, forwarder *live.Forwarder) (found bool) {
	clean := func(text *string) {
		redacted := forwarder.Redact(*text)
		found, *text = found || redacted != *text, redacted
	}
	clean(&reply.Text)
	for i := range reply.Calls {
		clean(&reply.Calls[i].Input)
	}
	return found
}

// redact takes the key out of whatever the app made of such pieces.
func redact(c *capture.Capture, forwarder *live.Forwarder) {
	for _, exchange := range c.Exchanges {
		exchange.Body = jsondoc.Doc(forwarder.Redact(string(exchange.Body)))
	}
	for i, event := range c.Events {
		c.Events[i].Detail = forwarder.Redact(event.Detail)
	}
	for _, message := range c.AllMCP() {
		message.Body = jsondoc.Doc(forwarder.Redact(string(message.Body)))
	}
}
