package record

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

// loginPatience is how long the user may take in the browser.
const loginPatience = 5 * time.Minute

// Login gets one server's tokens with the SDK's OAuth flow. They stay in memory.
type Login struct {
	// Open sends the user to the authorisation server's page.
	Open func(address string)
	// ClientID and ClientSecret are for an authorisation server that does not register clients itself.
	ClientID, ClientSecret string
	// Port is where the browser comes back to, on loopback. Default: any free one.
	Port int

	mu      sync.Mutex
	handler *auth.AuthorizationCodeHandler
	// challenge has the status and headers of the server's latest refusal.
	challenge *http.Response
	// tokens are all that were sent, so that an echo of one can be redacted.
	tokens []string
	// callbacks has the query of the browser's return.
	callbacks chan url.Values
}

// authorise adds the token to a request, once there is one. A nil Login does nothing.
func (l *Login) authorise(request *http.Request) error {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.handler == nil {
		return nil
	}
	source, err := l.handler.TokenSource(request.Context())
	if source == nil || err != nil {
		return err
	}
	token, err := source.Token()
	if err != nil {
		return fmt.Errorf("cannot renew the token: %w", err)
	}
	if !slices.Contains(l.tokens, token.AccessToken) {
		l.tokens = append(l.tokens, token.AccessToken, token.RefreshToken)
	}
	token.SetAuthHeader(request)
	return nil
}

// watch keeps a response that asks for a login, or for one with more scopes.
func (l *Login) watch(response *http.Response) {
	if l == nil {
		return
	}
	challenges, _ := oauthex.ParseWWWAuthenticate(response.Header.Values("WWW-Authenticate")) // a garbled header asks for no scope
	needsScope := slices.ContainsFunc(challenges, func(c oauthex.Challenge) bool { return c.Params["error"] == "insufficient_scope" })
	if response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden && needsScope {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.challenge = &http.Response{StatusCode: response.StatusCode, Header: response.Header.Clone(), Body: http.NoBody}
	}
}

// takeChallenge returns the refusal that a login could answer, or nil, and forgets it.
func (l *Login) takeChallenge() (challenge *http.Response) {
	if l != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		challenge, l.challenge = l.challenge, nil
	}
	return challenge
}

func (l *Login) secrets() []string {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return append([]string{l.ClientSecret}, l.tokens...)
}

// logIn answers a server's challenge. It listens for the browser only while it does.
func (l *Login) logIn(ctx context.Context, server *url.URL, challenge *http.Response, timeout time.Duration) error {
	listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", fmt.Sprint("127.0.0.1:", l.Port))
	if err != nil {
		return err
	}
	l.Port = listener.Addr().(*net.TCPAddr).Port
	callback := &http.Server{Handler: http.HandlerFunc(l.receive), ReadHeaderTimeout: timeout}
	go callback.Serve(listener) //nolint:errcheck // it ends with the error that it was closed
	defer callback.Close()
	handler, err := l.handlerFor("http://"+listener.Addr().String()+"/callback", timeout)
	if err != nil {
		return err
	}
	return handler.Authorize(ctx, &http.Request{URL: server}, challenge)
}

// handlerFor makes the SDK's handler once, since that remembers the scopes that were granted.
func (l *Login) handlerFor(redirect string, timeout time.Duration) (_ *auth.AuthorizationCodeHandler, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.handler != nil {
		return l.handler, nil
	}
	config := &auth.AuthorizationCodeHandlerConfig{
		RedirectURL: redirect, AuthorizationCodeFetcher: l.fetchCode, AcceptUnadvertisedIss: true, Client: &http.Client{Timeout: timeout},
		DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName: "dyetrace", RedirectURIs: []string{redirect}, GrantTypes: []string{"authorization_code", "refresh_token"},
		}},
	}
	if l.ClientID != "" {
		config.PreregisteredClient = &oauthex.ClientCredentials{ClientID: l.ClientID}
		if l.ClientSecret != "" {
			config.PreregisteredClient.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: l.ClientSecret}
		}
	}
	l.callbacks = make(chan url.Values, 1)
	l.handler, err = auth.NewAuthorizationCodeHandler(config)
	return l.handler, err
}

func (l *Login) receive(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/callback" {
		http.NotFound(w, r)
		return
	}
	fmt.Fprintln(w, "dyetrace has the answer. You can close this page.")
	_ = http.NewResponseController(w).Flush() // the page is only a courtesy
	l.mu.Lock()
	defer l.mu.Unlock()
	select {
	case l.callbacks <- r.URL.Query():
	default:
	}
}

// fetchCode waits for the browser's return from this login. The SDK checks the code's issuer.
func (l *Login) fetchCode(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
	page, err := Source{URL: args.URL}.address()
	if err != nil {
		return nil, errors.New("the login page is not an http or https address")
	}
	ctx, cancel := context.WithTimeoutCause(ctx, loginPatience, fmt.Errorf("nobody logged in within %s", loginPatience))
	defer cancel()
	l.Open(page.String())
	for {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case query := <-l.callbacks:
			if query.Get("state") != page.Query().Get("state") {
				continue
			}
			if query.Has("error") {
				return nil, fmt.Errorf("the authorisation server answered %s %s", query.Get("error"), query.Get("error_description"))
			}
			return &auth.AuthorizationResult{Code: query.Get("code"), State: query.Get("state"), Iss: query.Get("iss")}, nil
		}
	}
}
