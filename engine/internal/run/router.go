package run

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/model/scripted"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
	"github.com/dyetrace/dyetrace/engine/result"
)

// router takes every request that comes through the proxy, records it, and has the right party answer.
type router struct {
	ctx      context.Context
	abort    context.CancelCauseFunc
	agent    Agent
	recorder *capture.Recorder
	player   *scripted.Player

	// busy counts the requests in progress.
	busy sync.WaitGroup
	// calling says that the scripted model's last reply made a call, so the turn is not over.
	calling atomic.Bool
	// unrecorded says that a recording has had no answer to a call.
	unrecorded atomic.Bool
	// asked counts the requests that the scripted model has got, and asking those that it has yet to answer.
	asked, asking atomic.Int32

	mu     sync.Mutex
	parser wire.Parser
	// accepted and refused count TLS handshakes; refusal is the last one's error.
	accepted, refused int
	refusal           error
	// forwarded counts live requests. failures are those that have failed in a row, the last with failure.
	forwarded, failures int
	failure             *ProviderError
}

func (rt *router) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	rt.busy.Add(1)
	defer rt.busy.Done()
	exchange := rt.newExchange(r)
	if r.Method != http.MethodPost || wire.ForPath(r.URL.Path) == nil {
		rt.decline(w, r, exchange)
		return
	}
	sent, err := io.ReadAll(io.LimitReader(r.Body, limits.BodyBytes+1))
	if err != nil {
		return // the app gave up on the request
	}
	request, err := rt.read(r, sent, exchange)
	rt.recorder.Exchange(exchange)
	switch {
	case err != nil:
		rt.refuse(w, r, err)
	case rt.agent.Forwarder != nil && request != nil && rt.unrecorded.Load():
		rt.close(w, request, exchange)
	case rt.agent.Forwarder != nil:
		rt.forward(w, r, sent, request, exchange)
	case request == nil:
		// The usual rule of thumb. Claude Code decides by this answer whether a result is too large.
		rt.answer(w, exchange, "application/json", fmt.Sprintf(`{"input_tokens":%[1]d,"totalTokens":%[1]d}`, exchange.Bytes/4))
	default:
		rt.asking.Add(1)
		defer rt.asking.Add(-1)
		rt.asked.Add(1)
		inLoop := exchange.Kind == capture.Loop
		if reply, err := rt.player.Answer(r.Context(), request, exchange); err == nil {
			if inLoop {
				rt.calling.Store(len(reply.Calls) > 0)
			}
			contentType, body := request.Encode(reply)
			rt.answer(w, exchange, contentType, body)
		}
	}
}

func (rt *router) newExchange(r *http.Request) *capture.Exchange {
	return &capture.Exchange{
		At: rt.recorder.Now(), Kind: capture.Other, Method: r.Method, Host: strings.TrimSuffix(r.Host, ":443"), Path: r.URL.Path, Origin: originOf(r).number,
	}
}

// refuse ends the run at a request that cannot be read.
func (rt *router) refuse(w http.ResponseWriter, r *http.Request, err error) {
	whose := "the app's"
	if originOf(r).number > 0 {
		whose = "a gateway's"
	}
	rt.abort(fmt.Errorf("cannot read %s request to %s: %w", whose, r.URL.Path, err))
	http.Error(w, err.Error(), http.StatusBadRequest)
}

// decline answers what is not for the model, as the study declares or else with a refusal.
// Apps give up at once on a 404, and on a 426 they go from WebSocket to POST.
func (rt *router) decline(w http.ResponseWriter, r *http.Request, exchange *capture.Exchange) {
	size, _ := io.Copy(io.Discard, io.LimitReader(r.Body, limits.BodyBytes)) // a part is as good as the whole
	exchange.Bytes, exchange.Status = int(size), http.StatusNotFound
	if r.Header.Get("Upgrade") != "" {
		exchange.Status = http.StatusUpgradeRequired
	}
	body := jsondoc.Doc("{}")
	for _, remote := range rt.agent.Declared.Remote {
		if matches, _ := path.Match(remote.Pattern, exchange.Host+exchange.Path); matches { // loading checked the pattern
			exchange.Declared, exchange.Status, body = remote.Pattern, remote.Status, remote.Body
			break
		}
	}
	rt.recorder.Exchange(exchange)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(exchange.Status)
	_, _ = io.WriteString(w, string(body)) // the app has gone
}

// read fills in the exchange and parses its body. A token count gives no request.
func (rt *router) read(r *http.Request, sent []byte, exchange *capture.Exchange) (*wire.Request, error) {
	exchange.Kind = capture.Side
	body, err := wire.ReadBody(r.Header.Get("Content-Encoding"), bytes.NewReader(sent))
	if err != nil {
		return nil, err
	}
	exchange.Bytes = len(body)
	if !gjson.Valid(body) {
		exchange.Body = jsondoc.Of(body)
		return nil, fmt.Errorf("its body is not JSON")
	}
	exchange.Body = jsondoc.Doc(body)
	if wire.CountsTokens(r.URL.Path) {
		return nil, nil
	}
	rt.mu.Lock()
	defer rt.mu.Unlock()
	request, err := rt.parser.Parse(r.URL.Path, body)
	from := originOf(r)
	mayLoop := from.inLoop || from.number == 0 && rt.agent.Recipe.InLoop(r.Header)
	if err == nil && mayLoop && (request.Declared > 0 || rt.agent.Recipe.NoOwnTools) && !strings.HasSuffix(r.URL.Path, "/compact") {
		exchange.Kind = capture.Loop
	}
	return request, err
}

func (rt *router) answer(w http.ResponseWriter, exchange *capture.Exchange, contentType, body string) {
	rt.recorder.Edit(len(body), func(*capture.Capture) { exchange.Status, exchange.Reply = http.StatusOK, body })
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", fmt.Sprint(len(body)))
	_, _ = io.WriteString(w, body) // the app has gone, which the player notices
}

// handshake ends a run whose app keeps refusing the proxy's certificate, which some do for ever.
func (rt *router) handshake(host string, err error) {
	const enough = 5
	rt.mu.Lock()
	defer rt.mu.Unlock()
	if err == nil {
		rt.accepted++
		return
	}
	rt.refused, rt.refusal = rt.refused+1, fmt.Errorf("TLS for %s: %w", host, err)
	if rt.refused >= enough && rt.accepted == 0 {
		rt.abort(fmt.Errorf("%d connections failed", rt.refused))
	}
}

// diagnosis says why a run's traffic had no request for the model, if it had none.
func (rt *router) diagnosis(c *capture.Capture) string {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	firstPost := slices.IndexFunc(c.Exchanges, func(exchange *capture.Exchange) bool { return exchange.Method == http.MethodPost })
	switch {
	case askedModel(c) || c.Run.Isolation == "" || c.Failure.Kind == result.GatewayFailed:
	case rt.refused > 0 && rt.accepted == 0:
		return fmt.Sprintf("; the app rejected the proxy's certificate (%v)", rt.refusal)
	case len(c.Exchanges) == 0:
		return "; no request reached the proxy"
	case firstPost >= 0:
		return "; no request was in a known wire format (the first POST went to " + c.Exchanges[firstPost].Host + c.Exchanges[firstPost].Path + ")"
	}
	return ""
}
