package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/app/install"
	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/app/sandbox"
	"github.com/dyetrace/dyetrace/engine/internal/run/proxy"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/support/excerpt"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Gateway is one of an agent's gateways, ready to run.
type Gateway struct {
	Declared  *study.Hop
	Recipe    *recipe.Recipe
	Installed *install.Installed
}

// gatewayProcess is one start of a gateway, in a sandbox of its own.
type gatewayProcess struct {
	tenant
	box    *sandbox.Box
	output excerpt.Tail
	// stdin and stdout are its streams if it speaks stdio. Any other listens at path, where client reaches it.
	stdin, stdout *os.File
	path          string
	client        *http.Transport
	// exit is set once exited is closed.
	exited chan struct{}
	exit   sandbox.Exit
}

// farSide is what a gateway finds behind it: a server, or else the handler of its requests for a model.
type farSide struct {
	server *endpoint
	models http.Handler
}

// start starts a process that offers a transport. That is "" for a gateway before the model.
func (g *Gateway) start(sandboxes *sandbox.Opener, transport string, far farSide) (_ *gatewayProcess, err error) {
	p := &gatewayProcess{tenant: tenant{recipe: g.Recipe, installed: g.Installed, sandboxes: sandboxes, sealed: !g.Declared.MayUseFiles}, exited: make(chan struct{})}
	authority, err := proxy.SharedAuthority()
	if err == nil {
		err = p.makeScratch(authority.PEM)
	}
	if err == nil {
		err = p.chooseView()
	}
	if p.view.layout.Listens = transport != "stdio"; err == nil {
		p.box, err = sandboxes.Open(p.view.layout)
	}
	if err != nil {
		return nil, errors.Join(err, p.moveOut())
	}
	command, err := p.configure(transport, far.server)
	if err != nil {
		p.box.Discard()
		return nil, errors.Join(err, p.moveOut())
	}
	streams, printed, err := p.openStreams(transport == "stdio")
	go p.serve(authority, far, printed)
	if err := cmp.Or(err, p.box.Start(command, streams)); err != nil {
		p.stop()
		return nil, err
	}
	return p, nil
}

func (p *gatewayProcess) configure(transport string, server *endpoint) (sandbox.Command, error) {
	launch := recipe.Launch{
		Home: p.scratch.home(), CA: p.scratch.certificate(), Key: DummyKey,
		Front: recipe.Front{Transport: transport, Port: p.box.Port, Proxy: "http://" + p.box.Proxy.Addr().String()},
	}
	if server != nil {
		launch.Servers = []recipe.Server{server.connection(p.view.engine, p.box.MCP.Addr().String())}
	}
	start, err := p.recipe.Start(launch)
	if err != nil {
		return sandbox.Command{}, err
	}
	p.path = cmp.Or(start.Path, "/")
	p.client = &http.Transport{
		DialContext: func(context.Context, string, string) (net.Conn, error) { return p.box.Dial() },
		// A server that closes an idle connection could otherwise lose a request that the app never sent on it.
		DisableKeepAlives: true, DisableCompression: true,
	}
	return p.commandIn(p.box, start.Args, start.Env), p.scratch.write(start.Files, nil)
}

// openStreams gives the process's ends, and the pipe that has what it prints.
func (p *gatewayProcess) openStreams(stdio bool) (streams sandbox.Streams, printed *os.File, err error) {
	var inErr, outErr error
	printed, streams.Stderr, err = os.Pipe()
	streams.Stdin, p.stdin, inErr = os.Pipe()
	if streams.Stdout = streams.Stderr; stdio {
		p.stdout, streams.Stdout, outErr = os.Pipe()
	}
	return streams, printed, errors.Join(err, inErr, outErr)
}

// serve answers the process's connections until it has ended.
func (p *gatewayProcess) serve(authority *proxy.Authority, far farSide, printed *os.File) {
	servers, models := http.NotFoundHandler(), far.models
	if far.server != nil {
		servers, models = far.server.handler, http.NotFoundHandler()
	}
	intercepting, mcp := proxy.Serve(p.box.Proxy, authority, models, func(string, error) {}), serveHTTP(p.box.MCP, servers)
	read := make(chan struct{})
	go func() {
		_, _ = io.Copy(&p.output, printed) // it ends with the process
		close(read)
	}()
	p.exit = p.box.Wait()
	_ = printed.SetReadDeadline(time.Now().Add(time.Second)) // a process that has left the sandbox may hold the pipe
	<-read
	printed.Close()
	p.stdin.Close()
	intercepting.Close()
	mcp.Close()
	close(p.exited)
}

// url is that of a path on the process's own port.
func (p *gatewayProcess) url(path string) string {
	return fmt.Sprint("http://127.0.0.1:", p.box.Port, path)
}

// awaitPort waits until the process listens.
func (p *gatewayProcess) awaitPort(ctx context.Context) error {
	for {
		if conn, err := p.box.Dial(); err == nil {
			return conn.Close()
		}
		select {
		case <-p.exited:
			return p.failure("did not start: it " + cmp.Or(p.exit.Problem, "exited"))
		case <-ctx.Done():
			return p.failure("did not open its port in time")
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// failure has the gateway's own words.
func (p *gatewayProcess) failure(what string) *result.Failure {
	failure := &result.Failure{Kind: result.GatewayFailed, Message: fmt.Sprintf("the gateway %s %s", p.recipe.App, what)}
	failure.Output, failure.OutputIs = quote(p.output.String())
	return failure
}

func (p *gatewayProcess) lastOutput() string { return excerpt.End(p.output.String(), keptOutput) }

func (p *gatewayProcess) isRunning() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// stop leaves no process and no file behind.
func (p *gatewayProcess) stop() {
	p.box.Stop()
	<-p.exited
	_ = p.moveOut() // nothing above its folder steers a gateway
}
