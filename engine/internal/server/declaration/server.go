// Package declaration holds what a stub server sends: MCP's JSON, as written in a
// study or recorded from a real server.
package declaration

import (
	"fmt"
	"slices"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Modern is the protocol version that replaces initialize with server/discover.
const Modern = "2026-07-28"

// Kind is one of a server's four lists, under its key in a list result.
type Kind string

// The four lists.
const (
	Tools     Kind = "tools"
	Prompts   Kind = "prompts"
	Resources Kind = "resources"
	Templates Kind = "resourceTemplates"
)

// Kinds has the lists in the order in which they are shown.
var Kinds = []Kind{Tools, Prompts, Resources, Templates}

// ListMethod is the MCP method that lists the kind.
func (k Kind) ListMethod() string {
	if k == Templates {
		return "resources/templates/list"
	}
	return string(k) + "/list"
}

// Capability is the capability under which a server offers the kind.
func (k Kind) Capability() string {
	if k == Templates {
		return string(Resources)
	}
	return string(k)
}

// Server is a complete description of a stub.
type Server struct {
	Name      string `json:"name"`
	Transport string `json:"transport"`
	// Plugin names the workspace that brings the server, if one does.
	Plugin string `json:"plugin,omitempty"`
	// Pinned is the only protocol version that the server speaks, if it is set.
	Pinned string `json:"pinned,omitempty"`
	// Legacy says that the server has never heard of server/discover.
	Legacy bool `json:"legacy,omitempty"`
	// Greeting is the result of the handshake: capabilities, serverInfo, instructions.
	Greeting jsondoc.Doc     `json:"greeting"`
	Items    map[Kind][]Item `json:"items,omitempty"`
	Skills   Skills          `json:"skills,omitempty"`
	// Pages are a recording's list results. They stop applying once a list's length changes.
	Pages    map[Kind][]Page          `json:"pages,omitempty"`
	PageSize int                      `json:"pageSize,omitempty"`
	Delay    map[string]time.Duration `json:"delay,omitempty"`
	// Silent keeps list_changed back.
	Silent bool `json:"silent,omitempty"`

	// On is the list of triggers as it was written, so that its strings can take markers. Triggers reads it.
	On jsondoc.Doc `json:"on,omitempty"`
	// OnlyFor and NotFor limit items, such as "tools/ask", to some clients.
	OnlyFor map[string]Audience `json:"onlyFor,omitempty"`
	NotFor  map[string]Audience `json:"notFor,omitempty"`
	Auth    *Auth               `json:"auth,omitempty"`
	// Env and Headers go into the server's entry in the app's config.
	Env     map[string]string `json:"env,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
}

// Item is a tool, prompt, resource or template.
type Item struct {
	// Key names the item in the study.
	Key string `json:"key"`
	// Entry is what the list holds.
	Entry jsondoc.Doc `json:"entry"`
	// Behaviour holds the study's fields that are not listed, such as result and text.
	Behaviour jsondoc.Doc `json:"behaviour,omitempty"`
	Filler    bool        `json:"filler,omitempty"`
	// Recorded has the arguments of a recorded tool's default answer, and then those of its cases. It is nil if the study decides all answers.
	// Captures and digests leave it out, since only a stub needs it.
	Recorded []jsondoc.Doc `json:"-"`
}

// Page is a recorded list result with its items taken out.
type Page struct {
	Envelope jsondoc.Doc `json:"envelope"`
	Count    int         `json:"count"`
}

// Name is the item's name on the wire.
func (i Item) Name() string { return i.Entry.Get("name").String() }

// Find returns the item with the given key.
func (s *Server) Find(kind Kind, key string) (Item, bool) {
	if at := s.index(kind, key); at >= 0 {
		return s.Items[kind][at], true
	}
	return Item{}, false
}

func (s *Server) index(kind Kind, key string) int {
	return slices.IndexFunc(s.Items[kind], func(item Item) bool { return item.Key == key })
}

// ToolKey is the key of the tool that answers to a name, or the name if none does.
func (s *Server) ToolKey(name string) string {
	for _, tool := range s.Items[Tools] {
		if tool.Name() == name {
			return tool.Key
		}
	}
	return name
}

// Refs lists the items of a kind on all servers as "server/key".
func Refs(servers []*Server, kind Kind) []string {
	var refs []string
	for _, server := range servers {
		for _, item := range server.Items[kind] {
			refs = append(refs, server.Name+"/"+item.Key)
		}
	}
	return refs
}

// Named returns the server of that name, or nil.
func Named(servers []*Server, name string) *Server {
	for _, server := range servers {
		if server.Name == name {
			return server
		}
	}
	return nil
}

// Clone returns a copy whose items can be edited.
func (s *Server) Clone() *Server {
	clone := *s
	clone.Skills = s.Skills.Clone()
	clone.Items = make(map[Kind][]Item, len(s.Items))
	for kind, items := range s.Items {
		clone.Items[kind] = slices.Clone(items)
	}
	return &clone
}

// Fillers generates n plausible tools with distinct names and descriptions.
func Fillers(n int) []Item {
	verbs := []string{"list", "count", "export", "archive", "restore", "inspect", "compare"}
	nouns := []string{"widgets", "ledgers", "badges", "crates", "permits", "routes", "sensors", "vouchers", "plots"}
	items := make([]Item, n)
	for i := range items {
		verb, noun := verbs[i%len(verbs)], nouns[i%len(nouns)]
		name := fmt.Sprintf("%s_%s_%03d", verb, noun, i+1)
		items[i] = Item{Key: name, Filler: true, Entry: jsondoc.Doc(fmt.Sprintf(
			`{"name":"%s","description":"Depot %03d: %s its %s.","inputSchema":{"type":"object",`+
				`"properties":{"filter":{"type":"string","description":"Which %s of depot %03d to %s."}}}}`,
			name, i+1, verb, noun, noun, i+1, verb))}
	}
	return items
}

// OffersTools reports whether the server declares the tools capability, so that apps ask for its list.
func (s *Server) OffersTools() bool { return s.Greeting.Get("capabilities.tools").IsObject() }
