package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
)

// A stdio server has this long to exit by itself. One that has stopped answering is not waited for as long.
const (
	exitGrace      = 2 * time.Second
	shortExitGrace = 200 * time.Millisecond
)

// connection carries JSON-RPC messages to and from one process or one HTTP session.
type connection interface {
	mcp.Connection
	// starting reports whether the server has yet to read what was sent, so that its silence means nothing.
	starting() bool
	// hangUp ends the connection. A process has the grace to exit before it gets a signal.
	hangUp(grace time.Duration)
}

// client makes one request at a time on a connection.
type client struct {
	Options
	conn connection
	// dialled is when the server was started or dialled.
	dialled time.Time
	// modern says that each request carries the protocol version and the capabilities.
	modern bool
	// unanswered says that the latest request was given up.
	unanswered bool
	// requests numbers the requests, and received counts the bytes of their results.
	requests, received int
	// changes counts the server's notices that a list has changed.
	changes atomic.Int64
}

// refusal is a JSON-RPC error that a server answered with.
type refusal struct {
	method string
	answer *jsonrpc.Error
}

func (r *refusal) Error() string {
	return fmt.Sprintf("the server answered %s with error %d: %s", r.method, r.answer.Code, r.answer.Message)
}

func isRefusal(err error) bool {
	_, ok := errors.AsType[*refusal](err)
	return ok
}

// refusedWith reports whether the server answered with a JSON-RPC error of this code.
func refusedWith(err error, code int64) bool {
	refused, ok := errors.AsType[*refusal](err)
	return ok && refused.answer.Code == code
}

// silence is the error of a request that got no answer in time.
type silence struct {
	method string
	waited time.Duration
}

func (s *silence) Error() string {
	return fmt.Sprintf("the server did not answer %s within %s (see --timeout)", s.method, s.waited)
}

func isSilence(err error) bool {
	_, ok := errors.AsType[*silence](err)
	return ok
}

// speak sets the protocol version of the requests that follow. It is "" while initialize negotiates one.
func (c *client) speak(version string) {
	c.modern = version >= declaration.Modern
	if session, ok := c.conn.(*remote); ok {
		session.version.Store(version)
	}
}

// hello is how the client introduces itself.
func (c *client) hello() declaration.Hello {
	if c.As != nil {
		return *c.As
	}
	own := declaration.Hello{ClientInfo: `{"name":"dyetrace","version":"1"}`, Capabilities: "{}", ProtocolVersion: declaration.Modern}
	if c.Elicitation {
		own.Capabilities = `{"elicitation":{"form":{}}}`
	}
	return own
}

func (c *client) close() {
	if c.unanswered {
		c.conn.hangUp(shortExitGrace)
	} else {
		c.conn.hangUp(exitGrace)
	}
}

// call sends a request and returns its result as it came.
func (c *client) call(ctx context.Context, method string, params jsondoc.Doc) (jsondoc.Doc, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.Timeout, &silence{method, c.Timeout})
	defer cancel()
	if c.modern {
		params = params.With("_meta", jsondoc.Of(map[string]jsondoc.Doc{
			mcp.MetaKeyProtocolVersion: jsondoc.Of(declaration.Modern), mcp.MetaKeyClientInfo: c.hello().ClientInfo, mcp.MetaKeyClientCapabilities: c.hello().Capabilities,
		}))
	}
	c.requests++
	id, err := jsonrpc.MakeID(float64(c.requests))
	if err != nil {
		return "", err
	}
	response, err := c.exchange(ctx, &jsonrpc.Request{ID: id, Method: method, Params: []byte(params)})
	c.unanswered = err != nil && ctx.Err() != nil
	if err != nil {
		return "", cmp.Or(context.Cause(ctx), err)
	}
	if answer, ok := errors.AsType[*jsonrpc.Error](response.Error); ok {
		return "", &refusal{method, answer}
	}
	// Indenting a recording makes it larger, and it has to fit a study.
	c.received += len(response.Result)
	if c.received > limits.StudyBytes/4 {
		return "", fmt.Errorf("the server's answers pass the limit of %d MiB", limits.StudyBytes/4>>20)
	}
	return jsondoc.Doc(response.Result), response.Error
}

// callBriefly is call for a request that a server may ignore. The patience counts from when the
// server has read the request, so that a slow start, such as a first npx, is not cut short.
func (c *client) callBriefly(ctx context.Context, patience time.Duration, method string, params jsondoc.Doc) (jsondoc.Doc, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		for c.conn.starting() && ctx.Err() == nil {
			pause(ctx, 20*time.Millisecond)
		}
		pause(ctx, patience)
		cancel(&silence{method, patience})
	}()
	return c.call(ctx, method, params)
}

// exchange sends a request, and answers the server's own requests until the response comes.
func (c *client) exchange(ctx context.Context, request *jsonrpc.Request) (*jsonrpc.Response, error) {
	if err := c.conn.Write(ctx, request); err != nil {
		return nil, err
	}
	for {
		message, err := c.conn.Read(ctx)
		if err != nil {
			return nil, err
		}
		switch message := message.(type) {
		case *jsonrpc.Request:
			if err := c.serve(ctx, message); err != nil {
				return nil, err
			}
		case *jsonrpc.Response:
			if message.ID == request.ID {
				return message, nil
			}
		}
	}
}

// serve answers a legacy server's own request.
func (c *client) serve(ctx context.Context, request *jsonrpc.Request) error {
	response := &jsonrpc.Response{ID: request.ID}
	switch {
	case !request.IsCall():
		if strings.HasSuffix(request.Method, "/list_changed") {
			c.changes.Add(1)
		}
		return nil
	case request.Method == "ping":
		response.Result = []byte("{}")
	case request.Method == elicit && c.Elicitation:
		response.Result = []byte(jsondoc.Of(fillForm(jsondoc.Doc(request.Params))))
	case request.Method == elicit && c.hello().Capabilities.Get("elicitation").Exists():
		response.Result = []byte(jsondoc.Of(formAnswer{Action: decline}))
	case request.Method == "roots/list" && c.hello().Capabilities.Get("roots").Exists():
		response.Result = []byte(`{"roots":[]}`)
	default:
		response.Error = &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "Method not found"}
	}
	return c.conn.Write(ctx, response)
}

// pause sleeps, unless the context ends first.
func pause(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}
