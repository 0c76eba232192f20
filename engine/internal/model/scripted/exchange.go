package scripted

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
)

// answered is a request with the reply that it got.
type answered struct {
	request *incoming
	reply   wire.Reply
}

// send answers the pending request. It numbers the reply and its calls.
func (c *conversation) send(reply wire.Reply) answered {
	for i := range reply.Calls {
		reply.Calls[i].ID = "call_" + c.player.newID()
	}
	reply.ID = c.player.newID()
	sent := answered{c.pending, reply}
	c.pending.reply <- reply
	c.pending = nil
	return sent
}

// say answers the pending request, and waits for the request that follows from the answer.
// An app that timed the request out and sends it again gets the same answer.
func (c *conversation) say(ctx context.Context, reply wire.Reply) error {
	const mostRetries = 20
	sent := c.send(reply)
	for range mostRetries {
		if err := c.receive(ctx); err != nil || !c.answerRetry(sent) {
			return err
		}
	}
	return fmt.Errorf("the app sent the same request %d times, and never took the answer in", mostRetries)
}

// answerRetry answers the pending request if it repeats an earlier one, and reports whether it did.
func (c *conversation) answerRetry(earlier answered) bool {
	retry, first := c.pending, earlier.request
	if !slices.Equal(retry.Results(), first.Results()) || !slices.Equal(textsAt(retry.Request, wire.Assistant), textsAt(first.Request, wire.Assistant)) ||
		c.player.holdsSummary(retry.Request) {
		return false
	}
	// One that shows the model something new is a request in its own right.
	same := slices.Equal(contextOf(retry.Request), contextOf(first.Request))
	c.player.recorder.Edit(0, func(*capture.Capture) {
		retry.exchange.Label, retry.exchange.Waited = first.exchange.Label, first.exchange.Waited
		if same {
			retry.exchange.Kind = capture.Retry
		}
	})
	retry.reply <- earlier.reply
	c.pending = nil
	return true
}

func textsAt(request *wire.Request, places ...wire.Place) (texts []string) {
	for _, text := range request.Texts {
		if slices.Contains(places, text.Place) {
			texts = append(texts, text.Value)
		}
	}
	return texts
}

func contextOf(request *wire.Request) []string {
	return textsAt(request, wire.System, wire.Developer, wire.User, wire.InTools, wire.Result)
}

// holdsSummary reports whether a request goes on from the summary of the compaction that is due.
func (p *Player) holdsSummary(request *wire.Request) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	token, _, due := strings.Cut(p.summary, summaryPadding)
	return due && holdsText(request, token)
}

func holdsText(request *wire.Request, wanted string) bool {
	for _, text := range request.Texts {
		if strings.Contains(text.Value, wanted) {
			return true
		}
	}
	return false
}

// outcome is what came of a call.
type outcome struct {
	// id is the call's, and waits are those of the calls that waited for its end.
	id    string
	waits []string
	// texts are the last of its results.
	texts []string
}

// act makes a call and follows it to its end.
func (c *conversation) act(ctx context.Context, call wire.Call) (outcome, error) {
	results, err := c.actAll(ctx, []wire.Call{call})
	if err != nil {
		return outcome{}, err
	}
	return results[0], nil
}

// actAll makes calls in one message, and follows each to its end.
func (c *conversation) actAll(ctx context.Context, calls []wire.Call) (results []outcome, err error) {
	ids, err := c.callOnce(ctx, calls...)
	for i := 0; i < len(ids) && err == nil; i++ {
		results = append(results, outcome{id: ids[i]})
		err = c.follow(ctx, &results[i])
	}
	return results, err
}

// follow waits with the app's own tool for as long as a result says that the call is still running.
func (c *conversation) follow(ctx context.Context, result *outcome) error {
	for id := result.id; ; {
		result.texts = c.pending.ResultOf(id)
		wait, running := c.way().Wait(result.texts)
		if !running {
			return nil
		}
		if wait.Name == "" {
			return errors.New("the app handed back a call that is still running, and offers no tool to wait for it")
		}
		c.markWaited()
		ids, err := c.callOnce(ctx, wait)
		if err != nil {
			return err
		}
		id, result.waits = ids[0], append(result.waits, ids[0])
	}
}

// callOnce makes calls, and returns the ids under which the next request holds their results.
func (c *conversation) callOnce(ctx context.Context, calls ...wire.Call) (ids []string, err error) {
	earlier := c.pending.Results()
	if err := c.say(ctx, wire.Reply{Calls: calls}); err != nil {
		return nil, err
	}
	results := c.pending.Results()
	for i, call := range calls {
		switch {
		case c.pending.Answers(call.ID):
			ids = append(ids, call.ID)
		case len(results) >= len(earlier)+len(calls):
			// The app gives calls ids of its own.
			ids = append(ids, results[len(results)-len(calls)+i])
		case c.pending.exchange.Origin > 0 && c.way().IsSearch(call):
			// A gateway may have no form for a search's result. The request shows whether the tool was found all the same.
			ids = append(ids, call.ID)
		case c.pending.exchange.Origin > 0:
			return nil, fmt.Errorf("the request that came out of the gateway holds no result for the call to %s, so what became of it is unknown", call.Name)
		default:
			return nil, fmt.Errorf("the app's next request holds no result for the call to %s, so what became of it is unknown", call.Name)
		}
	}
	return ids, nil
}

// markWaited notes that the answer to the pending request only passes time.
func (c *conversation) markWaited() {
	c.player.recorder.Edit(0, func(*capture.Capture) { c.pending.exchange.Waited = true })
}
