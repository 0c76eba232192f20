package declaration

import (
	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Text is one string of a server or a workspace.
type Text struct {
	Source Source
	Value  string
}

// Edit gives the string that is to stand in a text's place.
type Edit func(source Source, text string) string

// Holder is a server or a workspace.
type Holder interface {
	// MapTexts writes only what edit changes, so reading a shared holder is safe.
	MapTexts(edit Edit)
	// Blanks lists the strings that it need not declare for a marker to go there.
	Blanks() []Blank
	// Prose lists the strings that are written for a reader.
	Prose() []Text
}

// TextsOf lists a holder's strings in the order in which they were declared.
func TextsOf(holder Holder) (texts []Text) {
	holder.MapTexts(func(source Source, text string) string {
		texts = append(texts, Text{source.Below(), text})
		return text
	})
	return texts
}

// MapTexts implements Holder.
func (s *Server) MapTexts(edit Edit) {
	var path []string
	apply := func(doc *jsondoc.Doc, skip func(field []string) bool, prefix ...string) {
		edited := doc.MapStrings(func(field []string, text string) string {
			if len(field) == 0 || skip(field) {
				return text
			}
			path = append(append(path[:0], prefix...), field...)
			return edit(s.Source(path...), text)
		})
		if edited != *doc {
			*doc = edited
		}
	}
	apply(&s.Greeting, func(field []string) bool { return field[0] != "instructions" && field[0] != "serverInfo" })
	for _, kind := range Kinds {
		for i := range s.Items[kind] {
			item := &s.Items[kind][i]
			apply(&item.Entry, func([]string) bool { return false }, string(kind), item.Key)
			apply(&item.Behaviour, isCondition, string(kind), item.Key)
		}
	}
	apply(&s.On, steersAction, "on")
	s.Skills.MapTexts(s.Origin(), edit)
}

// isCondition reports whether a field of a behaviour steers the stub and is never sent.
func isCondition(field []string) bool {
	return field[0] == "addedBy" || field[0] == "removedBy" || len(field) > 2 && field[0] == "cases" && field[2] == "when"
}

// Blank is a string that has not been declared.
type Blank struct {
	Source Source
	// Create adds the string.
	Create func()
}

// Blanks lists the undeclared instructions, descriptions, bodies and default results.
func (s *Server) Blanks() []Blank {
	var blanks []Blank
	offer := func(doc *jsondoc.Doc, field string, value jsondoc.Doc, path ...string) {
		if !doc.Get(gjson.Escape(field)).Exists() {
			blanks = append(blanks, Blank{s.Source(path...), func() { *doc = doc.WithDefault(field, value) }})
		}
	}
	offer(&s.Greeting, "instructions", `""`, "instructions")
	for _, kind := range Kinds {
		for i := range s.Items[kind] {
			item := &s.Items[kind][i]
			offer(&item.Entry, "description", `""`, string(kind), item.Key, "description")
			switch {
			case item.Behaviour.Get("result").Exists() || item.Behaviour.Get("error").Exists():
			case kind == Tools:
				offer(&item.Behaviour, "result", DefaultResult, string(kind), item.Key, "result", "content", "0", "text")
			case !item.Behaviour.Get("blob").Exists():
				offer(&item.Behaviour, "text", `""`, string(kind), item.Key, "text")
			}
		}
	}
	return blanks
}
