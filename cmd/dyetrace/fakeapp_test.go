package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

type object = map[string]any

// fakeApp is a small agent app that lists its servers' tools. It cuts
// instructions at 100 code points before release 1.20.0, and at 200 from then on.
// Its model's name selects a fault. testdata/fake.cue gives its arguments.
func fakeApp() {
	if os.Args[1] == "gateway" {
		fakeGateway(os.Args[2], os.Args[3], os.Args[4])
		return
	}
	fault, release, key, prompt := os.Args[1], os.Args[2], os.Args[3], os.Args[4]
	misbehave(fault)
	app := &fakeAgent{fault: fault, key: key, sessions: map[string]*mcp.ClientSession{}, system: "You are the fake app.\nThese are its own words."}
	for _, server := range os.Args[5:] {
		if fault != "no-mcp" {
			app.connect(strings.SplitN(server, " ", 7), release)
		}
	}
	app.tools = append(app.tools, object{"name": "own", "description": "The fake app's own tool.", "input_schema": object{"type": "object"}})
	if strings.HasPrefix(fault, "terminal") {
		app.converse()
		return
	}
	// Its title request has no tools, and holds what the main loop loses.
	app.ask(object{"system": app.uncut, "messages": []object{{"role": "user", "content": "A title for: " + prompt}}})
	app.loop([]object{{"role": "user", "content": prompt}})
}

func misbehave(fault string) {
	switch fault {
	case "crash":
		fmt.Fprintln(os.Stderr, "the fake app \x1b[31mbroke")
		os.Exit(7)
	case "throw":
		fmt.Fprint(os.Stderr, "TypeError: "+strings.Repeat("long ", 100)+"\n"+strings.Repeat("    at step (cli.js:1:2)\n", 500)+"\nNode.js v20.0.0\n")
		os.Exit(1)
	case "hang":
		signal.Ignore(syscall.SIGTERM, syscall.SIGINT)
		if marker := os.Getenv("HANGING"); marker != "" {
			must(os.WriteFile(marker, nil, 0o644))
		}
		time.Sleep(time.Hour)
	case "flood":
		for line := bytes.Repeat([]byte("flood\n"), 10_000); ; {
			_, err := os.Stdout.Write(line)
			must(err)
		}
	case "daemon":
		self, err := os.Executable()
		must(err)
		daemon := exec.Command(self, "hang", "0", "", "")
		daemon.Stdout, daemon.SysProcAttr = os.Stdout, &syscall.SysProcAttr{Setsid: true}
		must(daemon.Start())
	}
}

type fakeAgent struct {
	fault, key    string
	system, uncut string
	tools         []object
	sessions      map[string]*mcp.ClientSession
	// keyboard is nil in a headless run.
	keyboard *bufio.Scanner
}

func (a *fakeAgent) connect(server []string, release string) {
	name := server[0]
	transport := map[string]mcp.Transport{
		"stdio": &mcp.CommandTransport{Command: exec.Command(server[6], server[3:6]...)},
		"http":  &mcp.StreamableClientTransport{Endpoint: server[2]},
		"sse":   &mcp.SSEClientTransport{Endpoint: server[2]},
	}[server[1]]
	var options mcp.ClientOptions
	if a.fault == "willing" {
		options.ElicitationHandler = func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "accept", Content: object{}}, nil
		}
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "fake"}, &options).Connect(context.Background(), transport, nil)
	must(err)
	instructions, limit := []rune(session.InitializeResult().Instructions), 200
	a.uncut += string(instructions)
	if release < "1020000" {
		limit = 100
	}
	if a.fault == "blip" && release == "1003000" || a.fault == "racy" && release >= "1030000" && everyOtherTime() {
		limit = 150
	}
	if len(instructions) > limit {
		instructions = append(instructions[:limit], []rune("… [cut]")...)
	}
	a.system += "\n" + string(instructions)
	for tool, err := range session.Tools(context.Background(), nil) {
		must(err)
		a.sessions[name+"__"+tool.Name] = session
		a.tools = append(a.tools, object{"name": name + "__" + tool.Name, "description": tool.Description, "input_schema": tool.InputSchema})
	}
	if a.fault == "peek" {
		for _, path := range strings.Fields(os.Getenv("PEEK")) {
			content, _ := os.ReadFile(path)
			a.system += "\n" + string(content)
		}
	}
	if a.fault == "env" {
		a.system += "\n" + strings.Join(os.Environ(), "\n")
	}
}

// everyOtherTime counts its calls in the file $COUNTER.
func everyOtherTime() bool {
	calls, _ := os.ReadFile(os.Getenv("COUNTER"))
	must(os.WriteFile(os.Getenv("COUNTER"), append(calls, 'x'), 0o644))
	return len(calls)%2 == 0
}

// loop returns the conversation as it stands at the end of the turn.
func (a *fakeAgent) loop(messages []object) []object {
	for {
		reply := a.ask(object{"system": a.system, "tools": a.tools, "messages": messages})
		calls := reply.Get(`content.#(type=="tool_use")#`).Array()
		if a.fault == "late-crash" {
			misbehave("throw")
		}
		if len(calls) == 0 || a.fault == "quit" {
			return append(messages, object{"role": "assistant", "content": json.RawMessage(reply.Get("content").Raw)})
		}
		results := make([]object, len(calls))
		for i, call := range calls {
			results[i] = object{"type": "tool_result", "tool_use_id": call.Get("id").Str, "content": a.run(call)}
		}
		if a.fault == "mixes-up" {
			results[0]["content"] = "Lost."
		}
		messages = append(messages, object{"role": "assistant", "content": json.RawMessage(reply.Get("content").Raw)}, object{"role": "user", "content": results})
	}
}

func (a *fakeAgent) run(call gjson.Result) any {
	_, tool, _ := strings.Cut(call.Get("name").Str, "__")
	session := a.sessions[call.Get("name").Str]
	if session == nil {
		return "There is no such tool."
	}
	if a.keyboard != nil && !a.approves(call) {
		return "The user said no."
	}
	answer, err := session.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(call.Get("input").Raw)})
	if a.fault == "crash-at-result" {
		misbehave("throw")
	}
	if err != nil {
		return err.Error()
	}
	return answer.Content
}

func (a *fakeAgent) ask(body object) gjson.Result {
	body["model"] = "fake-model"
	roots := x509.NewCertPool()
	ca, err := os.ReadFile(os.Getenv("NODE_EXTRA_CA_CERTS"))
	must(err)
	url := "https://api.anthropic.com/v1/messages"
	var padding io.Reader = strings.NewReader("")
	switch a.fault {
	case "reject-ca":
		ca = nil
	case "ignore-proxy":
		url = os.Getenv("DIRECT")
	case "new-endpoint":
		url = "https://api.anthropic.com/v9/think"
	case "new-body":
		body["turns"], body["messages"] = body["messages"], nil
	case "new-field":
		body["guidance"], body["system"] = body["system"], ""
	case "bomb":
		padding = strings.NewReader(strings.Repeat(" ", 70<<20))
	}
	roots.AppendCertsFromPEM(ca)
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	must(json.NewEncoder(writer).Encode(body))
	_, err = io.Copy(writer, padding)
	must(err)
	must(writer.Close())
	request, err := http.NewRequest(http.MethodPost, url, &compressed)
	must(err)
	request.Header = http.Header{"Content-Encoding": {"gzip"}, "X-Api-Key": {a.key}}
	response, err := (&http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{RootCAs: roots}}).RoundTrip(request)
	must(err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	must(err)
	if response.StatusCode != http.StatusOK && body["tools"] != nil {
		must(fmt.Errorf("the model answered %s: %s", response.Status, reply))
	}
	return gjson.ParseBytes(reply)
}
