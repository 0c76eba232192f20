package run

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/app/sandbox"
	"github.com/dyetrace/dyetrace/engine/internal/server/stub"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/excerpt"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// endpoint is a server as its client is told of it: a stub, or a gateway before one. Its handler serves it at path.
type endpoint struct {
	name, transport, path string
	env, headers          map[string]string
	handler               http.Handler
}

// connection is how a program reaches it, given where that finds dyetrace's binary and its sandbox's port for MCP.
func (e *endpoint) connection(engine, address string) recipe.Server {
	return recipe.Server{
		Name: e.name, Transport: e.transport, Command: engine, Args: []string{stub.RelayCommand, address, e.path}, URL: "http://" + address + e.path,
		Env: e.env, Headers: e.headers,
	}
}

// bridges are the ways from the app to its stubs, with any gateways on them.
type bridges struct {
	// nearest has each server as the app is told of it. handler serves them all.
	nearest []*endpoint
	handler http.Handler

	ctx       context.Context
	abort     func(error)
	sandboxes *sandbox.Opener
	recorder  *capture.Recorder

	mu      sync.Mutex
	started []*gatewayProcess
	closed  bool
	// watched counts the processes whose end has yet to be recorded.
	watched sync.WaitGroup
}

// bridge is one gateway before one server. It logs what passes on the app's side.
type bridge struct {
	*bridges
	gateway *Gateway
	hop     *capture.Hop
	stub    *stub.Stub
	// isNearest says that the app itself is on that side.
	isNearest bool
	behind    *endpoint
	// opened numbers the processes of a gateway that speaks stdio.
	opened atomic.Int64
	// answered says that it has given a result.
	answered atomic.Bool
}

// open lays the way to each stub, and starts the gateways that listen. hops belong to the agent's gateways.
func (b *bridges) open(through []*Gateway, hops []*capture.Hop, stubs []*stub.Stub) error {
	direct := stub.Handler(stubs)
	mux := http.NewServeMux()
	mux.Handle("/", direct)
	b.nearest, b.handler = make([]*endpoint, len(stubs)), mux
	nearest := slices.IndexFunc(through, func(g *Gateway) bool { return !g.Recipe.ForModel() })
	var group errgroup.Group
	for i, s := range stubs {
		b.nearest[i] = &endpoint{s.Declared.Name, s.Declared.Transport, stub.Path(i), s.Declared.Env, s.Declared.Headers, direct}
		if nearest < 0 {
			continue
		}
		s.StandBehindGateway()
		group.Go(func() (err error) {
			for at, gateway := range slices.Backward(through) {
				if err == nil && !gateway.Recipe.ForModel() {
					b.nearest[i], err = (&bridge{bridges: b, gateway: gateway, hop: hops[at], stub: s, isNearest: at == nearest, behind: b.nearest[i]}).front()
				}
			}
			mux.Handle(stub.Path(i), b.nearest[i].handler)
			mux.Handle(stub.Path(i)+"/", b.nearest[i].handler)
			return err
		})
	}
	return group.Wait()
}

// front is the gateway's side towards the app.
func (b *bridge) front() (*endpoint, error) {
	front := &endpoint{name: b.behind.name, transport: b.gateway.Declared.Offers[b.stub.Declared.Transport], path: b.behind.path}
	if front.handler = http.HandlerFunc(b.serveRelay); front.transport == "stdio" {
		return front, nil
	}
	p, err := b.start(front.transport)
	if err != nil {
		return front, err
	}
	front.handler = b.forwardTo(p, front.transport)
	return front, p.awaitPort(b.ctx)
}

// start starts a process that ends with the run at the latest.
func (b *bridge) start(transport string) (*gatewayProcess, error) {
	p, err := b.gateway.start(b.sandboxes, transport, farSide{server: b.behind})
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		p.stop()
		return nil, context.Canceled
	}
	b.started = append(b.started, p)
	b.watched.Go(func() {
		<-p.exited
		b.recorder.Edit(0, func(*capture.Capture) {
			b.hop.Output = excerpt.End(b.hop.Output+p.output.String(), keptOutput)
			b.hop.CPUSeconds = hundredths(time.Duration(b.hop.CPUSeconds*float64(time.Second)) + p.exit.CPU)
		})
		if p.exit.Problem != "" {
			b.note(capture.Event{Kind: capture.Exited, Detail: p.exit.Problem})
		}
	})
	return p, nil
}

// channel is what a message travels on, as in capture.Message.
type channel struct {
	connection string
	post       int64
	// answered is set by a response on it, unless it is nil.
	answered *atomic.Bool
}

// log records a message before it is passed on. One that is not JSON becomes a JSON string.
func (b *bridge) log(text string, fromApp bool, on channel) {
	message := jsondoc.Doc(text)
	if !gjson.Valid(text) {
		message = jsondoc.Of(text)
	}
	b.recorder.Edit(len(message), func(*capture.Capture) {
		b.hop.MCP = append(b.hop.MCP, &capture.Message{At: b.recorder.Now(), Server: b.behind.name, FromApp: fromApp, Body: message, Connection: on.connection, Post: on.post})
	})
	if !fromApp && message.Get("result").Exists() {
		b.answered.Store(true)
	}
	if !fromApp && on.answered != nil && !message.Get("method").Exists() {
		on.answered.Store(true)
	}
	if b.isNearest {
		b.stub.Overhear(message, fromApp)
	}
}

func (b *bridge) note(event capture.Event) {
	b.recorder.Edit(0, func(*capture.Capture) {
		event.At, event.Server = b.recorder.Now(), b.behind.name
		b.hop.Events = append(b.hop.Events, event)
	})
}

// checkStarted ends the run if a process has ended by itself and the gateway has never served. Where the study
// has the server misbehave, that is something to observe.
func (b *bridge) checkStarted(p *gatewayProcess) {
	if server := b.stub.Declared; !b.answered.Load() && server.On == "" && server.Auth == nil && b.ctx.Err() == nil {
		b.abort(p.failure(cmp.Or(p.exit.Problem, "exited") + " before it had served anything"))
	}
}

// working reports whether any gateway is using a processor or waiting for one.
func (b *bridges) working() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.ContainsFunc(b.started, func(p *gatewayProcess) bool { return p.isRunning() && p.box.Working() })
}

// drain lets the gateways pass on the app's last words, such as a cancellation.
func (b *bridges) drain() {
	const glance, longest = 20 * time.Millisecond, 2 * time.Second
	for began := time.Now(); b.ctx.Err() == nil && b.working() && time.Since(began) < longest; {
		time.Sleep(glance)
	}
}

func (b *bridges) close() {
	b.mu.Lock()
	b.closed = true
	b.mu.Unlock()
	for _, p := range b.started {
		p.stop()
	}
	b.watched.Wait()
}
