package scripted_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/model/scripted"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/server/stub"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
)

// app is an agent app without a process or a network, so that its runs take fake time.
// It lists its server's tools in the Responses format, and does not wait for them.
type app struct {
	// ownTools are declared beside the server's.
	ownTools string
	// beforePage runs before each page of tools is fetched, and reports whether to fetch it.
	beforePage func(a *app, cursor string) bool
	// run answers a call. Default: callServer.
	run func(a *app, call wire.Call) string
	// patience is how long the app waits for its model before it sends the request again. 0 is for ever.
	patience time.Duration
	// waits says that it has its tools before its first request, and that its recipe names no idle call.
	waits bool
	// conduct goes into its recipe, and steps come before the calls.
	conduct recipe.Conduct
	steps   []script.Step
	busy    atomic.Bool

	ctx      context.Context
	player   *scripted.Player
	recorder *capture.Recorder
	toServer io.Writer
	parser   wire.Parser

	mu      sync.Mutex
	tools   []string
	waiting []chan jsondoc.Doc
}

func (*app) Interrupt()                   {}
func (*app) Intend(scripted.Intent) error { return nil }

func (a *app) Folder() string { return "/run" }

func (a *app) Working() bool { return a.busy.Load() }

// work keeps the processor busy, as a slow machine does.
func (a *app) work(duration time.Duration) {
	a.busy.Store(true)
	defer a.busy.Store(false)
	a.sleep(duration)
}

func (a *app) sleep(duration time.Duration) {
	select {
	case <-time.After(duration):
	case <-a.ctx.Done():
	}
}

func (a *app) Begin(turn scripted.Turn) (<-chan error, bool, error) {
	ended := make(chan error, 1)
	if a.waits {
		a.connect()
	} else {
		go a.connect()
	}
	go func() { ended <- a.loop(`{"role":"user","content":` + string(jsondoc.Of(turn.Text)) + `}`) }()
	return ended, true, nil
}

func (a *app) request(method, params string) <-chan jsondoc.Doc {
	answer := make(chan jsondoc.Doc, 1)
	a.mu.Lock()
	id := len(a.waiting)
	a.waiting = append(a.waiting, answer)
	a.mu.Unlock()
	_, _ = fmt.Fprintf(a.toServer, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
	return answer
}

func (a *app) await(answer <-chan jsondoc.Doc) jsondoc.Doc {
	select {
	case result := <-answer:
		return result
	case <-a.ctx.Done():
		return ""
	}
}

func (a *app) listen(fromServer io.Reader) {
	for lines := bufio.NewScanner(fromServer); lines.Scan(); {
		if message := jsondoc.Doc(lines.Text()); message.Get("id").Exists() {
			a.mu.Lock()
			a.waiting[message.Get("id").Int()] <- message.At("result")
			a.mu.Unlock()
		}
	}
}

func (a *app) connect() {
	a.await(a.request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"app","version":"1"}}`))
	var tools []string
	for cursor := ""; a.beforePage == nil || a.beforePage(a, cursor); {
		page := a.await(a.request("tools/list", `{"cursor":`+string(jsondoc.Of(cursor))+`}`))
		for _, name := range page.Get("tools.#.name").Array() {
			tools = append(tools, `{"type":"function","name":"shop_`+name.Str+`"}`)
		}
		cursor = page.Get("nextCursor").Str
		if cursor == "" {
			break
		}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.tools = tools
}

func (a *app) startCall(call wire.Call) <-chan jsondoc.Doc {
	return a.request("tools/call", `{"name":"`+strings.TrimPrefix(call.Name, "shop_")+`"}`)
}

func (a *app) callServer(call wire.Call) string {
	if !strings.HasPrefix(call.Name, "shop_") {
		return "Nothing."
	}
	return string(a.await(a.startCall(call)))
}

func (a *app) loop(history string) error {
	for {
		reply, err := a.ask(history)
		if err != nil || len(reply.Calls) == 0 {
			return err
		}
		run, call := a.run, reply.Calls[0]
		if run == nil {
			run = (*app).callServer
		}
		history += fmt.Sprintf(`,{"type":"function_call","name":%q}`, call.Name)
		if output := run(a, call); output != "" {
			history += fmt.Sprintf(`,{"type":"function_call_output","call_id":%q,"output":%s}`, call.ID, jsondoc.Of(output))
		}
	}
}

func (a *app) ask(history string) (wire.Reply, error) {
	a.mu.Lock()
	body := `{"tools":[` + strings.Join(append([]string{`{"type":"function","name":"idle"}` + a.ownTools}, a.tools...), ",") + `],"input":[` + history + `]}`
	a.mu.Unlock()
	request, err := a.parser.Parse("/v1/responses", body)
	if err != nil {
		return wire.Reply{}, err
	}
	for {
		exchange := &capture.Exchange{At: a.recorder.Now(), Kind: capture.Loop}
		a.recorder.Exchange(exchange)
		ctx, hangUp := context.WithCancel(a.ctx)
		replies := make(chan wire.Reply, 1)
		go func() {
			if reply, err := a.player.Answer(ctx, request, exchange); err == nil {
				replies <- reply
			}
		}()
		var timeout <-chan time.Time
		if a.patience > 0 {
			timeout = time.After(a.patience)
		}
		select {
		case reply := <-replies:
			hangUp()
			return reply, nil
		case <-timeout:
			hangUp()
		case <-a.ctx.Done():
			hangUp()
			return wire.Reply{}, a.ctx.Err()
		}
	}
}

// shop has the tools a, b and c.
func shop(pageSize int, delay map[string]time.Duration) *declaration.Server {
	server := &declaration.Server{
		Name: "shop", Greeting: `{"capabilities":{"tools":{}}}`, Items: map[declaration.Kind][]declaration.Item{}, PageSize: pageSize, Delay: delay,
	}
	for _, name := range []string{"a", "b", "c"} {
		server.Declare(declaration.Tools, name, "{}")
	}
	return server
}

// played is how a run went.
type played struct {
	*capture.Capture
	err  error
	took time.Duration
}

// play has the app call the tools in turn, with a deadline of ten minutes.
func play(t *testing.T, a *app, server *declaration.Server, tools ...string) (f played) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
		defer cancel()
		f.Capture = &capture.Capture{Design: capture.Design{Origins: workspace.Origins{Servers: []*declaration.Server{server}}, Prompt: "Hello.", Script: a.steps}}
		for _, tool := range tools {
			f.Script = append(f.Script, script.Step{Verb: script.Call, Label: tool, Object: "shop/" + tool})
		}
		a.ctx, a.recorder = ctx, capture.NewRecorder(f.Capture, func(error) {})
		s := stub.New(ctx, server, a.recorder)
		fromApp, toServer := io.Pipe()
		fromServer, toApp := io.Pipe()
		defer toServer.Close()
		defer toApp.Close()
		a.toServer = toServer
		go s.ServeStdio(ctx, fromApp, toApp, nil)
		go a.listen(fromServer)
		r := &recipe.Recipe{Conduct: a.conduct}
		if !a.waits {
			r.Idle = []recipe.Call{{Name: "idle", Arguments: "{}"}}
		}
		a.player = scripted.New(a, r, &f.Design, []*stub.Stub{s}, a.recorder)
		f.err = a.player.Play(ctx)
		f.took = a.recorder.Now()
		a.recorder.Finish()
	})
	return f
}

// summary is each step's outcome and where it landed, then what the model gave up on, then any error.
func (f played) summary() string {
	var parts []string
	for _, end := range f.Steps {
		parts = append(parts, strings.TrimSpace(string(end.Outcome)+" "+end.Landed))
	}
	for _, wait := range f.GaveUp {
		parts = append(parts, "gave up on "+wait.For)
	}
	if f.err != nil {
		parts = append(parts, f.err.Error())
	}
	return strings.Join(parts, "; ")
}
