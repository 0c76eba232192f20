package declaration

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// A server may list other things for each client. So a recording has, beside what dyetrace
// itself was given, a View for the apps that dyetrace also introduced itself as.

// Hello is how an app introduces itself to a server.
type Hello struct {
	// Releases are those that were seen to do so, as "app@version".
	Releases     []string    `json:"releases"`
	ClientInfo   jsondoc.Doc `json:"clientInfo"`
	Capabilities jsondoc.Doc `json:"capabilities"`
	// ProtocolVersion is the first that the app asks for.
	ProtocolVersion string `json:"protocolVersion"`
}

// HelloIn reads the parameters of initialize, or of any modern request.
func HelloIn(method string, params jsondoc.Doc) (hello Hello, found bool) {
	client, found := ClientIn(method, params)
	hello = Hello{ClientInfo: params.At(ModernMeta + "clientInfo"), Capabilities: client.Capabilities, ProtocolVersion: Modern}
	if method == "initialize" {
		hello.ClientInfo, hello.ProtocolVersion = params.At("clientInfo"), params.Get("protocolVersion").Str
	}
	hello.ClientInfo, hello.Capabilities = cmp.Or(hello.ClientInfo.Compact(), "{}"), cmp.Or(hello.Capabilities.Compact(), "{}")
	return hello, found
}

// Name is what the client calls itself.
func (h Hello) Name() string { return h.ClientInfo.Get("name").Str }

// SameClient reports whether two hellos have the same name, capabilities and protocol version.
func (h Hello) SameClient(other Hello) bool {
	return h.Name() == other.Name() && h.Capabilities == other.Capabilities && h.ProtocolVersion == other.ProtocolVersion
}

// View is what a server gave some clients. Without Lists, they got the same as dyetrace.
type View struct {
	Clients    []Hello                `json:"clients"`
	Initialize jsondoc.Doc            `json:"initialize,omitempty"`
	Discover   jsondoc.Doc            `json:"discover,omitempty"`
	Lists      map[Kind][]jsondoc.Doc `json:"lists,omitzero"`
}

// Clients lists every client that the server was recorded for.
func (r *Recording) Clients() (all []Hello) {
	for _, view := range r.Views {
		all = append(all, view.Clients...)
	}
	return all
}

// Join adds a hello's releases to the same client, and reports whether the recording has that client.
func (r *Recording) Join(hello Hello) bool {
	for _, view := range r.Views {
		if at := slices.IndexFunc(view.Clients, hello.SameClient); at >= 0 {
			releases := slices.Concat(view.Clients[at].Releases, hello.Releases)
			view.Clients[at].Releases = slices.Compact(slices.Sorted(slices.Values(releases)))
			return true
		}
	}
	return false
}

// AddView stores what a client was given. Clients that were given the same share a view.
func (r *Recording) AddView(hello Hello, given *Recording) {
	for i, view := range r.Views {
		if r.seenAs(view).content() == given.content() {
			r.Views[i].Clients = append(r.Views[i].Clients, hello)
			return
		}
	}
	view := View{Clients: []Hello{hello}}
	if r.content() != given.content() {
		view.Initialize, view.Discover, view.Lists = given.Initialize, given.Discover, given.Lists
	}
	r.Views = append(r.Views, view)
}

// content is all of a recording that can reach a model. It leaves out cursors, which may be new each time.
func (r *Recording) content() jsondoc.Doc {
	server, pages := r.listing(""), map[Kind][]int{}
	for kind, listed := range server.Pages {
		for _, page := range listed {
			pages[kind] = append(pages[kind], page.Count)
		}
	}
	return jsondoc.Of([]any{server.Greeting.At("instructions"), server.Greeting.At("serverInfo"), server.Items, pages})
}

// seenAs is the recording with a view's greeting and lists in place of its own.
func (r *Recording) seenAs(view View) *Recording {
	seen := *r
	if view.Lists != nil {
		seen.Initialize, seen.Discover, seen.Lists = view.Initialize, view.Discover, view.Lists
	}
	return &seen
}

// Varies reports whether some client was given something else than dyetrace.
func (r *Recording) Varies() bool {
	return slices.ContainsFunc(r.Views, func(view View) bool { return view.Lists != nil })
}

// For is the recording as it was made for a release. Failing that, it is the one for the same
// major version of the app, for any version of it, or for dyetrace itself.
func (r *Recording) For(app, version string) *Recording {
	major, _, _ := strings.Cut(version, ".")
	for _, prefix := range []string{app + "@" + version + ".", app + "@" + major + ".", app + "@"} {
		for _, view := range r.Views {
			for _, client := range view.Clients {
				if slices.ContainsFunc(client.Releases, func(release string) bool { return strings.HasPrefix(release+".", prefix) }) {
					return r.seenAs(view)
				}
			}
		}
	}
	return r
}

// Union is the server with every item that any client was given.
func (r *Recording) Union(name string) *Server {
	union := r.listing(name)
	for _, view := range r.Views {
		if view.Lists == nil {
			continue
		}
		other := r.seenAs(view).listing(name)
		if instructions := other.Greeting.At("instructions"); instructions != "" {
			union.Greeting = union.Greeting.WithDefault("instructions", instructions)
		}
		for kind, items := range other.Items {
			known := map[string]bool{}
			for _, item := range union.Items[kind] {
				known[item.Key] = true
			}
			union.Items[kind] = append(union.Items[kind], slices.DeleteFunc(items, func(item Item) bool { return known[item.Key] })...)
		}
	}
	for _, call := range r.Calls {
		union.replay(call)
	}
	return union
}

// ClientWith is a client that was given a tool. It is nil if dyetrace itself was.
func (r *Recording) ClientWith(tool string) (client *Hello, found bool) {
	if r.listing("").index(Tools, tool) >= 0 {
		return nil, true
	}
	for _, view := range r.Views {
		if len(view.Clients) > 0 && r.seenAs(view).listing("").index(Tools, tool) >= 0 {
			return &view.Clients[0], true
		}
	}
	return nil, false
}

// EditTools returns a copy of the recording in which each tool's entry, in every view, is what edit makes of it.
// An entry that becomes empty is left out.
func (r *Recording) EditTools(edit func(entry jsondoc.Doc) jsondoc.Doc) *Recording {
	editLists := func(lists map[Kind][]jsondoc.Doc) map[Kind][]jsondoc.Doc {
		if lists[Tools] == nil {
			return lists
		}
		edited := maps.Clone(lists)
		edited[Tools] = nil
		for _, page := range lists[Tools] {
			entries := []jsondoc.Doc{}
			for _, entry := range page.Get(string(Tools)).Array() {
				if next := edit(jsondoc.Doc(entry.Raw)); next != "" {
					entries = append(entries, next)
				}
			}
			edited[Tools] = append(edited[Tools], page.With(string(Tools), jsondoc.Of(entries)))
		}
		return edited
	}
	edited := *r
	edited.Lists, edited.Views, edited.Calls = editLists(r.Lists), slices.Clone(r.Views), slices.Clone(r.Calls)
	for i, view := range r.Views {
		edited.Views[i].Lists = editLists(view.Lists)
	}
	return &edited
}
