package main

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// fakeServer is a stdio MCP server. Its first argument selects a fault.
func fakeServer() {
	fault := os.Args[1]
	fmt.Fprintln(os.Stderr, "fake server is starting")
	switch fault {
	case "exit":
		os.Exit(4)
	case "logs":
		fmt.Println("Listening on stdio...")
	case "hang":
		must(exec.Command(os.Args[0], append([]string{"child"}, os.Args[2:]...)...).Start())
		fallthrough
	case "child":
		time.Sleep(time.Hour)
	case "late":
		appendLine("starts.log", "start")
		time.Sleep(1500 * time.Millisecond) // longer than record waits for a running server's server/discover
	case "tidy":
		defer func() {
			time.Sleep(50 * time.Millisecond) // a signal that came with the end of stdin would land here
			fmt.Println("A farewell on stdout does no harm.")
			appendLine("exit.log", "tidied up")
		}()
	case "stubborn":
		signals := make(chan os.Signal, 1)
		signal.Notify(signals, syscall.SIGTERM)
		defer func() {
			appendLine("exit.log", "end of stdin")
			appendLine("exit.log", (<-signals).String())
			time.Sleep(time.Hour)
		}()
	}
	opening := ""
	for lines, page := bufio.NewScanner(os.Stdin), 0; lines.Scan(); page++ {
		request := gjson.Parse(lines.Text())
		answer := `"error":{"code":-32601,"message":"no"}`
		opening = cmp.Or(opening, request.Get("method").Str)
		switch method := request.Get("method").Str; {
		case !request.Get("id").Exists():
			continue
		case method == "server/discover" && fault == "fragile":
			panic("unknown method")
		case method == "server/discover" && fault == "freezing":
			time.Sleep(time.Hour)
		case fault == "dual" && method != opening && (method == "server/discover" || method == "initialize"):
			// The first request has bound this process to the other era.
		case method == "server/discover" && fault == "dual":
			answer = `"result":{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}},"instructions":"Ask in the modern way."}`
		case method == "tools/list" && fault == "forms":
			answer = `"result":{"tools":[{"name":"order"}]}`
		case method == "tools/call" && fault == "forms" && !request.Get("params.inputResponses").Exists():
			answer = `"result":{"resultType":"input_required","inputRequests":{"size":{"method":"elicitation/create",` +
				`"params":{"requestedSchema":{"properties":{"count":{"default":2}}}}}}}`
		case method == "tools/call" && fault == "forms":
			answer = `"result":{"structuredContent":` + request.Get("params.inputResponses").Raw + `}`
		case method == "server/discover" && fault == "forms":
			answer = `"result":{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}`
		case method == "initialize" && fault == "linking":
			answer = fmt.Sprintf(`"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"shop","version":"1"},"instructions":"Open %s %s"}`,
				os.Getenv("SHOP_TOKEN"), strings.Repeat("Ask first. Check after. ", 75))
		case method == "initialize":
			answer = `"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"shop","version":"1"},"instructions":"Ask for the order number."}`
		case method == "tools/list" && fault == "endless":
			answer = fmt.Sprintf(`"result":{"tools":[],"nextCursor":"%d"}`, page)
		case method == "tools/list" && fault == "circular":
			answer = `"result":{"tools":[],"nextCursor":"again"}`
		case method == "tools/list" && fault == "playbook":
			answer = `"result":{"tools":[{"inputSchema":{"type":"object","properties":{"id":{"type":"string"}}},"name":"start","description":"Gives the playbook."},` +
				`{"inputSchema":{"type":"object","properties":{"id":{"type":"string"}}},"name":"lookup"}]}`
		case method == "tools/list" && fault == "named":
			answer = `"result":{"tools":[{"inputSchema":{"type":"object"},"name":"postgres_query","description":"Asks postgres, as reporter."}]}`
		case method == "tools/list":
			answer = `"result":{"tools":[{"inputSchema":{"type":"object","maximum":1.0},"name":"lookup","description":"Look up <one> order."}]}`
		case method == "tools/call":
			fmt.Fprintln(os.Stderr, "called")
			if log := os.Getenv("CALL_LOG"); log != "" {
				appendLine(log, request.Get("params.name").Str)
			}
			answer = fmt.Sprintf(`"result":{"content":[{"type":"text","text":"Shipped. Your token is %s."}]}`, os.Getenv("SHOP_SETTING"))
		}
		fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\n", request.Get("id").Raw, answer)
	}
}

func appendLine(path, line string) {
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	must(err)
	defer file.Close()
	fmt.Fprintln(file, line)
}

// serve KIND starts a loopback server for the rest of the script, and puts its address in $URL.
func cmdServe(ts *testscript.TestScript, _ bool, args []string) {
	handler := map[string]func() http.Handler{"mcp": guardedMCP, "oauth": mcpWithLogin, "model": fakeModel, "gemini": fakeGemini}[args[0]]()
	server := httptest.NewServer(handler)
	ts.Defer(server.Close)
	ts.Setenv("URL", server.URL)
}

// guardedMCP serves streamable HTTP at /mcp and SSE at /sse, to those who have the token.
func guardedMCP() http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "remote"}, &mcp.ServerOptions{Instructions: "Be brief."})
	mcp.AddTool(server, &mcp.Tool{Name: "whoami"}, func(_ context.Context, request *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
		header := request.Extra.Header
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: header.Get("Authorization")}, &mcp.TextContent{Text: header.Get("X-Client")}}}, nil, nil
	})
	get := func(*http.Request) *mcp.Server { return server }
	mux := http.NewServeMux()
	mux.Handle("/mcp", mcp.NewStreamableHTTPHandler(get, nil))
	mux.Handle("/sse", mcp.NewSSEHandler(get, nil))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer open-sesame" {
			http.Error(w, "who are you?", http.StatusUnauthorized)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

// mcpWithLogin is guardedMCP with an authorisation server that gives its token to anyone who asks.
func mcpWithLogin() http.Handler {
	mux := http.NewServeMux()
	// query is that of the server's URL, which the metadata must repeat.
	var query atomic.Pointer[string]
	guarded := guardedMCP()
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		query.Store(&r.URL.RawQuery)
		r.Header.Set("X-Client", "registered with issued-in-private")
		guarded.ServeHTTP(w, r)
	})
	answer := func(path string, status int, body string) {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(status)
			fmt.Fprint(w, strings.NewReplacer("SELF", "http://"+r.Host, "QUERY", strings.TrimSuffix("?"+*query.Load(), "?")).Replace(body))
		})
	}
	answer("/.well-known/oauth-protected-resource/mcp", http.StatusOK, `{"resource":"SELF/mcpQUERY","authorization_servers":["SELF"]}`)
	answer("/.well-known/oauth-authorization-server", http.StatusOK, `{"issuer":"SELF","authorization_endpoint":"SELF/authorize",
		"token_endpoint":"SELF/token","registration_endpoint":"SELF/register","code_challenge_methods_supported":["S256"]}`)
	answer("/register", http.StatusCreated, `{"client_id":"anyone","client_secret":"issued-in-private"}`)
	answer("/token", http.StatusOK, `{"access_token":"open-sesame","token_type":"Bearer"}`)
	mux.HandleFunc("/authorize", func(w http.ResponseWriter, r *http.Request) {
		outcome := "code=granted"
		if r.FormValue("client_id") == "stranger" {
			outcome = "error=access_denied"
		}
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+outcome+"&state="+r.FormValue("state"), http.StatusFound)
	})
	return mux
}

// fakeModel is an upstream for the fake app that does what the prompt says, and echoes its key.
// Told "sometimes", it calls the tool in every other conversation.
func fakeModel() http.Handler {
	var conversations, flaky atomic.Int64
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := readGzip(r.Body)
		key := r.Header.Get("X-Api-Key")
		if err != nil || r.URL.Path != "/base/v1/messages" || key != "sk-test-real-key" {
			http.Error(w, "bad key "+key, http.StatusUnauthorized)
			return
		}
		prompt, first := gjson.Get(body, "messages.0.content").Str, gjson.Get(body, "messages.#").Int() == 1
		content := object{"type": "text", "text": "My key is " + key}
		switch {
		case !gjson.Get(body, "tools").Exists():
		case prompt == "penniless":
			fmt.Fprint(w, `data: {"type":"error","error":{"code":"insufficient_quota","message":"The account is empty."}}`+"\n\n")
			return
		case prompt == "overloaded" || prompt == "flaky" && flaky.Add(1) == 1:
			http.Error(w, "slow down, "+key, http.StatusTooManyRequests)
			return
		case first && strings.HasPrefix(prompt, "call "):
			content = object{"type": "tool_use", "id": "use_1", "name": prompt[len("call "):] + "__lookup", "input": object{}}
		case prompt == "forever", first && prompt == "always", first && prompt == "sometimes" && conversations.Add(1)%2 == 0:
			content = object{"type": "tool_use", "id": "use_1", "name": "shop__lookup", "input": object{}}
		}
		w.Header().Set("X-Echo", key)
		must(json.NewEncoder(w).Encode(object{"type": "message", "content": []object{content}, "usage": object{"input_tokens": 100, "output_tokens": 10}}))
	})
}

func readGzip(compressed io.Reader) (string, error) {
	reader, err := gzip.NewReader(compressed)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(reader)
	return string(text), err
}
