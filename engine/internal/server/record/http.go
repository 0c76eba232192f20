package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// sdkRejection is the message of a JSON-RPC error that the SDK makes up when no server sent one.
const sdkRejection = "rejected by transport"

// remote is a connection to a server's URL, and the HTTP transport beneath that connection.
type remote struct {
	mcp.Connection
	address *url.URL
	headers http.Header
	login   *Login
	cancel  context.CancelCauseFunc
	// version is the negotiated protocol version.
	version atomic.Value
}

// dialRemote connects over "http" or "sse". The SDK resumes a stream that ends before its response.
func dialRemote(ctx context.Context, r *remote, transportName string, timeout time.Duration) (connection, error) {
	client := &http.Client{Transport: r}
	var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: r.address.String(), HTTPClient: client}
	if transportName == "sse" {
		transport = &mcp.SSEClientTransport{Endpoint: r.address.String(), HTTPClient: client}
	}
	// An SSE stream lives as long as the context that opened it, so only a late one is cancelled.
	ctx, r.cancel = context.WithCancelCause(ctx)
	late := time.AfterFunc(timeout, func() { r.cancel(fmt.Errorf("the server did not open a stream within %s (see --timeout)", timeout)) })
	defer late.Stop()
	ctx, status := watchStatus(ctx)
	var err error
	r.Connection, err = transport.Connect(ctx)
	if err != nil {
		defer r.cancel(nil)
		return nil, withStatus(cmp.Or(context.Cause(ctx), err), int(status.Load()))
	}
	return r, nil
}

func (*remote) starting() bool { return false }

func (r *remote) hangUp(time.Duration) {
	r.Close()
	r.cancel(nil)
}

// Write sends a message. If HTTP refuses it, the error has the status and any JSON-RPC error in the body.
func (r *remote) Write(ctx context.Context, message jsonrpc.Message) error {
	request, isRequest := message.(*jsonrpc.Request)
	if isRequest {
		ctx = withHeaders(ctx, http.Header{"Mcp-Method": {request.Method}})
	}
	ctx, status := watchStatus(ctx)
	err := r.Connection.Write(ctx, message)
	if err == nil {
		return nil
	}
	if answer, ok := errors.AsType[*jsonrpc.Error](err); ok && isRequest && answer.Message != sdkRejection {
		err = &refusal{request.Method, answer}
	}
	return withStatus(err, int(status.Load()))
}

// RoundTrip adds the protocol's headers and the user's credentials, but not those after a redirect to another host.
func (r *remote) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	isOwnHost := request.URL.Host == r.address.Host && request.URL.Scheme == r.address.Scheme
	if isOwnHost {
		maps.Copy(request.Header, r.headers)
		if err := r.login.authorise(request); err != nil {
			return nil, err
		}
	} else {
		request.Header.Del("Referer") // it has the server's URL, with any secret in it
	}
	if request.Method == http.MethodPost {
		maps.Copy(request.Header, headersIn(request.Context()))
	}
	if version, _ := r.version.Load().(string); version != "" {
		request.Header.Set("Mcp-Protocol-Version", version)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if status, watched := request.Context().Value(statusKey{}).(*atomic.Int64); watched && err == nil {
		status.Store(int64(response.StatusCode))
	}
	if err == nil && isOwnHost {
		r.login.watch(response)
	}
	return response, err
}

// The SDK makes the HTTP requests, so headers and statuses pass to and from RoundTrip in their context.
type (
	headersKey struct{}
	statusKey  struct{}
)

// withHeaders adds headers to the messages that are sent with the context.
func withHeaders(ctx context.Context, headers http.Header) context.Context {
	all := http.Header{}
	maps.Copy(all, headersIn(ctx))
	maps.Copy(all, headers)
	return context.WithValue(ctx, headersKey{}, all)
}

func headersIn(ctx context.Context) http.Header {
	headers, _ := ctx.Value(headersKey{}).(http.Header)
	return headers
}

// watchStatus returns a context, and the status of the latest HTTP request that was made with it.
func watchStatus(ctx context.Context) (context.Context, *atomic.Int64) {
	var status atomic.Int64
	return context.WithValue(ctx, statusKey{}, &status), &status
}

// statusError is a failure that came with one of HTTP's error statuses.
type statusError struct {
	error
	status int
}

func (e statusError) Unwrap() error { return e.error }

// withStatus adds an error status to an error, and explains a refusal that credentials would mend.
func withStatus(err error, status int) error {
	switch {
	case status < http.StatusBadRequest:
		return err
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		err = fmt.Errorf("the server answered %d %s; pass --login, or give it valid credentials with --header 'Authorization: Bearer ...'", status, http.StatusText(status))
	}
	return statusError{err, status}
}

// statusOf returns the HTTP status that an error came with, or 0.
func statusOf(err error) int {
	failure, _ := errors.AsType[statusError](err)
	return failure.status
}

// maySpeakSSE reports whether a POST was refused as a legacy SSE endpoint would refuse it.
func maySpeakSSE(err error) bool {
	status := statusOf(err)
	return status == http.StatusBadRequest || status == http.StatusNotFound || status == http.StatusMethodNotAllowed
}
