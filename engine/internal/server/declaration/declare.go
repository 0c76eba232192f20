package declaration

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// DefaultResult answers a call to a tool that declares no result.
const DefaultResult jsondoc.Doc = `{"content":[{"type":"text","text":"Done."}]}`

// BehaviourFields are the fields of a declared item that stay out of its list entry.
func BehaviourFields(kind Kind) []string {
	common := []string{"result", "error", "cases"}
	switch kind {
	case Tools:
		return append(common, "addedBy", "removedBy")
	case Prompts:
		return append(common, "text")
	default:
		return append(common, "text", "blob")
	}
}

// Declare adds an item as a study writes it, or lays it over the recorded item of that key.
func (s *Server) Declare(kind Kind, key string, declared jsondoc.Doc) {
	at := s.index(kind, key)
	if declared.Get("omit").Bool() {
		if at >= 0 {
			s.Items[kind] = slices.Delete(s.Items[kind], at, at+1)
		}
		return
	}
	if at < 0 {
		at = len(s.Items[kind])
		s.Items[kind] = append(s.Items[kind], Item{Key: key, Entry: jsondoc.Of(map[string]string{"name": key})})
		if kind == Tools {
			declared = declared.WithDefault("inputSchema", `{"type":"object","properties":{}}`)
		}
	}
	item := &s.Items[kind][at]
	item.Filler = false
	if declared.At("result")+declared.At("error") != "" {
		item.Recorded = nil
	} else if declared.At("cases") != "" {
		item.Recorded = item.Recorded[:min(1, len(item.Recorded))]
	}
	behaviour := BehaviourFields(kind)
	for field, value := range declared.Parse().ForEach {
		path, doc := gjson.Escape(field.Str), jsondoc.Doc(value.Raw)
		switch {
		case field.Str == "omit" || field.Str == "raw":
		case slices.Contains(behaviour, field.Str):
			item.Behaviour = item.Behaviour.With(path, doc)
		default:
			item.Entry = item.Entry.With(path, item.Entry.At(path).Merge(doc))
		}
	}
	if raw := declared.At("raw"); raw != "" {
		item.Entry = raw
	}
}

// InferCapabilities declares what the server has. A bare server offers an empty tool list.
func (s *Server) InferCapabilities() jsondoc.Doc {
	capabilities := jsondoc.Doc("{}")
	for _, kind := range Kinds {
		if len(s.Items[kind]) > 0 {
			capabilities = capabilities.With(kind.Capability(), "{}")
		}
	}
	if len(s.Skills) > 0 {
		capabilities = capabilities.With(string(Resources), "{}").With(SkillsExtension, "{}")
	}
	if capabilities == "{}" {
		return `{"tools":{}}`
	}
	if slices.ContainsFunc(s.Items[Tools], Item.Changes) {
		capabilities = capabilities.With("tools.listChanged", "true")
	}
	return capabilities
}

// Changes reports whether the tool joins or leaves the list during a run.
func (i Item) Changes() bool {
	return i.Behaviour.Get("addedBy").Exists() || i.Behaviour.Get("removedBy").Exists()
}

// ChangedBy reports whether calling the tool with the given key adds or removes this one.
func (i Item) ChangedBy(key string) bool {
	return i.Changes() && (i.Behaviour.Get("addedBy").Str == key || i.Behaviour.Get("removedBy").Str == key)
}

// Answer is the declared answer to a request with these arguments: the first case whose
// arguments were all sent, or else the item's own. field is its place in the behaviour,
// such as ["cases", "0", "error"], and is nil if none is declared.
func (i Item) Answer(arguments jsondoc.Doc) (answer jsondoc.Doc, field []string) {
	sent := arguments.Parse().Map()
	cases := i.Behaviour.Get("cases").Array()
	for n, candidate := range append(cases, i.Behaviour.Parse()) {
		matches := true
		for name, value := range candidate.Get("when").ForEach {
			matches = matches && sent[name.Str].Exists() && reflect.DeepEqual(sent[name.Str].Value(), value.Value())
		}
		for _, name := range []string{"error", "result"} {
			switch declared := candidate.Get(name); {
			case !matches || !declared.Exists():
			case n < len(cases):
				return jsondoc.Doc(declared.Raw), []string{"cases", strconv.Itoa(n), name}
			default:
				return jsondoc.Doc(declared.Raw), []string{name}
			}
		}
	}
	return "", nil
}

// ForAppOnly reports whether a tool asks to be kept from the model, as MCP Apps lets it.
func (i Item) ForAppOnly() bool {
	visibility := i.Entry.Get("_meta.ui.visibility")
	return visibility.IsArray() && !visibility.Get(`#(=="model")`).Exists()
}
