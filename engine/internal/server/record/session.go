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

	source  Source
	options Options
	// notes are what the user has yet to be told, and told has the secrets that they know to be redacted.
	notes, told []string
}

// Begin records the server as dyetrace. If there is an earlier recording, its clients are recorded again, and its
// results are kept. If a call names a tool that dyetrace is not given, all calls wait for Finish.
func Begin(ctx context.Context, source Source, options Options, earlier *declaration.Recording) (_ *Session, err error) {
	s := &Session{source: source, options: options}
	s.options.Calls, s.options.MayPostpone, s.options.secrets = slices.Clone(options.Calls), true, gatherSecrets(source, options.Calls)
	var clients []declaration.Hello
	if earlier != nil {
		clients = earlier.Clients()
		s.keepResults(earlier.Calls)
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

// keepResults puts earlier calls, with their answers, before the new ones, unless a new one is to the same tool.
func (s *Session) keepResults(earlier []declaration.RecordedCall) {
	var kept []declaration.RecordedCall
	var tools []string
	for _, call := range earlier {
		if !slices.ContainsFunc(s.options.Calls, func(named declaration.RecordedCall) bool { return named.Tool == call.Tool }) {
			kept, tools = append(kept, call), append(tools, call.Tool)
		}
	}
	if len(kept) > 0 {
		s.notes = append(s.notes, fmt.Sprintf("the earlier results of %s are kept; to call a tool again, name it with --call",
			strings.Join(slices.Compact(slices.Sorted(slices.Values(tools))), ", ")))
	}
	s.options.Calls = append(kept, s.options.Calls...)
}

// HasCalls reports whether the recording has or will have a tool's result.
func (s *Session) HasCalls() bool { return len(s.options.Calls) > 0 }

// Notes says, once each, what the user should know of the calls, the clients and the secrets.
func (s *Session) Notes() (notes []string) {
	notes, s.notes = s.notes, nil
	if names := slices.DeleteFunc(s.options.secrets.Replaced(), func(name string) bool { return slices.Contains(s.told, name) }); len(names) > 0 {
		notes = append(notes, fmt.Sprintf(`the recording has stand-ins of the same length, which start with "redacted", for secrets in %s`, strings.Join(names, ", ")))
		s.told = append(s.told, names...)
	}
	return notes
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
			s.notes = append(s.notes, fmt.Sprintf("%s is given %d tools, where dyetrace is given %d", hello.Name(), other, own))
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
	for _, call := range s.options.Calls {
		if _, found := s.Recording.ClientWith(call.Tool); !found && isAnswered(call) {
			s.notes = append(s.notes, fmt.Sprintf("the server no longer has the tool %q; its earlier result is kept, but not replayed", call.Tool))
		}
	}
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
		case !found && !isAnswered(call):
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
