package wire

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Parser reads the requests of one run. Each repeats most of the one before, so
// it reads a repeated part only once. The zero Parser is ready; it is not safe
// for concurrent use.
type Parser struct {
	known map[partKey]*Content
}

type partKey struct{ field, raw string }

// Parse reads a request's body.
func (p *Parser) Parse(path, body string) (*Request, error) {
	format := ForPath(path)
	if format == nil {
		return nil, fmt.Errorf("%s is no known model endpoint", path)
	}
	if p.known == nil {
		p.known = map[partKey]*Content{}
	}
	root := gjson.Parse(body)
	if !root.IsObject() {
		return nil, errors.New("its body is not a JSON object")
	}
	request := &Request{Format: format, Path: path, Model: geminiModel(path), Stream: strings.Contains(path, ":stream")}
	hasHistory := false
	for key, value := range root.ForEach {
		switch key.Str {
		case "model":
			request.Model = strings.Clone(value.Str)
		case "stream":
			request.Stream = value.Bool()
		case "previous_response_id", "cachedContent", "thread":
			if value.Str != "" || value.Get("previous_message_id").Exists() {
				return nil, fmt.Errorf("its %s refers to context that is stored with the provider", key.Str)
			}
		default:
			hasHistory = hasHistory || key.Str == format.history && (value.IsArray() || value.Type == gjson.String)
			p.addField(request, key.Str, value)
		}
	}
	if !hasHistory {
		return nil, fmt.Errorf("it has no %q list, as the %s format requires", format.history, format.Name)
	}
	request.hideDeferred()
	return request, nil
}

func (p *Parser) addField(request *Request, field string, value gjson.Result) {
	read, known := request.Format.fields[field]
	if !known {
		read = func(c *Content, value gjson.Result) { c.addStrings(value, "", Text{Place: Other}) }
	}
	add := func(path string, value gjson.Result) {
		key := partKey{field, value.Raw}
		if p.known[key] == nil {
			p.known[key] = &Content{Raw: value.Raw}
			read(p.known[key], value)
		}
		content := p.known[key]
		if slices.Contains(content.Results, "") {
			// It is another result wherever it stands.
			if key.field = path; p.known[key] == nil {
				p.known[key] = content.withCallsNamed(len(request.Results()))
			}
			content = p.known[key]
		}
		request.Parts = append(request.Parts, Part{path, content})
	}
	if !value.IsArray() || !known {
		add(field, value)
		return
	}
	for index, element := range value.ForEach {
		add(field+indexPath(index), element)
	}
}

// withCallsNamed gives each result that has no id one by its place, after so many earlier results. The Gemini API needs none.
func (c *Content) withCallsNamed(earlier int) *Content {
	named := *c
	named.Results, named.Texts = slices.Clone(c.Results), slices.Clone(c.Texts)
	for i, id := range c.Results {
		if id != "" {
			continue
		}
		named.Results[i] = fmt.Sprintf("%s%d)", Unnamed, earlier+i+1)
		for at, text := range c.Texts {
			if text.Place == Result && strings.HasPrefix(text.Path, c.resultPaths[i]) {
				named.Texts[at].Call = named.Results[i]
			}
		}
	}
	return &named
}

// Unnamed starts the id of a result that has none in its request.
const Unnamed = "(result "

// hideDeferred drops the tools that the provider keeps from the model until a search refers to them.
func (r *Request) hideDeferred() {
	referred := map[string]bool{}
	for _, part := range r.Parts {
		for _, name := range part.references {
			referred[name] = true
		}
	}
	shown := r.Parts[:0]
	for _, part := range r.Parts {
		for _, tool := range part.Tools {
			if !tool.Found {
				r.Declared++
			}
		}
		r.Declared += len(part.Deferred)
		r.Hidden = append(r.Hidden, part.Deferred...)
		if part.hiddenUnless == "" || referred[part.hiddenUnless] {
			shown = append(shown, part)
		} else {
			r.Hidden = append(r.Hidden, part.Tools...)
		}
	}
	r.Parts = shown
}
