package run

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/app/sandbox"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
)

// These limit a process's start, which is no part of any run's deadline, and its check before a further run.
const (
	startTimeout = 5 * time.Minute
	checkTimeout = 30 * time.Second
)

// Pool lends the processes of gateways before the model to a study's runs, each to one run at a time. A process serves a further run
// only if its recipe calls it stateless, its last run went well, and it still translates its very first request to the same bytes.
type Pool struct {
	mu      sync.Mutex
	shelves map[string]*shelf
}

// shelf has the processes of one gateway with one setup.
type shelf struct {
	idle chan *sharedProcess
	// starting is held while a process starts. It guards startTime, which is how long the latest took.
	starting  sync.Mutex
	startTime time.Duration
	// alive counts those that are idle or lent.
	alive atomic.Int32
}

// sharedProcess is a process of a gateway before the model.
type sharedProcess struct {
	*gatewayProcess
	shelf *shelf
	// served counts its finished runs.
	served int
	// behind takes its requests, and is nil between runs.
	behind atomic.Pointer[contextCache]
	first  atomic.Pointer[translation]
	// abandoned says that a request was given up within it, and could yet come out in another run.
	abandoned atomic.Bool
}

// translation is a request with what a gateway made of it.
type translation struct {
	request modelRequest
	path    string
	body    []byte
}

// mostIdle is how many processes of one kind wait for a run.
const mostIdle = 64

func (p *Pool) shelfOf(g *Gateway) *shelf {
	p.mu.Lock()
	defer p.mu.Unlock()
	key := string(jsondoc.Of([]any{g.Installed.Dir, g.Declared}))
	if p.shelves == nil {
		p.shelves = map[string]*shelf{}
	}
	if p.shelves[key] == nil {
		p.shelves[key] = &shelf{idle: make(chan *sharedProcess, mostIdle)}
	}
	return p.shelves[key]
}

// borrow gives a process for each of the agent's gateways before the model. After an error, it gives those that it has so far.
// hops belong to all the agent's gateways. That of one which does not start gets its output.
func (p *Pool) borrow(ctx context.Context, agent Agent, hops []*capture.Hop) (processes []*sharedProcess, err error) {
	for i, g := range agent.Through {
		if g.Recipe.ForModel() {
			process, err := p.shelfOf(g).take(ctx, g, agent.Sandboxes)
			if err != nil && process != nil {
				hops[i].Output = process.lastOutput()
			}
			if err != nil {
				return processes, err
			}
			processes = append(processes, process)
		}
	}
	return processes, nil
}

// take waits for a process that is lent, but no longer than it takes to start another.
func (s *shelf) take(ctx context.Context, g *Gateway, sandboxes *sandbox.Opener) (*sharedProcess, error) {
	if !g.Recipe.Stateless {
		return s.start(ctx, g, sandboxes)
	}
	s.starting.Lock()
	defer s.starting.Unlock()
	for waited := false; s.alive.Load() > 0 && !waited; {
		select {
		case process := <-s.idle:
			if process.isAsNew(ctx) {
				return process, nil
			}
			process.giveBack(false)
		case <-time.After(s.startTime):
			waited = true
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	began := time.Now()
	defer func() { s.startTime = time.Since(began) }()
	return s.start(ctx, g, sandboxes)
}

// start gives a process that has failed along with the error.
func (s *shelf) start(ctx context.Context, g *Gateway, sandboxes *sandbox.Opener) (_ *sharedProcess, err error) {
	process := &sharedProcess{shelf: s}
	if process.gatewayProcess, err = g.start(sandboxes, "", farSide{models: process}); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if err := process.awaitPort(ctx); err != nil {
		process.stop()
		return process, err
	}
	s.alive.Add(1)
	return process, nil
}

// giveBack ends a run's use of a process.
func (p *sharedProcess) giveBack(wentWell bool) {
	p.served++
	if p.behind.Store(nil); wentWell && !p.abandoned.Load() && p.recipe.Stateless && p.shelf.alive.Load() <= mostIdle {
		p.shelf.idle <- p
		return
	}
	p.shelf.alive.Add(-1)
	p.stop()
}

// Close ends the processes, once no run has any.
func (p *Pool) Close() {
	for _, s := range p.shelves {
		for len(s.idle) > 0 {
			(<-s.idle).giveBack(false)
		}
	}
}

func (p *sharedProcess) serveWith(handler http.HandlerFunc) {
	p.behind.Store(&contextCache{next: handler, stored: map[string]jsondoc.Doc{}})
}

func (p *sharedProcess) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if handler := p.behind.Load(); handler != nil {
		handler.ServeHTTP(w, r)
	} else {
		http.NotFound(w, r)
	}
}

// remember keeps the process's first translation.
func (p *sharedProcess) remember(request modelRequest, path string, body []byte) {
	p.first.CompareAndSwap(nil, &translation{request, path, body})
}

// isAsNew sends the process its first request again, and reports whether the same comes out.
func (p *sharedProcess) isAsNew(ctx context.Context) bool {
	first := p.first.Load()
	if first == nil {
		return false
	}
	var same atomic.Bool
	p.serveWith(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(io.LimitReader(r.Body, limits.BodyBytes)) // a part is not the same
		request, err := new(wire.Parser).Parse(first.path, string(body))
		if same.Store(err == nil && r.URL.Path == first.path && bytes.Equal(body, first.body)); !same.Load() {
			http.NotFound(w, r)
			return
		}
		contentType, reply := request.Encode(wire.Reply{ID: "check", Text: "OK", Usage: wire.Usage{Input: 1, Output: 1}})
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, reply) // the request below fails, then
	})
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	reply, err := p.ask(ctx, first.request)
	return err == nil && reply.status == http.StatusOK && same.Load()
}

// modelReply is a gateway's whole answer.
type modelReply struct {
	status            int
	contentType, body string
}

func (p *sharedProcess) ask(ctx context.Context, request modelRequest) (modelReply, error) {
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, p.url(request.target), strings.NewReader(request.body))
	if err != nil {
		return modelReply{}, err
	}
	r.Header = request.header.Clone()
	r.Header.Del("Content-Encoding")
	r.Header.Del("Accept-Encoding")
	response, err := p.client.RoundTrip(r)
	if err != nil {
		return modelReply{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, limits.BodyBytes))
	return modelReply{response.StatusCode, response.Header.Get("Content-Type"), string(body)}, err
}
