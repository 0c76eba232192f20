package declaration

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// RecordingFormat is the version of the recording files that this release writes.
const RecordingFormat = 1

// ServerInfoPath is where a result of the modern protocol names its server.
const ServerInfoPath = `_meta.io\.modelcontextprotocol/serverInfo`

// Recording is a snapshot of a real server. Every Doc is a result exactly as it was sent.
// A server of both eras has both greetings, and its lists and calls are those of one era.
type Recording struct {
	Format    int    `json:"format"`
	Transport string `json:"transport"`
	// StartupMillis is the time from starting or dialling the server to the end of its handshake.
	StartupMillis int64                  `json:"startupMillis"`
	Initialize    jsondoc.Doc            `json:"initialize,omitempty"`
	Discover      jsondoc.Doc            `json:"discover,omitempty"`
	Lists         map[Kind][]jsondoc.Doc `json:"lists"`
	Skills        []RecordedSkill        `json:"skills,omitempty"`
	Calls         []RecordedCall         `json:"calls,omitempty"`
	// Views are what the server gave to other clients than dyetrace.
	Views []View `json:"views,omitempty"`
}

// RecordedCall is a tool call and its answer.
type RecordedCall struct {
	Tool      string      `json:"tool"`
	Arguments jsondoc.Doc `json:"arguments"`
	Result    jsondoc.Doc `json:"result,omitempty"`
	Error     jsondoc.Doc `json:"error,omitempty"`
}

// ParseRecording reads a recording, or a saved tools/list reply with or without its JSON-RPC envelope.
func ParseRecording(data []byte) (*Recording, error) {
	var doc jsondoc.Doc
	if err := jsondoc.Decode(data, &doc); err != nil {
		return nil, err
	}
	doc = doc.Compact()
	if doc.Parse().IsArray() {
		doc = jsondoc.Doc("").With("tools", doc)
	}
	for _, list := range []jsondoc.Doc{doc, doc.At("result")} {
		if list.Get("tools").IsArray() {
			return &Recording{Lists: map[Kind][]jsondoc.Doc{Tools: {list.Without("nextCursor")}}}, nil
		}
	}
	if !doc.Get("lists").Exists() && !doc.Get("format").Exists() {
		return nil, errors.New("it is neither a recording nor a tools/list reply")
	}
	if err := jsondoc.CheckFormat("recording", int(doc.Get("format").Int()), RecordingFormat); err != nil {
		return nil, err
	}
	var recording Recording
	if err := json.Unmarshal([]byte(doc), &recording); err != nil {
		return nil, cmp.Or(jsondoc.Decode(data, &recording), err) // the file as it was saved gives the line
	}
	for i, call := range recording.Calls {
		if call.Arguments == "" || cmp.Or(call.Result, call.Error) == "" {
			return nil, fmt.Errorf("calls[%d], of the tool %q, needs its arguments and a result or an error", i, call.Tool)
		}
	}
	return &recording, nil
}

// Server returns the stub that replays the recording.
func (r *Recording) Server(name string) *Server {
	server := r.listing(name)
	for _, call := range r.Calls {
		if server.index(Tools, call.Tool) < 0 {
			server.addUnlisted(r.Union(name), call.Tool)
		}
		server.replay(call)
	}
	return server
}

// addUnlisted adds a tool that only other clients are given. A script can then name it, and finds it unreachable.
func (s *Server) addUnlisted(union *Server, key string) {
	tool, found := union.Find(Tools, key)
	if !found {
		return
	}
	s.Items[Tools] = append(s.Items[Tools], Item{Key: key, Entry: tool.Entry})
	*s = *s.Unlisting([]string{key})
}

// Unlisting is a copy of the server that gives no client some of its tools.
func (s *Server) Unlisting(tools []string) *Server {
	copied := *s
	copied.NotFor = map[string]Audience{}
	maps.Copy(copied.NotFor, s.NotFor)
	for _, key := range tools {
		copied.NotFor[string(Tools)+"/"+key] = Audience{}
	}
	return &copied
}

// Unlisted reports whether no client is given a tool.
func (s *Server) Unlisted(tool string) bool {
	audience, barred := s.NotFor[string(Tools)+"/"+tool]
	return barred && audience == Audience{}
}

// ListedPages are a list's recorded pages, each without the tools that no client is given.
func (s *Server) ListedPages(kind Kind) []Page {
	pages, items := slices.Clone(s.Pages[kind]), s.Items[kind]
	for i, page := range s.Pages[kind] {
		count := min(page.Count, len(items))
		for _, item := range items[:count] {
			if kind == Tools && s.Unlisted(item.Key) {
				pages[i].Count--
			}
		}
		items = items[count:]
	}
	return pages
}

// Results lists the tools' declared results, in the order of their tools.
func (s *Server) Results() (all []ToolResult) {
	for _, tool := range s.Items[Tools] {
		if value := tool.Behaviour.At("result"); value != "" {
			all = append(all, ToolResult{s.Source(string(Tools), tool.Key, "result"), tool, value})
		}
		for i, other := range tool.Behaviour.Get("cases").Array() {
			if value := other.Get("result"); value.Exists() {
				all = append(all, ToolResult{s.Source(string(Tools), tool.Key, "cases", strconv.Itoa(i), "result"), tool, jsondoc.Doc(value.Raw)})
			}
		}
	}
	return all
}

// ToolResult is what a tool answers to some calls.
type ToolResult struct {
	Source
	Tool  Item
	Value jsondoc.Doc
}

// listing is the server with the recording's greeting and lists, but none of its calls.
func (r *Recording) listing(name string) *Server {
	server := &Server{Name: name, Transport: r.Transport, Items: map[Kind][]Item{}, Pages: map[Kind][]Page{}, Skills: replaySkills(r.Skills)}
	switch {
	case r.Initialize != "":
		server.Greeting, server.Legacy = r.Initialize, r.Discover == ""
	case r.Discover != "":
		server.Greeting, server.Pinned = r.Discover, Modern
		if info := r.Discover.At(ServerInfoPath); info != "" {
			server.Greeting = server.Greeting.With("serverInfo", info)
		}
	}
	for kind, pages := range r.Lists {
		uses := map[string]int{}
		for _, page := range pages {
			entries := page.Get(string(kind)).Array()
			server.Pages[kind] = append(server.Pages[kind], Page{page.With(string(kind), "[]"), len(entries)})
			for _, entry := range entries {
				key := entry.Get("name").String()
				uses[key]++
				if uses[key] > 1 {
					key = fmt.Sprintf("%s#%d", key, uses[key])
				}
				item := Item{Key: key, Entry: jsondoc.Doc(entry.Raw)}
				if kind == Tools {
					item.Recorded = []jsondoc.Doc{}
				}
				server.Items[kind] = append(server.Items[kind], item)
			}
		}
	}
	return server
}

// replay makes a tool's first recorded answer its default, and later ones its cases.
func (s *Server) replay(call RecordedCall) {
	at := s.index(Tools, call.Tool)
	if at < 0 {
		return
	}
	answer := jsondoc.Doc("").With("result", call.Result)
	if call.Error != "" {
		answer = jsondoc.Doc("").With("error", call.Error)
	}
	tool := &s.Items[Tools][at]
	tool.Recorded = append(tool.Recorded, call.Arguments)
	if tool.Behaviour == "" {
		tool.Behaviour = answer
		return
	}
	tool.Behaviour = tool.Behaviour.WithDefault("cases", "[]").With("cases.-1", answer.With("when", call.Arguments))
}

// IsUnrecorded reports whether a recorded tool would answer a call with the answer to another, or with a made-up one.
func (i Item) IsUnrecorded(arguments jsondoc.Doc) bool {
	_, field := i.Answer(arguments)
	if i.Recorded == nil || field == nil {
		return i.Recorded != nil
	}
	at := 0
	if field[0] == "cases" {
		n, _ := strconv.Atoi(field[1])
		at = n + 1
	}
	// An answer past the recorded ones is the study's own.
	return at < len(i.Recorded) && !reflect.DeepEqual(i.Recorded[at].Parse().Value(), cmp.Or(arguments, "{}").Parse().Value())
}
