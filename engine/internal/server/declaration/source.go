package declaration

import (
	"slices"
	"strings"
)

// OriginKind is the kind of thing that a text comes from.
type OriginKind int

// The kinds. FromStep is for the arguments that a step of the script passes.
const (
	FromServer OriginKind = iota
	FromStep
	FromWorkspace
)

// Origin is one server, one step or one workspace.
type Origin struct {
	Kind OriginKind
	Name string
}

// Source says where a text comes from.
type Source struct {
	Origin Origin
	// Path leads to the text within its origin. In a server it is a field of the greeting,
	// "on" and the place in a trigger, or an item's kind, its key and a field.
	Path []string
}

// Origin is the server as the origin of its texts.
func (s *Server) Origin() Origin { return Origin{FromServer, s.Name} }

// Source is the place at a path within the server.
func (s *Server) Source(path ...string) Source { return Source{s.Origin(), path} }

// Below is the place at a further path within this one.
func (s Source) Below(path ...string) Source { return Source{s.Origin, slices.Concat(s.Path, path)} }

// String is the path as a study writes it, such as "shop/tools/lookup/description". Local leaves out the origin.
func (s Source) String() string { return s.Origin.Name + "/" + s.Local() }

// Local is the path within the origin, such as "tools/lookup/description".
func (s Source) Local() string { return strings.Join(s.Path, "/") }

// Last is the name of the field that holds the text.
func (s Source) Last() string { return s.Path[len(s.Path)-1] }

// Matches reports whether a pattern such as "shop/tools/*/description" names
// the source. It goes by whole names, so a name may hold a slash.
func (s Source) Matches(pattern string) bool {
	rest := pattern + "/"
	skip := func(name string) (found bool) {
		if len(rest) > len(name) && rest[len(name)] == '/' && rest[:len(name)] == name {
			rest = rest[len(name)+1:]
			return true
		}
		rest, found = strings.CutPrefix(rest, "*/")
		return found
	}
	return skip(s.Origin.Name) && !slices.ContainsFunc(s.Path, func(name string) bool { return !skip(name) }) && rest == ""
}

// IsInstructions reports whether the text is a server's instructions.
func (s Source) IsInstructions() bool {
	return s.Origin.Kind == FromServer && len(s.Path) == 1 && s.Path[0] == "instructions"
}

// Item splits the path of a text within a tool, a prompt, a resource or a template. ok is false for any other text.
func (s Source) Item() (kind Kind, key string, field []string, ok bool) {
	if s.Origin.Kind != FromServer || len(s.Path) < 3 || !slices.Contains(Kinds, Kind(s.Path[0])) {
		return "", "", nil, false
	}
	return Kind(s.Path[0]), s.Path[1], s.Path[2:], true
}

// Field is the path within the text's item, such as ["inputSchema", "title"]. It is nil for a text of no item.
func (s Source) Field() []string {
	_, _, field, _ := s.Item()
	return field
}

// Answer names the answer that a text is a part of, such as "result", "cases/0/error" or "text".
// It is "" for a text that comes in a greeting, a list or an action.
func (s Source) Answer() string {
	switch kind, _, field, ok := s.Item(); {
	case !ok || !slices.Contains(BehaviourFields(kind), field[0]):
		return ""
	case field[0] == "cases":
		return strings.Join(field[:min(3, len(field))], "/")
	default:
		return field[0]
	}
}

// Action is the path of the action that a text belongs to, such as "on/0/do/1", or "" for any other text.
func (s Source) Action() string {
	if s.Origin.Kind != FromServer || len(s.Path) < 5 || s.Path[0] != "on" {
		return ""
	}
	return strings.Join(s.Path[:4], "/")
}

// CallBefore is the tool that must be called before the server sends a text: the one
// that triggers the text's action, or that adds its tool to the list. It is "" if there is none.
func (s *Server) CallBefore(text Source) string {
	if action := text.Action(); action != "" {
		for _, trigger := range s.Triggers() {
			if slices.ContainsFunc(trigger.Do, func(a Action) bool { return a.Path == action }) {
				return trigger.Call
			}
		}
	}
	if kind, key, _, _ := text.Item(); kind == Tools && text.Answer() == "" {
		tool, _ := s.Find(kind, key)
		return tool.Behaviour.Get("addedBy").Str
	}
	return ""
}

// SendsUnasked reports whether a text is one that an app can get with no step: of a greeting, a list or an action that needs no call.
func (s *Server) SendsUnasked(text Source) bool {
	_, field := text.Skill()
	return text.Answer() == "" && s.CallBefore(text) == "" && (field == "" || field == SkillDescription)
}
