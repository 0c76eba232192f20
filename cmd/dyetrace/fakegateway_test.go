package main

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// fakeGateway stands before the HTTP server at a URL or, if that is "", before the model.
// It listens on a port, or speaks stdio if that is "0". The mode selects what it does wrong.
func fakeGateway(mode, port, url string) {
	if mode == "broken" {
		fmt.Fprintln(os.Stderr, "Error: the config has no \x1b[31mroutes")
		os.Exit(3)
	}
	if url == "" {
		must(http.ListenAndServe("127.0.0.1:"+port, &fakeTranslator{mode: mode}))
	}
	server := fakeBridge(mode, url)
	get := func(*http.Request) *mcp.Server { return server }
	if port == "0" {
		must(server.Run(context.Background(), &mcp.StdioTransport{}))
		return
	}
	mux := http.NewServeMux()
	mux.Handle("/sse", mcp.NewSSEHandler(get, nil))
	mux.Handle("/http", mcp.NewStreamableHTTPHandler(get, nil))
	must(http.ListenAndServe("127.0.0.1:"+port, mux))
}

// fakeBridge fetches all that a server has before its own client asks for anything.
func fakeBridge(mode, url string) *mcp.Server {
	ctx := context.Background()
	behind, err := mcp.NewClient(&mcp.Implementation{Name: "bridge"}, nil).Connect(ctx, &mcp.StreamableClientTransport{Endpoint: url}, nil)
	must(err)
	options := &mcp.ServerOptions{Instructions: behind.InitializeResult().Instructions}
	if mode == "lossy" {
		options.Instructions = ""
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "bridge"}, options)
	for resource, err := range behind.Resources(ctx, nil) {
		must(err)
		_, err = behind.ReadResource(ctx, &mcp.ReadResourceParams{URI: resource.URI})
		must(err)
	}
	for tool, err := range behind.Tools(ctx, nil) {
		must(err)
		own := tool.Name
		switch mode {
		case "lossy":
			tool.Description, tool.InputSchema = tool.Description[:min(len(tool.Description), 60)], object{"type": "object"}
		case "renames":
			tool.Name = "t" + fmt.Sprint(len(own))
		case "opaque":
			tool.Name, tool.Description = "t"+fmt.Sprint(len(own)), ""
		}
		server.AddTool(tool, func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			answer, err := behind.CallTool(ctx, &mcp.CallToolParams{Name: own, Arguments: r.Params.Arguments})
			if err == nil && mode == "lossy" {
				answer.Content = answer.Content[:1]
			}
			return answer, err
		})
		if mode == "lossy" {
			break // it does not ask for a further page
		}
	}
	return server
}

type fakeTranslator struct {
	mode string
	seen atomic.Int32
}

func (t *fakeTranslator) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	must(err)
	system := gjson.GetBytes(body, "system").Raw
	switch t.mode {
	case "refuses":
		http.Error(w, `{"error": {"message": "No route for this model."}}`, http.StatusBadGateway)
		return
	case "lossy":
		body = bytes.Replace(body, []byte(system), []byte(`"A system prompt of the gateway's."`), 1)
	case "pads":
		if !gjson.GetBytes(body, "tools").Exists() {
			body = append([]byte(`{"tools":[{"name":"dummy","input_schema":{"type":"object"}}],`), body[1:]...)
		}
	case "counts":
		body = bytes.Replace(body, []byte(system), fmt.Appendf(nil, `"Request %d. %s`, t.seen.Add(1), strings.TrimPrefix(system, `"`)), 1)
	}
	roots := x509.NewCertPool()
	ca, err := os.ReadFile(os.Getenv("NODE_EXTRA_CA_CERTS"))
	must(err)
	roots.AppendCertsFromPEM(ca)
	client := http.Client{Timeout: time.Minute, Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{RootCAs: roots}}}
	response, err := client.Post("https://api.anthropic.com"+r.URL.Path, "application/json", bytes.NewReader(body))
	if err != nil {
		return
	}
	defer response.Body.Close()
	w.Header().Set("Content-Type", response.Header.Get("Content-Type"))
	_, _ = io.Copy(w, response.Body)
}
