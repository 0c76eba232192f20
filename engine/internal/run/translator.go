package run

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/excerpt"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
	"github.com/dyetrace/dyetrace/engine/result"
)

// origin is the request of the app's that a gateway's request stands for.
type origin struct {
	number int
	// inLoop is decided on the app's own request, since a gateway drops its headers and may add a tool.
	inLoop bool
}

type originKey struct{}

// originOf has the number 0 for a request that comes from the app itself.
func originOf(r *http.Request) origin {
	from, _ := r.Context().Value(originKey{}).(origin)
	return from
}

// translator is a gateway before the model, during one run. It logs what passes on the app's side.
//
// Nothing in a translated request says what it was made from, and only the app's own request tells its loop from
// its other requests. So a request goes in only when the one before has come out on the far side, or has been answered.
type translator struct {
	router  *router
	process *sharedProcess
	hop     *capture.Hop
	// next takes what comes out: the next translator, or the router.
	next http.Handler

	entry   sync.Mutex
	entered atomic.Int64
	latest  atomic.Pointer[passage]
}

// passage is a request on its way through a gateway. leave lets the next one in.
type passage struct {
	origin
	request modelRequest
	leave   func()
}

// modelRequest is a request as a gateway gets it.
type modelRequest struct {
	target string
	header http.Header
	body   string
}

// ownPrefix matches what a provider puts before the usual path, such as "/compatible-mode".
var ownPrefix = regexp.MustCompile(`^.*(/v1(beta)?/)`)

func (t *translator) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost || wire.ForPath(r.URL.Path) == nil {
		t.router.ServeHTTP(w, r)
		return
	}
	t.router.busy.Add(1)
	defer t.router.busy.Done()
	sent, err := io.ReadAll(io.LimitReader(r.Body, limits.BodyBytes+1))
	if err != nil {
		return // the app gave up on the request
	}
	t.entry.Lock()
	p := &passage{origin: originOf(r), leave: sync.OnceFunc(t.entry.Unlock)}
	defer p.leave()
	p.number = cmp.Or(p.number, int(t.entered.Add(1)))
	exchange := t.router.newExchange(r)
	exchange.Origin = p.number
	_, err = t.router.read(r, sent, exchange)
	p.inLoop = exchange.Kind == capture.Loop
	t.router.recorder.Edit(len(exchange.Body), func(*capture.Capture) { t.hop.Exchanges = append(t.hop.Exchanges, exchange) })
	if err != nil {
		t.router.refuse(w, r, err)
		return
	}
	target := *r.URL
	target.Path, target.RawPath = ownPrefix.ReplaceAllString(target.Path, "$1"), ""
	p.request = modelRequest{target.RequestURI(), r.Header.Clone(), string(exchange.Body)}
	t.latest.Store(p)
	t.answer(w, r, exchange, p.request)
}

// answer gives the app the gateway's reply. One that fails a request of the loop ends the run, since the app would get the blame.
func (t *translator) answer(w http.ResponseWriter, r *http.Request, exchange *capture.Exchange, request modelRequest) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(t.router.ctx, cancel)()
	reply, err := t.process.ask(ctx, request)
	if ctx.Err() != nil {
		t.process.abandoned.Store(true)
		return
	} else if err != nil {
		t.router.abort(t.process.failure("broke off a request for the model"))
		return
	}
	t.router.recorder.Edit(len(reply.body), func(*capture.Capture) { exchange.Status, exchange.Reply = reply.status, reply.body })
	if exchange.Kind == capture.Loop {
		if decoded := wire.ForPath(exchange.Path).Decode(reply.body); reply.status != http.StatusOK || decoded.Failure != nil {
			t.router.abort(&result.Failure{
				Kind: result.GatewayFailed, Message: fmt.Sprintf("the gateway %s failed a request for the model, with status %d", t.hop.Name, reply.status),
				Output: excerpt.Start(cmp.Or(cmp.Or(decoded.Failure, &wire.Failure{}).Message, reply.body), longestQuote), OutputIs: result.AppsError,
			})
		}
	}
	w.Header().Set("Content-Type", reply.contentType)
	w.Header().Set("Content-Length", fmt.Sprint(len(reply.body)))
	w.WriteHeader(reply.status)
	_, _ = io.WriteString(w, reply.body) // the app has gone, which the player notices
}

// behind takes a request of the gateway's.
func (t *translator) behind(w http.ResponseWriter, r *http.Request) {
	if p := t.latest.Load(); p != nil && r.Method == http.MethodPost && wire.ForPath(r.URL.Path) != nil {
		body, _ := io.ReadAll(io.LimitReader(r.Body, limits.BodyBytes+1)) // the next handler refuses a part
		t.process.remember(p.request, r.URL.Path, body)
		r = r.WithContext(context.WithValue(r.Context(), originKey{}, p.origin))
		r.Body = io.NopCloser(bytes.NewReader(body))
		p.leave()
	}
	t.next.ServeHTTP(w, r)
}

// translate puts processes before the router, and gives the handler for the app's requests. hops belong to the processes.
func translate(rt *router, processes []*sharedProcess, hops []*capture.Hop) (first http.Handler) {
	first = rt
	for i, process := range slices.Backward(processes) {
		t := &translator{router: rt, process: process, hop: hops[i], next: first}
		hops[i].Served = process.served
		process.serveWith(t.behind)
		first = t
	}
	return first
}
