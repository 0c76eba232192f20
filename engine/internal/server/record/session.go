package record

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/suggest"
)

// Session records one server for several clients, one after the other. Each tool call is made
// only once, since it may have an effect, and its result is replayed to every client.
type Session struct {
	Recording *declaration.Recording
	// Notes are what the user should know of the recording.
	Notes []string

	source  Source
	options Options
	// kept are the tools that are called only because an earlier recording called them.
	kept []string
}

// Begin records the server as dyetrace. If there is an earlier recording, its calls and clients are
// recorded again. If a call names a tool that dyetrace is not given, all calls wait for Finish.
func Begin(ctx context.Context, source Source, options Options, earlier *declaration.Recording) (_ *Session, err error) {
	s := &Session{source: source, options: options}
	s.options.Calls, s.options.MayPostpone = slices.Clone(options.Calls), true
	var clients []declaration.Hello
	if earlier != nil {
		clients = earlier.Clients()
		if err := s.keepCalls(earlier.Calls); err != nil {
			return nil, err
		}
	}
	s.Recording, err = Record(ctx, source, s.options)
	if err != nil {
		return nil, err
	}
	if s.source.URL != "" {
		s.source.Transport = s.Recording.Transport
	}
	return s, s.AddClients(ctx, clients)
}

// keepCalls puts earlier calls before the new ones, unless a new one is to the same tool.
func (s *Session) keepCalls(earlier []declaration.RecordedCall) error {
	var calls []declaration.RecordedCall
	for _, call := range earlier {
		if slices.ContainsFunc(s.options.Calls, func(named declaration.RecordedCall) bool { return named.Tool == call.Tool }) {
			continue
		}
		if strings.Contains(string(call.Arguments), strings.Trim(Redacted, "[]")) {
			return fmt.Errorf("the earlier call of %q had a secret among its arguments; give it again with --call", call.Tool)
		}
		calls, s.kept = append(calls, declaration.RecordedCall{Tool: call.Tool, Arguments: call.Arguments}), append(s.kept, call.Tool)
	}
	if len(calls) > 0 {
		s.Notes = append(s.Notes, "the earlier recording's calls are made again: "+strings.Join(s.kept, ", "))
	}
	s.options.Calls = append(calls, s.options.Calls...)
	return nil
}

// AddClients records the greeting and the lists for each client that the recording lacks.
func (s *Session) AddClients(ctx context.Context, clients []declaration.Hello) error {
	for _, hello := range clients {
		if s.Recording.Join(hello) {
			continue
		}
		given, err := s.recordAs(ctx, &hello, nil)
		if err != nil {
			return err
		}
		s.Recording.AddView(hello, given)
		if own, other := toolCount(s.Recording), toolCount(given); own != other {
			s.Notes = append(s.Notes, fmt.Sprintf("%s is given %d tools, where dyetrace is given %d", hello.Name(), other, own))
		}
	}
	return nil
}

// recordAs records in the era that the client would speak with this server. A nil client is dyetrace.
func (s *Session) recordAs(ctx context.Context, client *declaration.Hello, calls []declaration.RecordedCall) (*declaration.Recording, error) {
	options := s.options
	options.As, options.Calls, options.MayPostpone = client, calls, false
	if client == nil {
		return Record(ctx, s.source, options)
	}
	options.Legacy = s.Recording.Discover == "" || client.ProtocolVersion < declaration.Modern
	if options.Legacy && s.Recording.Initialize == "" {
		return s.Recording, nil // the replay refuses the client, as the server would
	}
	given, err := Record(ctx, s.source, options)
	if err != nil {
		return nil, fmt.Errorf("as the client %q: %w", client.Name(), err)
	}
	if given.Discover != "" {
		given.Initialize = ""
	}
	return given, nil
}

// Finish makes the calls that had to wait, each as a client that is given its tool.
func (s *Session) Finish(ctx context.Context) error {
	if len(s.Recording.Calls) == len(s.options.Calls) {
		return nil
	}
	// Neighbouring calls of one client share a connection.
	type batch struct {
		client *declaration.Hello
		calls  []declaration.RecordedCall
	}
	var batches []batch
	for _, call := range s.options.Calls {
		switch client, found := s.Recording.ClientWith(call.Tool); {
		case !found && slices.Contains(s.kept, call.Tool):
			s.Notes = append(s.Notes, fmt.Sprintf("the server no longer has the tool %q, so its earlier call is left out", call.Tool))
		case !found:
			return noSuchTool(call.Tool, s.Recording.Union("").Items[declaration.Tools])
		case len(batches) > 0 && batches[len(batches)-1].client == client:
			batches[len(batches)-1].calls = append(batches[len(batches)-1].calls, call)
		default:
			batches = append(batches, batch{client, []declaration.RecordedCall{call}})
		}
	}
	for _, b := range batches {
		answered, err := s.recordAs(ctx, b.client, b.calls)
		if err != nil {
			return err
		}
		s.Recording.Calls = append(s.Recording.Calls, answered.Calls...)
	}
	s.options.Calls = s.Recording.Calls
	return nil
}

func toolCount(r *declaration.Recording) int {
	return len((&declaration.Recording{Lists: r.Lists}).Server("").Items[declaration.Tools])
}

func noSuchTool(name string, tools []declaration.Item) error {
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name())
	}
	return fmt.Errorf("the server has no tool %q%s", name, suggest.Hint(name, names))
}
