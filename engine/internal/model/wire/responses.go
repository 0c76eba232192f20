package wire

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// responses is the OpenAI Responses API.
var responses = &Format{
	Name:    "OpenAI Responses",
	serves:  func(path string) bool { return strings.HasSuffix(strings.TrimSuffix(path, "/compact"), "/responses") },
	history: "input",
	fields: map[string]func(*Content, gjson.Result){
		"instructions": readSystem,
		"input":        readInputItem,
		"tools":        func(c *Content, entry gjson.Result) { c.addResponsesEntry(entry, "", Text{Place: InTools}) },
	},
	encode: encodeResponses,
	decode: decodeResponses,
}

func readInputItem(c *Content, item gjson.Result) {
	switch kind := item.Get("type").Str; {
	case kind == "additional_tools" || kind == "tool_search_output":
		like := Text{Place: InTools}
		if kind == "tool_search_output" {
			like = Text{Place: Result, Call: item.Get("call_id").Str}
			c.Results = append(c.Results, like.Call)
		}
		for index, entry := range item.Get("tools").ForEach {
			c.addResponsesEntry(entry, ".tools"+indexPath(index), like)
		}
	case strings.HasSuffix(kind, "_output"):
		c.addResult(item, "", item.Get("call_id").Str)
	case strings.HasSuffix(kind, "_call") || kind == "reasoning":
		c.addBlock(item, "", Text{Place: Assistant})
	default:
		c.compacts = kind == "compaction_trigger"
		c.addBlock(item, "", Text{Place: placeOf(item.Get("role").Str)})
	}
}

// addResponsesEntry takes in a tool or a namespace. The provider hides a tool with
// defer_loading until a search result holds it, so only there is such a tool shown.
func (c *Content) addResponsesEntry(entry gjson.Result, path string, like Text) {
	first := len(c.Tools)
	c.addResponsesTool(entry, Tool{Found: like.Place == Result})
	for _, tool := range c.Tools[first:] {
		if tool.isDeferred() {
			c.Deferred = append(c.Deferred, tool)
			c.Raw = strings.Replace(c.Raw, string(tool.Definition), "null", 1)
			entry = gjson.Parse(strings.Replace(entry.Raw, string(tool.Definition), "null", 1))
		}
	}
	c.Tools = slices.DeleteFunc(c.Tools, Tool.isDeferred)
	c.addDeclaration(entry, path, like, entry.Get("name").Str)
}

func (t Tool) isDeferred() bool { return !t.Found && t.Definition.Get("defer_loading").Bool() }

func (c *Content) addResponsesTool(entry gjson.Result, tool Tool) {
	switch kind := entry.Get("type").Str; kind {
	case "namespace":
		tool.Namespace = entry.Get("name").Str
		for _, member := range entry.Get("tools").Array() {
			c.addResponsesTool(member, tool)
		}
		return
	case "function":
	case "custom":
		tool.Kind = Custom
	case "tool_search":
		tool.Kind, tool.Name = Search, kind
	default:
		tool.Kind, tool.Name = Hosted, kind
	}
	c.addFunction(entry, tool)
}

// outputItems are the items of a reply.
func outputItems(request *Request, reply Reply) (items []object) {
	if strings.HasSuffix(request.Path, "/compact") || slices.ContainsFunc(request.Parts, func(p Part) bool { return p.compacts }) {
		return []object{{"type": "compaction", "id": "cmp_" + reply.ID, "encrypted_content": reply.Text}}
	}
	if reply.Text != "" {
		items = append(items, object{
			"type": "message", "id": "msg_" + reply.ID, "role": "assistant", "status": "completed",
			"content": []object{{"type": "output_text", "text": reply.Text, "annotations": []object{}}},
		})
	}
	for _, call := range reply.Calls {
		item := object{"type": "function_call", "id": "fc_" + call.ID, "name": call.Name, "arguments": call.Input}
		switch call.Kind {
		case Custom:
			item = object{"type": "custom_tool_call", "id": "ctc_" + call.ID, "name": call.Name, "input": call.Input}
		case Search:
			item = object{"type": "tool_search_call", "id": "tsc_" + call.ID, "execution": "client", "arguments": call.arguments()}
		}
		item["call_id"], item["status"] = call.ID, "completed"
		if call.Namespace != "" {
			item["namespace"] = call.Namespace
		}
		items = append(items, item)
	}
	return items
}

func encodeResponses(request *Request, reply Reply) (string, string) {
	items := outputItems(request, reply)
	response := object{
		"id": "resp_" + reply.ID, "object": "response", "created_at": 1, "model": request.Model, "status": "completed", "output": items, "incomplete_details": nil,
		"usage": object{
			"input_tokens": reply.Usage.Input, "output_tokens": reply.Usage.Output, "total_tokens": reply.Usage.Input + reply.Usage.Output,
			"input_tokens_details": object{"cached_tokens": 0}, "output_tokens_details": object{"reasoning_tokens": 0},
		},
	}
	if !request.Stream {
		return plain(response)
	}
	begun := maps.Clone(response)
	begun["status"], begun["output"] = "in_progress", []object{}
	events := []object{{"type": "response.created", "response": begun}}
	for index, item := range items {
		empty := maps.Clone(item)
		events = append(events, object{"type": "response.output_item.added", "output_index": index, "item": empty})
		delta := object{"item_id": item["id"], "output_index": index}
		switch item["type"] {
		case "message":
			empty["content"] = []object{}
			maps.Copy(delta, object{"type": "response.output_text.delta", "content_index": 0, "delta": reply.Text, "logprobs": []object{}})
			events = append(events, delta)
		case "function_call":
			empty["arguments"] = ""
			maps.Copy(delta, object{"type": "response.function_call_arguments.delta", "delta": item["arguments"]})
			events = append(events, delta)
		}
		events = append(events, object{"type": "response.output_item.done", "output_index": index, "item": item})
	}
	events = append(events, object{"type": "response.completed", "response": response})
	for i, event := range events {
		event["sequence_number"] = i
	}
	return stream(events...)
}

func decodeResponses(reply *Reply, event gjson.Result) {
	response := event
	switch event.Get("type").Str {
	case "response.output_item.done":
		reply.addOutputItem(event.Get("item"))
		return
	case "response.failed":
		reply.Failure = failureIn(event.Get("response.error"))
		reply.Usage = usageIn(event.Get("response.usage"), "input_tokens", "output_tokens")
		return
	case "error":
		reply.Failure = failureIn(event)
		return
	case "response.completed", "response.incomplete":
		response = event.Get("response")
	case "":
		if !event.Get("output").IsArray() {
			return
		}
	default:
		return
	}
	if items := response.Get("output").Array(); len(items) > 0 {
		reply.Text, reply.Calls = "", nil
		for _, item := range items {
			reply.addOutputItem(item)
		}
	}
	reply.Usage = usageIn(response.Get("usage"), "input_tokens", "output_tokens")
	reply.Complete = true
}

func (r *Reply) addOutputItem(item gjson.Result) {
	call := Call{ID: item.Get("call_id").Str, Name: item.Get("name").Str, Namespace: item.Get("namespace").Str}
	switch item.Get("type").Str {
	case "function_call":
		call.Input = item.Get("arguments").Str
	case "custom_tool_call":
		call.Kind, call.Input = Custom, item.Get("input").Str
	case "tool_search_call":
		call.Kind, call.Input = Search, item.Get("arguments").Raw
	case "message":
		for _, block := range item.Get("content").Array() {
			r.Text += block.Get("text").Str
		}
		return
	default:
		return
	}
	r.Calls = append(r.Calls, call)
}
