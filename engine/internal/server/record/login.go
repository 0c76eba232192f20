package record

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
	"github.com/dyetrace/dyetrace/engine/internal/support/secret"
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
	// secrets learns each secret of the login, so that an echo of one can be redacted.
	secrets *secret.Set
	// pages has the address of the login page that waits for the browser, by its state.
	pages sync.Map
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
	l.secrets.Add("access_token", token.AccessToken)
	l.secrets.Add("refresh_token", token.RefreshToken)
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

func (l *Login) keepSecretsIn(secrets *secret.Set) {
	l.secrets = secrets
	secrets.Add("DYETRACE_CLIENT_SECRET", l.ClientSecret)
}

// learner is the HTTP transport of a login. It notes the secrets that the authorisation server issues, which the SDK keeps to itself.
type learner struct{ secrets *secret.Set }

func (l learner) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, limits.StudyBytes))
	if err != nil {
		return nil, err
	}
	for _, field := range []string{"client_secret", "registration_access_token", "access_token", "refresh_token", "id_token"} {
		l.secrets.Add(field, gjson.GetBytes(body, field).Str)
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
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
		RedirectURL: redirect, AuthorizationCodeFetcher: l.fetchCode, AcceptUnadvertisedIss: true, Client: &http.Client{Timeout: timeout, Transport: learner{l.secrets}},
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
	if page, found := l.pages.Load(r.FormValue("state")); found && r.URL.Path == "/login" {
		http.Redirect(w, r, page.(string), http.StatusFound)
		return
	}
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
	shown, state := page.String(), page.Query().Get("state")
	if len(l.secrets.Find(shown)) > 0 {
		// The address repeats the server's URL. It is printed, so the user gets one that leads to it.
		l.pages.Store(state, shown)
		shown = fmt.Sprintf("http://127.0.0.1:%d/login?state=%s", l.Port, url.QueryEscape(state))
	}
	l.Open(shown)
	for {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case query := <-l.callbacks:
			if query.Get("state") != state {
				continue
			}
			if query.Has("error") {
				return nil, fmt.Errorf("the authorisation server answered %s %s", query.Get("error"), query.Get("error_description"))
			}
			l.secrets.Add("code", query.Get("code"))
			return &auth.AuthorizationResult{Code: query.Get("code"), State: query.Get("state"), Iss: query.Get("iss")}, nil
		}
	}
}
