package declaration

import (
	"strings"

	"github.com/yosida95/uritemplate/v3"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// UsesItem reports whether an MCP method calls a tool, gets a prompt or reads a resource.
func UsesItem(method string) bool {
	return method == "tools/call" || method == "prompts/get" || method == "resources/read"
}

// Use is the item that a request is for.
type Use struct {
	Kind Kind
	Item
	// Arguments are the request's or, for a template, the variables of its URI.
	Arguments jsondoc.Doc
}

// Addressed finds what a request with one of the methods of UsesItem is for. listed says which items exist at the time.
func (s *Server) Addressed(method string, params jsondoc.Doc, listed func(Kind) []Item) (Use, bool) {
	kind, field := Resources, "uri"
	if method != "resources/read" {
		list, _, _ := strings.Cut(method, "/")
		kind, field = Kind(list), "name"
	}
	wanted := params.Get(field).Str
	for _, item := range listed(kind) {
		if item.Entry.Get(field).String() == wanted {
			return Use{kind, item, params.At("arguments")}, true
		}
	}
	for _, item := range s.Items[Templates] {
		template, err := uritemplate.New(item.Entry.Get("uriTemplate").Str)
		if kind != Resources || err != nil || !template.Regexp().MatchString(wanted) {
			continue
		}
		variables := map[string]string{}
		for name, value := range template.Match(wanted) {
			variables[name] = value.String()
		}
		return Use{Templates, item, jsondoc.Of(variables)}, true
	}
	return Use{}, false
}

// AnswerName names the answer that the request gets, as Source.Answer does.
func (u Use) AnswerName() string {
	switch _, field := u.Answer(u.Arguments); {
	case field != nil:
		return strings.Join(field, "/")
	case u.Behaviour.Get("blob").Exists():
		return "blob"
	}
	return "text"
}

// Fill puts the request's arguments in the place of each {{name}} in a prompt's or a resource's text.
func (u Use) Fill(text string) string {
	for name, value := range u.Arguments.Parse().ForEach {
		text = strings.ReplaceAll(text, "{{"+name.Str+"}}", value.String())
	}
	return text
}
