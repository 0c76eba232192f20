package wire

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Reply is what a model answers.
type Reply struct {
	// ID must differ between the replies of a conversation.
	ID    string
	Text  string
	Calls []Call
	Usage Usage
	// Complete says that a decoded reply reached its end without an error.
	Complete bool
	// Failure is the provider's own account of why it did not, if it gave one.
	Failure *Failure
}

// Call is a model's use of a tool.
type Call struct {
	ID              string
	Kind            ToolKind
	Name, Namespace string
	// Input is a JSON object, or the free text for a Custom tool.
	Input string
}

// Usage is a provider's token count. Input includes cached tokens, and Output reasoning.
type Usage struct{ Input, Output int }

// Call is a use of the tool with the given input.
func (t Tool) Call(input string) Call {
	return Call{Kind: t.Kind, Name: t.Name, Namespace: t.Namespace, Input: input}
}

// TakesOneString reports whether a function has a string as its only argument.
// A gateway makes such a function of a Custom tool, for a format that has none.
func (t Tool) TakesOneString() bool {
	return t.Schema.Get("properties.@values.#").Int() == 1 && strings.EqualFold(t.Schema.Get("properties.@values.0.type").Str, "string")
}

// CallWithText is a use of a Custom tool, or of a function that takes one string.
func (t Tool) CallWithText(text string) Call {
	if t.Kind == Custom {
		return t.Call(text)
	}
	return t.Call(string(jsondoc.Of(map[string]string{t.Schema.Get("properties.@keys.0").Str: text})))
}

// Encode writes a reply in the form that the request asked for.
func (r *Request) Encode(reply Reply) (contentType, body string) { return r.Format.encode(r, reply) }

// Decode reads a reply, streamed or not. A stream that was cut gives what came before the cut.
func (f *Format) Decode(body string) Reply {
	var reply Reply
	for _, event := range events(body) {
		if failure := event.Get("error"); failure.IsObject() {
			reply.Failure = failureIn(failure)
		} else if failure.Str != "" { // xAI's is the message, with the code beside it
			reply.Failure = failureIn(event)
		} else {
			f.decode(&reply, event)
		}
		if reply.Failure != nil {
			reply.Complete = false
			break
		}
	}
	return reply
}

// events are the JSON values of a reply: the whole body, the elements of a list, or server-sent events.
func events(body string) (all []gjson.Result) {
	if whole := gjson.Parse(body); whole.Type == gjson.JSON && gjson.Valid(body) {
		return whole.Array()
	}
	for line := range strings.Lines(body) {
		if data, ok := strings.CutPrefix(line, "data:"); ok && gjson.Valid(data) {
			all = append(all, gjson.Parse(data))
		}
	}
	return all
}

// lastCall is the call that a streamed fragment continues.
func (r *Reply) lastCall() *Call {
	if len(r.Calls) == 0 {
		r.Calls = append(r.Calls, Call{})
	}
	return &r.Calls[len(r.Calls)-1]
}

// object is a JSON object of a reply.
type object = map[string]any

func (c Call) arguments() jsondoc.Doc { return jsondoc.Doc(cmp.Or(c.Input, "{}")) }

func plain(value any) (contentType, body string) {
	return "application/json", string(jsondoc.Of(value))
}

// stream writes server-sent events, named after their type if they have one.
func stream(events ...object) (contentType, body string) {
	var out strings.Builder
	for _, event := range events {
		if name, ok := event["type"].(string); ok {
			out.WriteString("event: " + name + "\n")
		}
		out.WriteString("data: " + string(jsondoc.Of(event)) + "\n\n")
	}
	return "text/event-stream", out.String()
}

// usageIn reads the counts of OpenAI's formats. OpenAI counts reasoning within the output, and xAI may count it only in the total.
func usageIn(usage gjson.Result, input, output string) Usage {
	return Usage{sum(usage, input), max(sum(usage, output), sum(usage, "total_tokens")-sum(usage, input))}
}

func sum(value gjson.Result, fields ...string) (total int) {
	for _, field := range fields {
		total += int(value.Get(field).Int())
	}
	return total
}
