// Package scripted plays the scripted model and the user. It uses only what a
// request offers, and never utters a marker.
package scripted

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/server/stub"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
)

// App is the app under test, as its user sees it.
type App interface {
	// Begin starts a turn. ended gives nil when the turn is over, or why the app failed.
	// restarted says that a new process of the app takes the turn.
	Begin(turn Turn) (ended <-chan error, restarted bool, err error)
	// Interrupt does what the recipe says that a user does to stop the turn.
	Interrupt()
	// Intend says what the person at a terminal does about each dialog from now on.
	Intend(intent Intent) error
	// Working reports whether the app is using a processor or waiting for one.
	Working() bool
	// Folder is the run's own, which holds the app's home and working folder.
	Folder() string
}

// Turn is what the user does next.
type Turn struct {
	// Verb is Prompt, Say, Resume, Pick, Mention, Invoke or Compact, or Login with a server's name as the Text.
	Verb    script.Verb
	Text    string
	Pick    *recipe.Pick
	Mention *recipe.Mention
	Invoke  *recipe.Invocation
}

// Player plays the model and the user in one run.
type Player struct {
	app      App
	recipe   *recipe.Recipe
	design   *capture.Design
	stubs    []*stub.Stub
	recorder *capture.Recorder

	catalog *toolaccess.Catalog
	// unmet are the waits for the app's current process that were given up, and missed
	// says that a step has come to nothing. Together they can make a run an error.
	unmet  []unmetWait
	missed bool
	// news is each stub's State.News, as of the last time that the app had a turn to react.
	news map[*stub.Stub]int
	// serial numbers the replies and idle calls.
	serial atomic.Int64

	// main is the user's conversation, and ended reports the end of its turn.
	main  *conversation
	ended <-chan error

	mu sync.Mutex
	// label is where the main conversation stands in the script.
	label capture.Label
	// awaited is the user's message until a request has carried it.
	awaited *align.Sent
	// subagents are the running and finished subagents, by their task.
	subagents map[string]*conversation
	// summary is the answer to a request outside the loop while a compaction is due.
	summary string
}

// New makes the player for a run.
func New(app App, r *recipe.Recipe, design *capture.Design, stubs []*stub.Stub, recorder *capture.Recorder) *Player {
	p := &Player{
		app: app, recipe: r, design: design, stubs: stubs, recorder: recorder,
		catalog: toolaccess.NewCatalog(design.Servers, r.Way), subagents: map[string]*conversation{}, news: map[*stub.Stub]int{},
	}
	p.main = p.newConversation(capture.Main)
	return p
}

// incoming is a request of the loop that waits for its reply.
type incoming struct {
	*wire.Request
	exchange *capture.Exchange
	reply    chan wire.Reply
}

// Answer gives the scripted reply to a model request, and labels its exchange.
func (p *Player) Answer(ctx context.Context, request *wire.Request, exchange *capture.Exchange) (wire.Reply, error) {
	to, summary := p.route(request, exchange)
	reply := wire.Reply{Text: cmp.Or(summary, p.recipe.SideReply, "OK")}
	if to != nil {
		in := &incoming{request, exchange, make(chan wire.Reply, 1)}
		select {
		case to.inbox <- in:
		case <-to.over:
			p.stamp(exchange, to.label)
			in.reply <- closingWords
		case <-ctx.Done():
			return reply, ctx.Err()
		}
		// The reply is awaited even if the app hangs up, since its retry gets the same one.
		select {
		case reply = <-in.reply:
		case <-p.main.over:
			if len(in.reply) == 0 {
				return reply, errTurnEnded
			}
			reply = <-in.reply
		}
	}
	reply.ID = cmp.Or(reply.ID, p.newID())
	reply.Usage = cmp.Or(reply.Usage, wire.Usage{Input: 1, Output: 1})
	return reply, nil
}

func (p *Player) newID() string { return fmt.Sprintf("%04d", p.serial.Add(1)) }

var closingWords = wire.Reply{Text: "Done."}

// route finds the conversation that a request belongs to, or nil if it is outside the loop.
func (p *Player) route(request *wire.Request, exchange *capture.Exchange) (to *conversation, summary string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if exchange.Kind != capture.Loop {
		return nil, p.summary
	}
	if form := p.recipe.Summary; form != nil && p.summary != "" && endsWith(request, form.Cue) {
		p.recorder.Edit(0, func(*capture.Capture) { exchange.Kind = capture.Side })
		return nil, strings.ReplaceAll(form.Form, "$S", p.summary)
	}
	for task, subagent := range p.subagents {
		if isAddressed(request, task) {
			return subagent, ""
		}
	}
	// Some apps warm a cache with tools but without the user's message.
	if p.awaited != nil && !request.Carries(p.awaited) {
		p.recorder.Edit(0, func(*capture.Capture) { exchange.Kind = capture.Side })
		return nil, ""
	}
	p.awaited = nil
	return p.main, ""
}

// endsWith reports whether the last thing that a request says in the user's name holds the words.
func endsWith(request *wire.Request, words string) (holds bool) {
	for _, text := range request.Texts {
		if text.Place == wire.User {
			holds = strings.Contains(text.Value, words)
		}
	}
	return holds
}

// isAddressed reports whether a request was given the task. The parent has only issued it.
func isAddressed(request *wire.Request, task string) bool {
	addressed := false
	for _, text := range request.Texts {
		if strings.Contains(text.Value, task) {
			if text.Place == wire.Assistant {
				return false
			}
			addressed = addressed || text.Place.IsContext() && text.Place != wire.Result
		}
	}
	return addressed
}

func (p *Player) stamp(exchange *capture.Exchange, label capture.Label) {
	p.recorder.Edit(0, func(*capture.Capture) { exchange.Label = label })
}

func (p *Player) locked(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

// Play takes the whole script. It returns when the app has ended its last turn.
func (p *Player) Play(ctx context.Context) error {
	c := p.main
	defer c.end()
	if err := p.logIn(ctx); err != nil {
		return err
	}
	if err := c.beginTurn(ctx, Turn{Verb: script.Prompt, Text: p.design.Prompt}); err != nil {
		return err
	}
	if err := c.take(ctx, p.design.Script); err != nil {
		return err
	}
	return c.endTurn(ctx)
}

func (p *Player) stub(server string) *stub.Stub {
	for _, s := range p.stubs {
		if s.Declared.Name == server {
			return s
		}
	}
	return nil
}
