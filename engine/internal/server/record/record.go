// Package record takes a snapshot of a real MCP server, exactly as it answers.
//
// It uses the SDK's transports, but not the SDK's client, which reorders and drops fields,
// rejects the odd shapes that an audit is there to find, and cannot send an empty cursor.
package record

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/excerpt"
	"github.com/dyetrace/dyetrace/engine/internal/support/secret"
)

// Options say how to talk to the server, and what to record beside the lists.
type Options struct {
	// Calls are the tools to call, with their arguments.
	Calls []declaration.RecordedCall
	// Timeout is how long the server may take over each answer.
	Timeout time.Duration
	// Elicitation declares that capability, and answers each form with its own defaults.
	Elicitation bool
	// Legacy leaves server/discover out, so the server is recorded as a legacy client sees it.
	Legacy bool
	// As is the client to introduce oneself as. Default: dyetrace.
	As *declaration.Hello
	// MayPostpone makes no call, in place of failing, if one of them names a tool that is not listed.
	MayPostpone bool

	// offersTool is the source's.
	offersTool func(name string) bool
	// secrets are the source's and the calls'. A session has one set for all its recordings.
	secrets *secret.Set
}

// Record connects to a server and takes the snapshot. It leaves no process behind.
func Record(ctx context.Context, source Source, options Options) (*declaration.Recording, error) {
	var recording *declaration.Recording
	var err error
	// Each call's answer goes into this copy, so that it is not made again after a login.
	options.Calls, options.offersTool = slices.Clone(options.Calls), source.OffersTool
	if options.secrets == nil {
		options.secrets = gatherSecrets(source, options.Calls)
	}
	local := &program{source: source, secrets: options.secrets, stderr: &excerpt.Tail{}}
	if len(source.Command) > 0 {
		recording, err = recorder{Options: options, transport: "stdio", dial: local.start}.take(ctx)
	} else {
		recording, err = recordWithLogin(ctx, source, options)
	}
	if err == nil {
		return redact(recording, options.secrets)
	} else if refused, ok := errors.AsType[unredactable](err); ok {
		return nil, refused
	}
	message := err.Error()
	if source.URL != "" {
		message = withoutPaths(message)
	}
	return nil, errors.New(options.secrets.Hide(message) + lastWords(options.secrets.Hide(local.stderr.String())))
}

// recordWithLogin starts again after each login. The user's time in the browser thus counts towards no timeout.
func recordWithLogin(ctx context.Context, source Source, options Options) (*declaration.Recording, error) {
	const mostLogins = 3 // a server may ask for more scopes, or change its issuer, as the recording goes on
	address, err := source.address()
	if err != nil {
		return nil, err
	}
	for logins := 0; ; logins++ {
		recording, err := recordRemote(ctx, address, source, options)
		challenge := source.Login.takeChallenge() //nolint:bodyclose // it has no body
		switch {
		case err == nil || challenge == nil:
			return recording, err
		case logins == mostLogins:
			return nil, fmt.Errorf("the server still answered %d %s after the login", challenge.StatusCode, http.StatusText(challenge.StatusCode))
		}
		if err := source.Login.logIn(ctx, address, challenge, options.Timeout); err != nil {
			return nil, fmt.Errorf("the server answered %d %s, and the login failed: %w; if it takes a fixed token, use --header", challenge.StatusCode, http.StatusText(challenge.StatusCode), err)
		}
	}
}

// recordRemote tries streamable HTTP and then legacy SSE, unless the source names its transport.
func recordRemote(ctx context.Context, address *url.URL, source Source, options Options) (*declaration.Recording, error) {
	over := func(transport string) (*declaration.Recording, error) {
		dial := func(ctx context.Context) (connection, error) {
			return dialRemote(ctx, &remote{address: address, headers: source.Headers, login: source.Login}, transport, options.Timeout)
		}
		return recorder{Options: options, transport: transport, dial: dial}.take(ctx)
	}
	if source.Transport != "" {
		return over(source.Transport)
	}
	recording, err := over("http")
	if isHandshakeError(err) && maySpeakSSE(err) {
		recording, sseErr := over("sse")
		if !isHandshakeError(sseErr) {
			return recording, sseErr
		}
	}
	return recording, err
}

// lastWords quotes the end of a server's stderr, and its error too if a stack trace has pushed that out.
func lastWords(stderr string) string {
	const mostLines, longest = 10, 4096
	if stderr == "" {
		return ""
	}
	lines := strings.Split(stderr, "\n")
	end := strings.Join(lines[max(0, len(lines)-mostLines):], "\n")
	words := "\nthe end of its stderr:\n  " + strings.ReplaceAll(excerpt.End(end, longest), "\n", "\n  ")
	if message := excerpt.ErrorIn(stderr); message != excerpt.ErrorIn(end) {
		return "\nits error: " + excerpt.Start(message, longest) + words
	}
	return words
}
