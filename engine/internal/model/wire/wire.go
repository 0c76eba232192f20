// Package wire reads and writes the model APIs' formats, one file each, to and
// from one neutral request and one neutral reply.
package wire

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Format is one provider API.
type Format struct {
	Name string
	// serves reports whether a URL path is one of the format's model endpoints.
	serves func(path string) bool
	// history is the top-level field that holds the conversation.
	history string
	// fields read the top-level fields that the model sees, an element at a time.
	fields map[string]func(*Content, gjson.Result)
	encode func(*Request, Reply) (contentType, body string)
	// decode takes in one event of a streamed reply, or a whole plain one.
	decode func(reply *Reply, event gjson.Result)
}

var formats = []*Format{messages, responses, chat, gemini}

// ForPath returns the format that is served at a URL path, or nil.
func ForPath(path string) *Format {
	for _, format := range formats {
		if format.serves(path) {
			return format
		}
	}
	return nil
}

// CountsTokens reports whether a path is an endpoint that counts a request's tokens.
func CountsTokens(path string) bool {
	return strings.HasSuffix(path, "/count_tokens") || strings.HasSuffix(path, ":countTokens")
}

// Place is the part of a request in which a text stands.
type Place string

// The places. The model's own earlier words are at Assistant. Other is any
// field that the format does not define as context.
const (
	System    Place = "system"
	Developer Place = "developer"
	User      Place = "user"
	InTools   Place = "tools"
	Result    Place = "result"
	Assistant Place = "assistant"
	Other     Place = "other"
)

// IsContext reports whether the app, not the model, put the text before the model.
func (p Place) IsContext() bool { return p != Assistant && p != Other }

// Request is a model request in any format.
type Request struct {
	Format *Format
	Path   string
	Model  string
	Stream bool
	// Parts are what the model is shown, in the body's order.
	Parts []Part
	// Declared counts the tools in the request, shown or not.
	Declared int
	// Hidden are the tools that the provider keeps from the model until a search finds them.
	Hidden []Tool
}

// Part is one message, tool or other top-level element of a request.
type Part struct {
	Path string
	*Content
}

// Content is what a part holds. Requests that repeat a part share its Content.
type Content struct {
	// Raw is the part's JSON, without the Deferred tools.
	Raw   string
	Texts []Text
	// Tools are shown to the model. Deferred ones are declared, but not shown.
	Tools, Deferred []Tool
	Media           []Media
	// Results has the id of each call that the part answers, even with nothing.
	Results []string
	// resultPaths has where each of those stands.
	resultPaths []string
	// OddParts has the type of each part of a result that the format does not allow there.
	OddParts []string
	// hiddenUnless names the tool_reference without which the provider hides this tool.
	hiddenUnless string
	references   []string
	// compacts says that the part asks the provider to compact the conversation.
	compacts bool
}

// LoadedBySearch reports whether the part is a deferred tool, which the provider shows where a search found it.
func (c *Content) LoadedBySearch() bool { return c.hiddenUnless != "" }

// InHistory reports whether a part is one of the conversation's messages.
func (r *Request) InHistory(part Part) bool { return strings.HasPrefix(part.Path, r.Format.history) }

// Text is one string of a request.
type Text struct {
	// Path continues the part's path.
	Path  string
	Value string
	Place Place
	// Call is the id of the call that a result answers.
	Call string
	// Owner is the tool or namespace in whose declaration the text stands, where the format shows that.
	Owner string
}

// Answers reports whether the text is part of the result of any of the calls.
func (t Text) Answers(calls ...string) bool {
	return slices.ContainsFunc(calls, func(call string) bool { return isCall(t.Call, call) })
}

// isCall reports whether an id in a request stands for a call. Some apps put the tool's name before the id.
func isCall(id, call string) bool { return call != "" && strings.HasSuffix(id, call) }

// ToolKind is how a tool is called.
type ToolKind int

// A Function takes JSON and a Custom tool free text. Search is the Responses
// API's tool search, and Hosted tools run at the provider.
const (
	Function ToolKind = iota
	Custom
	Search
	Hosted
)

// Tool is a tool definition.
type Tool struct {
	Kind            ToolKind
	Name, Namespace string
	Description     string
	Schema          jsondoc.Doc
	// Definition is the whole entry.
	Definition jsondoc.Doc
	// Found says that a search result defines the tool.
	Found bool
}

// Texts yields every text with its part.
func (r *Request) Texts(yield func(Part, Text) bool) {
	for _, part := range r.Parts {
		for _, text := range part.Texts {
			if !yield(part, text) {
				return
			}
		}
	}
}

// Tools yields every tool that the model is shown.
func (r *Request) Tools(yield func(Tool) bool) {
	for _, part := range r.Parts {
		for _, tool := range part.Tools {
			if !yield(tool) {
				return
			}
		}
	}
}

// Tool returns the first tool of that name.
func (r *Request) Tool(name string) (Tool, bool) {
	for tool := range r.Tools {
		if tool.Name == name {
			return tool, true
		}
	}
	return Tool{}, false
}

// Results lists the ids of the calls that the request answers, in order.
func (r *Request) Results() (ids []string) {
	for _, part := range r.Parts {
		ids = append(ids, part.Results...)
	}
	return ids
}

// Answers reports whether the request holds the result of a call.
func (r *Request) Answers(call string) bool {
	return slices.ContainsFunc(r.Results(), func(id string) bool { return isCall(id, call) })
}

// ResultOf is the texts of a call's result.
func (r *Request) ResultOf(call string) (texts []string) {
	for _, text := range r.Texts {
		if text.Answers(call) {
			texts = append(texts, text.Value)
		}
	}
	return texts
}

// Since is the request without what an app may replay from an earlier process. It keeps
// the declared tools and, if a call is given, the history from that call's result on.
func (r *Request) Since(call string) *Request {
	since, reached := *r, false
	since.Parts = nil
	for _, part := range r.Parts {
		reached = reached || slices.ContainsFunc(part.Texts, func(text Text) bool { return text.Answers(call) })
		declares := slices.ContainsFunc(part.Tools, func(tool Tool) bool { return !tool.Found })
		if declares || reached && r.InHistory(part) {
			since.Parts = append(since.Parts, part)
		}
	}
	return &since
}

// Carries reports whether the request holds a message of the user's.
func (r *Request) Carries(message *align.Sent) bool {
	for _, text := range r.Texts {
		if text.Place == User && len(message.Occurrences(align.NewSeen(text.Value))) > 0 {
			return true
		}
	}
	return false
}
