// Package stub serves a server's declaration as an MCP server. The servers live in the engine,
// so their traffic is logged on the run's clock; a stdio server's process is
// only a relay to them.
package stub

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/server/oauth"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
)

// Stub is one server during one run. What calls have changed lasts for the whole run.
type Stub struct {
	Declared *declaration.Server
	// OnUnrecorded is set if a recorded tool may answer only the very calls that were recorded. It is called for any other.
	OnUnrecorded func()
	triggers     []declaration.Trigger
	server       *mcp.Server
	// guard is nil unless the server demands authorisation.
	guard    *oauth.Guard
	recorder *capture.Recorder
	// ctx ends with the run, and so ends all waits.
	ctx context.Context
	// opened numbers a stdio server's processes, or an HTTP server's sessions.
	opened atomic.Int64

	mu      sync.Mutex
	changed chan struct{}
	state   State
	// beyond is nil unless a gateway stands between the app and the stub.
	beyond *appSide
	// client is what the app last said of itself.
	client declaration.Client
	// called has the tools that were called, and toolsVersion counts the changes of the tool list.
	called       map[string]bool
	toolsVersion int
	// connections are those of the app's current process. firstLister is the first of them to
	// ask for tools, and lastLister the latest of any process.
	connections             map[*mcp.ServerSession]*connection
	firstLister, lastLister *connection
	// fired counts how often each trigger's event has come.
	fired map[int]int
	// subscribed has the URIs that the app watches, and forgotten the HTTP sessions that now get a 404.
	subscribed, forgotten map[string]bool
	// suspended has the actions that wait for the app's input, by the state that it will send back.
	suspended map[string][]declaration.Action
	tasks     map[string]*task
}

// New makes a stub, which serves until ctx ends.
func New(ctx context.Context, server *declaration.Server, recorder *capture.Recorder) *Stub {
	s := &Stub{
		Declared: server, triggers: server.Triggers(), recorder: recorder, ctx: ctx,
		changed: make(chan struct{}), called: map[string]bool{}, connections: map[*mcp.ServerSession]*connection{},
		fired: map[int]int{}, subscribed: map[string]bool{}, forgotten: map[string]bool{},
		suspended: map[string][]declaration.Action{}, tasks: map[string]*task{},
	}
	if server.Auth != nil {
		s.guard = oauth.New(*server.Auth, func(step string) { s.note(capture.Event{Kind: capture.Auth, Detail: step}) })
	}
	s.server = mcp.NewServer(&mcp.Implementation{Name: server.Name}, s.options())
	for _, method := range slices.Concat(taskMethods, s.skillMethods()) {
		// intercept answers first, and only a method that the SDK knows is an error.
		_ = mcp.AddReceivingCustomMethod(s.server, method, func(context.Context, *mcp.ServerSession, *taskParams) (*rawResult, error) { return nil, nil })
	}
	s.server.AddReceivingMiddleware(s.intercept)
	context.AfterFunc(ctx, func() {
		for session := range s.server.Sessions() {
			_ = session.Close() // the app is gone
		}
	})
	return s
}

// options have the SDK accept the subscriptions that the stub's greeting offers.
func (s *Stub) options() *mcp.ServerOptions {
	offered := s.Declared.Greeting.At("capabilities")
	options := &mcp.ServerOptions{SupportedProtocolVersions: s.versions(), Capabilities: &mcp.ServerCapabilities{
		Tools:     &mcp.ToolCapabilities{ListChanged: true},
		Prompts:   &mcp.PromptCapabilities{ListChanged: offered.Get("prompts.listChanged").Bool()},
		Resources: &mcp.ResourceCapabilities{ListChanged: offered.Get("resources.listChanged").Bool(), Subscribe: offered.Get("resources.subscribe").Bool()},
	}}
	options.GetSessionID = func() string { return fmt.Sprint("session-", s.opened.Add(1)) }
	if options.Capabilities.Resources.Subscribe {
		options.SubscribeHandler = func(_ context.Context, r *mcp.SubscribeRequest) error { return s.subscribe(r.Params.URI, true) }
		options.UnsubscribeHandler = func(_ context.Context, r *mcp.UnsubscribeRequest) error { return s.subscribe(r.Params.URI, false) }
	}
	return options
}

// HasTools reports whether the app will be given any tool at the start.
func (s *Stub) HasTools() bool {
	return s.Declared.OffersTools() && len(s.items(declaration.Tools)) > 0
}

// items is a list as it stands now.
func (s *Stub) items(kind declaration.Kind) []declaration.Item {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.Declared.Items[kind]), func(item declaration.Item) bool {
		added, removed := item.Behaviour.Get("addedBy"), item.Behaviour.Get("removedBy")
		gone := kind == declaration.Tools && (added.Exists() && !s.called[added.Str] || removed.Exists() && s.called[removed.Str])
		return gone || !s.Declared.Lists(kind, item.Key, s.client)
	})
}

// noteCall applies what calling a tool does to the tool list.
func (s *Stub) noteCall(key string) {
	changes := slices.ContainsFunc(s.Declared.Items[declaration.Tools], func(tool declaration.Item) bool { return tool.ChangedBy(key) })
	s.update(func(*State) {
		changes = changes && !s.called[key]
		s.called[key] = true
		if changes {
			s.toolsVersion++
		}
	})
	if changes && !s.Declared.Silent {
		s.notifyChanged(declaration.Tools)
	}
}

// pause waits out the delays before answering a method.
func (s *Stub) pause(method string) {
	delay, ok := s.Declared.Delay[method]
	if !ok && method == "server/discover" {
		delay = s.Declared.Delay["initialize"]
	}
	s.sleep(s.ctx, s.untilStarted()+delay)
}

func (s *Stub) untilStarted() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return max(0, s.state.Contacted+s.Declared.Delay["start"]-s.recorder.Now())
}

func (s *Stub) sleep(ctx context.Context, delay time.Duration) {
	if delay > 0 {
		select {
		case <-time.After(delay):
		case <-ctx.Done():
		case <-s.ctx.Done():
		}
	}
}
