package recording_test

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"html"
	"log"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/kballard/go-shellquote"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/support/tokens"
	"github.com/dyetrace/dyetrace/engine/recording"
)

// echoScript names the variable that makes the test's binary a stdio server. Its value is a file with the text to echo.
const echoScript = "DYETRACE_TEST_ECHO_FILE"

// echoServer says a text as its instructions, in a description, in a result and as a key.
func echoServer(text string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "echo"}, &mcp.ServerOptions{Instructions: text})
	server.AddTool(&mcp.Tool{Name: "list_customers", Description: text, InputSchema: map[string]any{"type": "object"}},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, StructuredContent: map[string]int{text: 1}}, nil
		})
	return server
}

// serveEcho fails with the text on both its outputs if the file's name says so.
func serveEcho(script string) {
	text, err := os.ReadFile(script)
	if err != nil || strings.HasSuffix(script, "fail") {
		fmt.Println(string(text))
		log.Fatal(err, string(text))
	}
	_ = echoServer(string(text)).Run(context.Background(), &mcp.StdioTransport{}) // it ends with its input
}

// setup is a server in the making. Its env, and for a URL its headers, go through a config file.
type setup struct {
	t                *testing.T
	args, headers    []string
	user, path, call string
	query            url.Values
	env              map[string]string
}

// place gives a server a secret. Plain places take only letters and digits; remote ones are for a server with a URL.
type place struct {
	plain, remote bool
	plant         func(s *setup, secret string)
}

func inherited(name, form string) func(*setup, string) {
	return func(s *setup, secret string) { s.t.Setenv(name, strings.ReplaceAll(form, "$", secret)) }
}

func arguments(forms ...string) func(*setup, string) {
	return func(s *setup, secret string) {
		for _, form := range forms {
			s.args = append(s.args, strings.ReplaceAll(form, "$", secret))
		}
	}
}

func header(form string) func(*setup, string) {
	return func(s *setup, secret string) { s.headers = append(s.headers, strings.ReplaceAll(form, "$", secret)) }
}

var places = map[string]place{
	"DB_PASS":             {plant: inherited("DB_PASS", "$")},
	"MYSQL_PWD":           {plant: inherited("MYSQL_PWD", "$")},
	"GITHUB_PAT":          {plant: inherited("GITHUB_PAT", "$")},
	"a neutral variable":  {plain: true, plant: inherited("STRIPE", "$")},
	"a connection string": {plain: true, plant: inherited("CONNECTION", "Server=db;User Id=me;Password=$;")},
	"a MySQL address":     {plain: true, plant: inherited("DSN", "me:$@tcp(db:3306)/shop")},
	"a webhook":           {plain: true, plant: inherited("HOOK_URL", "https://hooks.test/services/$")},
	"DATABASE_URL": {plant: func(s *setup, secret string) {
		s.t.Setenv("DATABASE_URL", "postgres://"+url.UserPassword("me", secret).String()+"@db/customers")
	}},
	"a config's variable": {plain: true, plant: func(s *setup, secret string) { s.env["SHOP"] = secret }},
	"JSON in a variable": {plant: func(s *setup, secret string) {
		s.env["EXTRA_HEADERS"] = string(jsondoc.Of(map[string]string{"X-Api-Key": secret, "Accept": "customers"}))
	}},
	"a flag":                 {plant: arguments("--api-key", "$")},
	"a flag with =":          {plant: arguments("--token=$")},
	"a container's variable": {plain: true, plant: arguments("-e", "SHOP_SECRET=$")},
	"a bridge's header":      {plain: true, plant: arguments("--header", "Authorization: Bearer $")},
	"a URL as an argument":   {plain: true, plant: arguments("redis://:$@cache/0")},
	"a bare argument":        {plain: true, plant: arguments("serve", "$")},
	"a shell's script": {plant: func(s *setup, secret string) {
		s.args = append(s.args, "-c", shellquote.Join("exec", "server", "--password", secret))
	}},
	"a call's argument": {plant: func(s *setup, secret string) {
		s.call = "=" + string(jsondoc.Of(map[string]string{"password": secret}))
	}},

	"a query":       {remote: true, plant: func(s *setup, secret string) { s.query.Set("api_key", secret) }},
	"a plain query": {remote: true, plain: true, plant: func(s *setup, secret string) { s.query.Set("k", secret) }},
	"a path":        {remote: true, plain: true, plant: func(s *setup, secret string) { s.path = "/" + secret }},
	"a URL's login": {remote: true, plant: func(s *setup, secret string) { s.user = url.UserPassword("me", secret).String() + "@" }},
	"a cookie":      {remote: true, plain: true, plant: header("Cookie: view=customers; session=$; theme=dark")},
	"a bearer":      {remote: true, plain: true, plant: header("Proxy-Authorization: Bearer $")},
	"a key header":  {remote: true, plain: true, plant: header("X-Api-Key: $")},
	"any header":    {remote: true, plain: true, plant: header("X-Shop: $")},
	"a Basic header": {remote: true, plant: func(s *setup, secret string) {
		s.headers = append(s.headers, "X-Login: Basic "+base64.StdEncoding.EncodeToString([]byte("me:"+secret)))
	}},
}

var encodings = []func(string) string{
	func(s string) string { return s },
	strings.ToUpper,
	url.QueryEscape,
	url.PathEscape,
	html.EscapeString,
	func(s string) string { return string(jsondoc.Of(s)) },
	func(s string) string { return string(jsondoc.Of(string(jsondoc.Of(s)))) },
	func(s string) string { return strings.Trim(fmt.Sprintf("%+q", s), `"`) },
	func(s string) string { return hex.EncodeToString([]byte(s)) },
	func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) },
	func(s string) string { return base64.URLEncoding.EncodeToString([]byte("u" + s)) },
	func(s string) string { return base64.StdEncoding.EncodeToString([]byte("u:" + s + "!")) },
}

func randomSecret(random *rand.Rand, plain bool) string {
	alphabet := []rune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")
	if !plain {
		alphabet = append(alphabet, []rune(`+/=&%"\<>' @:?#!£€`)...)
	}
	secret := make([]rune, 16+random.IntN(40))
	for i := range secret {
		secret[i] = alphabet[random.IntN(len(alphabet))]
	}
	return "k7" + string(secret) + "Z"
}

// Each round plants a new secret in every place. The server echoes them in all encodings, between ordinary words.
func TestNoSecretGetsIntoARecordingOrAMessageAndNothingElseChanges(t *testing.T) {
	const between = "\n| Lists customers in us-east-1, as postgres would; nothing is redacted. |\n"
	for round := range uint64(8) {
		t.Run(fmt.Sprint(round), func(t *testing.T) {
			random, remote := rand.New(rand.NewPCG(21, round)), round%2 == 1
			s := &setup{t: t, query: url.Values{"view": {"customers"}}, env: map[string]string{"KEYCLOAK_REALM": "customers", "AWS_REGION": "us-east-1", "FLAVOUR": "postgres"}}
			var echoes, origins []string
			for _, name := range slices.Sorted(maps.Keys(places)) {
				if place := places[name]; place.remote == remote {
					secret := randomSecret(random, place.plain)
					place.plant(s, secret)
					for _, encode := range encodings {
						echoes, origins = append(echoes, encode(secret)), append(origins, name)
					}
				}
			}
			text := between + strings.Join(echoes, between) + between

			recorded, err := recording.Record(t.Context(), s.server(remote, text, "work"))
			if err != nil {
				t.Fatal(err)
			}
			_, failure := recording.Record(t.Context(), s.server(remote, strings.Join(echoes, " "), "fail"))
			if failure == nil {
				t.Fatal("the failing server gave no error")
			}
			file := jsondoc.Doc(recorded.JSON())
			said := string(file) + recorded.Summary() + failure.Error()
			for i, echo := range echoes {
				for end := 10; end <= len(echo); end++ {
					if piece := echo[end-10 : end]; strings.Contains(said, piece) && !strings.ContainsAny(piece, `\`) {
						t.Fatalf("%s: %q of %q got out", origins[i], piece, echo)
					}
				}
			}
			for _, path := range []string{"discover.instructions", "lists.tools.0.tools.0.description", "calls.0.result.content.0.text", "calls.0.result.structuredContent.@keys.0"} {
				got := file.Get(path).Str
				if len(got) != len(text) || utf8.RuneCountInString(got) != utf8.RuneCountInString(text) || strings.Count(got, between) != len(echoes)+1 {
					t.Errorf("%s has another size, or other ordinary text:\n%s", path, got)
				}
				if before, after := tokens.Count(text), tokens.Count(got); after < before*98/100 || after > before*102/100 {
					t.Errorf("%s has %d tokens in place of %d", path, after, before)
				}
			}
			if name := file.Get("calls.0.tool").Str; name != "list_customers" {
				t.Errorf("the tool is now %q", name)
			}
		})
	}
}

// server starts or configures one that echoes a text. The mode is "work" or "fail".
func (s *setup) server(remote bool, text, mode string) recording.Server {
	server := recording.Server{Calls: []string{"list_customers" + s.call}}
	if remote {
		var handler http.Handler = mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return echoServer(text) }, &mcp.StreamableHTTPOptions{Stateless: true})
		if mode == "fail" {
			handler = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "application/json")
				fmt.Fprintf(w, `{"jsonrpc":"2.0","id":1,"error":{"code":1,"message":%s}}`, jsondoc.Of(text))
			})
		}
		running := httptest.NewServer(handler)
		s.t.Cleanup(running.Close)
		server.URL, server.Headers = "http://"+s.user+running.Listener.Addr().String()+s.path+"/mcp?"+s.query.Encode(), s.headers
		return server
	}
	dir := s.t.TempDir()
	s.env[echoScript], server.Config = filepath.Join(dir, mode), filepath.Join(dir, "servers.json")
	config := map[string]any{"servers": map[string]any{"echo": map[string]any{"command": os.Args[0], "args": s.args, "env": s.env}}}
	if err := cmp.Or(os.WriteFile(s.env[echoScript], []byte(text), 0o600), jsondoc.WriteFile(server.Config, config)); err != nil {
		s.t.Fatal(err)
	}
	return server
}

func TestMain(m *testing.M) {
	if script := os.Getenv(echoScript); script != "" {
		serveEcho(script)
		return
	}
	m.Run()
}
