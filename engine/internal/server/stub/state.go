package stub

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/result"
)

// State is what the app has done with a stub. Times are on the run's clock, and 0 for never.
type State struct {
	// Contacted and Ready are about the app's current process. Ready is when the app got
	// the latest page of its first tool list or, if the server has no tools, its handshake.
	Contacted, Ready time.Duration
	// Pages counts the pages of tools that the app got. MorePages says that the latest has a cursor.
	Pages     int
	MorePages bool
	// WrongTransport says that the app has tried streamable HTTP on a legacy SSE server.
	WrongTransport bool
	// Stale says that the tool list has changed since the app last asked for it.
	Stale bool
	// Received lists the app's requests, as they came in.
	Received []Received
	// Detached counts the lists of actions that are under way although no answer waits for them, and Sleeping those that are in a wait.
	Detached, Sleeping int
	// News counts the times that the stub has told the app something outside an answer, to which the app may react.
	News int
}

// Received is a request and the key of the item that it reached, if any.
type Received struct {
	Method, Key string
	// Open says that the stub has not answered yet, and that the app has not cancelled the request.
	Open bool
}

// Starting reports whether the app is waiting for the stub's handshake or for a page of its tools.
func (s State) Starting() bool {
	return slices.ContainsFunc(s.Received, func(r Received) bool {
		return r.Open && (declaration.IsHandshake(r.Method) || r.Method == declaration.Tools.ListMethod())
	})
}

// State returns the current state, and a channel that is closed when it changes.
func (s *Stub) State() (State, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	state := s.state
	state.Received = slices.Clone(state.Received)
	switch side := s.beyond; {
	case side != nil:
		state.Contacted, state.Ready, state.Pages, state.WrongTransport = side.contacted, side.ready, side.pages, side.wrongTransport
		state.MorePages, state.Stale = side.morePages, side.toolsVersion < s.toolsVersion
	case s.lastLister != nil:
		state.MorePages, state.Stale = s.lastLister.morePages, s.lastLister.toolsVersion < s.toolsVersion
	default:
		state.Stale = s.toolsVersion > 0
	}
	return state, s.changed
}

// Restarted tells the stub that a new process of the app is about to connect.
func (s *Stub) Restarted() {
	s.update(func(state *State) {
		if side := s.beyond; side != nil {
			side.contacted, side.ready, side.listings, side.morePages = 0, 0, 0, false
			return // the stub's own client is a gateway, which may well live on
		}
		state.Contacted, state.Ready, s.firstLister = 0, 0, nil
		if s.lastLister != nil {
			s.lastLister.morePages = false
		}
		clear(s.connections)
	})
}

// Unreached is an error if the app has tried only a transport that the stub does not speak.
func (s *Stub) Unreached() error {
	if state, _ := s.State(); state.WrongTransport && state.Contacted == 0 {
		return &result.Failure{
			Kind: result.NoLegacySSE, Message: fmt.Sprintf("the app does not speak legacy SSE: it tried only streamable HTTP on server %q", s.Declared.Name),
		}
	}
	return nil
}

// Authorised reports whether the app has got a token for a stub that uses OAuth.
func (s *Stub) Authorised() bool { return s.guard.Issued() }

// NoteLogin records how the user's login ended. Triggers count from here, since a login may connect too.
func (s *Stub) NoteLogin(outcome script.Outcome) {
	s.update(func(*State) { clear(s.fired) })
	s.note(capture.Event{Kind: capture.Login, Detail: string(outcome)})
}

func (s *Stub) note(event capture.Event) {
	event.Server = s.Declared.Name
	s.recorder.Event(event)
}

func (s *Stub) update(change func(*State)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.state)
	close(s.changed)
	s.changed = make(chan struct{})
}

// now is never 0, which stands for never.
func (s *Stub) now() time.Duration { return max(1, s.recorder.Now()) }

func (s *Stub) stamp(moment *time.Duration) {
	if *moment == 0 {
		*moment = s.now()
	}
}

// receive notes a request. It stays open until answered is called or ctx ends.
func (s *Stub) receive(ctx context.Context, method, key string) (answered func()) {
	var at int
	s.update(func(state *State) {
		at, state.Received = len(state.Received), append(state.Received, Received{method, key, true})
	})
	end := sync.OnceFunc(func() { s.update(func(state *State) { state.Received[at].Open = false }) })
	stop := context.AfterFunc(ctx, end)
	return func() {
		stop()
		end()
	}
}
