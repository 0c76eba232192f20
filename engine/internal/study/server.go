package study

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"cuelang.org/go/cue"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
	"github.com/dyetrace/dyetrace/engine/internal/support/suggest"
)

// declaredServer is a server with its digest, which many scenarios share.
type declaredServer struct {
	*declaration.Server
	digest string
	// views has the server as each agent gets it, by name, if its recording varies by client.
	views map[string]*declaredServer
}

func (l *loader) servers() (servers []declaredServer) {
	for name, value := range fields(field(l.root, "servers")) {
		if name == "" || name == "*" || strings.ContainsFunc(name, func(r rune) bool { return r == '/' || unicode.IsControl(r) }) {
			l.report(value, `a server's name cannot be empty or "*", or hold a slash or a control character`)
		}
		recording := l.recording(field(value, "recording"))
		server := l.server(recording.Union(name), value)
		declared := declaredServer{Server: server, digest: digest(server)}
		if recording.Varies() {
			declared.views = l.views(recording, name, value)
		}
		servers = append(servers, declared)
	}
	return servers
}

// views lays the study's fields over what each agent's app was given. The union of those has been checked already.
func (l *loader) views(recording *declaration.Recording, name string, value cue.Value) map[string]*declaredServer {
	problems, notes := l.problems, l.study.Notes
	views := map[string]*declaredServer{}
	for _, agent := range l.study.Agents {
		server := l.server(recording.For(agent.App, agent.Version).Server(name), value)
		views[agent.Name] = &declaredServer{Server: server, digest: digest(server)}
	}
	l.problems, l.study.Notes = problems, notes
	return views
}

// server lays a study's fields over a recorded server, which may be empty.
func (l *loader) server(server *declaration.Server, value cue.Value) *declaration.Server {
	server.Transport = cmp.Or(text(field(value, "transport")), server.Transport, "stdio")
	server.PageSize, server.Silent = integer(field(value, "pageSize")), isFalse(field(value, "notify"))
	if version := field(value, "protocolVersion"); version.Exists() {
		server.Pinned, server.Legacy = text(version), false
	}
	if server.Pinned == declaration.Modern && server.Transport == "sse" {
		l.report(field(value, "transport"), "protocol version %s has no SSE transport", declaration.Modern)
	}
	server.Delay = l.delays(field(value, "delay"))

	fillers := integer(field(value, "fillerTools"))
	if fillers > limits.Tools-len(server.Items[declaration.Tools]) {
		l.report(value, "the server passes the limit of %d tools", limits.Tools)
		return server
	}
	server.Items[declaration.Tools] = append(declaration.Fillers(fillers), server.Items[declaration.Tools]...)
	for _, kind := range declaration.Kinds {
		for key, item := range fields(field(value, string(kind))) {
			if len(server.Items[kind]) >= limits.Tools {
				l.report(item, "the server passes the limit of %d %s", limits.Tools, kind)
				return server
			}
			l.item(server, kind, key, item)
		}
	}
	tools := keysOf(server, declaration.Tools)
	for _, tool := range fields(field(value, "tools")) {
		for _, trigger := range []cue.Value{field(tool, "addedBy"), field(tool, "removedBy")} {
			if trigger.Exists() {
				l.known(trigger, "tool", text(trigger), tools)
			}
		}
	}
	for _, skill := range l.skills(server.Origin(), value, map[string]cue.Value{}) {
		server.Skills = append(slices.DeleteFunc(server.Skills, func(recorded declaration.Skill) bool { return recorded.Key == skill.Key }), skill)
	}
	l.access(server, value)
	server.OnlyFor = l.audiences(server, field(value, "onlyFor"))
	if barred := l.audiences(server, field(value, "notFor")); server.NotFor == nil {
		server.NotFor = barred
	} else {
		maps.Copy(server.NotFor, barred)
	}
	l.triggers(server, field(value, "on"))
	server.On = document(field(value, "on"))
	server.AllowTasks()
	server.Greeting = greeting(server, value)
	return server
}

func greeting(server *declaration.Server, value cue.Value) jsondoc.Doc {
	doc := server.Greeting.WithDefault("protocolVersion", `""`).WithDefault("capabilities", "{}")
	// A recording's capabilities stand, with those that the study's additions need.
	for name, capability := range server.InferCapabilities().Parse().ForEach {
		if server.Greeting == "" || len(server.Items[declaration.Kind(name.Str)]) > 0 || name.Str != string(declaration.Tools) && field(value, "skills").Exists() {
			doc = doc.WithDefault("capabilities."+name.Str, jsondoc.Doc(capability.Raw))
		}
	}
	doc = doc.With("capabilities", server.WithActing(doc.At("capabilities")))
	doc = doc.WithDefault("serverInfo", jsondoc.Of(map[string]string{"name": server.Name, "version": "1.0.0"}))
	doc = doc.With("serverInfo", doc.At("serverInfo").Merge(document(field(value, "serverInfo"))))
	for _, name := range []string{"capabilities", "instructions"} {
		if declared := document(field(value, name)); declared != "" {
			doc = doc.With(name, declared)
		}
	}
	return doc
}

// recording reads the file that a server starts from. Without one it is empty.
func (l *loader) recording(value cue.Value) *declaration.Recording {
	if !value.Exists() {
		return &declaration.Recording{}
	}
	name := path.Join(l.location.Dir(), text(value))
	if path.IsAbs(text(value)) || !fs.ValidPath(name) {
		l.report(value, "%q is outside the study's folder or module", text(value))
		return &declaration.Recording{}
	}
	data, err := fs.ReadFile(l.files, name)
	var recording *declaration.Recording
	if err == nil {
		recording, err = declaration.ParseRecording(data)
	}
	if err != nil {
		l.report(value, "%s: %v", l.location.show(name), err)
		return &declaration.Recording{}
	}
	return recording
}

var delayedMethods = []string{
	"start", "initialize", "server/discover", "ping", "tools/list", "tools/call", "prompts/list", "prompts/get",
	"resources/list", "resources/templates/list", "resources/read",
}

func (l *loader) delays(value cue.Value) map[string]time.Duration {
	delays := map[string]time.Duration{}
	for method, delay := range fields(value) {
		l.known(delay, "method", method, delayedMethods)
		delays[method] = l.duration(delay)
	}
	return delays
}

// mcpFields are the fields that MCP defines for list entries, beside those in the schema.
var mcpFields = map[declaration.Kind][]string{
	declaration.Tools:     {"inputSchema", "outputSchema", "execution"},
	declaration.Prompts:   {"arguments"},
	declaration.Resources: {"uri", "mimeType", "size"},
	declaration.Templates: {"uriTemplate", "mimeType"},
}

func (l *loader) item(server *declaration.Server, kind declaration.Kind, key string, value cue.Value) {
	// Items are open, so only a near miss shows that a field is misspelt.
	expected := slices.Concat(mcpFields[kind], declaration.BehaviourFields(kind),
		[]string{"name", "title", "description", "annotations", "icons", "_meta", "raw", "omit"})
	for name, entry := range fields(value) {
		if slices.Contains(expected, name) {
			continue
		}
		if nearest, distance := suggest.Nearest(name, expected); distance <= min(2, len(nearest)/3) {
			l.report(entry, "unknown field; did you mean %q? To send this very name, write the entry under raw", nearest)
			continue
		}
		note := "MCP defines no such field, so it is only sent in the list entry"
		if slices.Contains(declaration.Verbs, declaration.Verb(name)) || name == "delay" || name == "on" {
			note += "; to make the server act, give it a trigger under on"
		}
		l.study.Notes = append(l.study.Notes, l.problem(entry, "%s", note))
	}
	cases := elements(field(value, "cases"))
	for i, answer := range append(cases, value) {
		if field(answer, "result").Exists() && field(answer, "error").Exists() {
			l.report(field(answer, "error"), "an answer is a result or an error, not both")
		} else if i < len(cases) && !field(answer, "result").Exists() && !field(answer, "error").Exists() {
			l.report(answer, "a case needs a result or an error")
		}
	}
	if isTrue(field(value, "omit")) {
		l.known(value, "recorded item", key, keysOf(server, kind))
	}
	server.Declare(kind, key, document(value))
	if item, ok := server.Find(kind, key); ok && (kind == declaration.Resources || kind == declaration.Templates) && !field(value, "raw").Exists() {
		if address := mcpFields[kind][0]; !item.Entry.Get(address).Exists() {
			l.report(value, "%s is required", address)
		}
	}
}
