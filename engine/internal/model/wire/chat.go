package wire

import (
	"strings"

	"github.com/tidwall/gjson"
)

// ChatName is the Name of the Chat Completions format.
const ChatName = "Chat Completions"

// chat is the OpenAI Chat Completions API.
var chat = &Format{
	Name:    ChatName,
	serves:  func(path string) bool { return strings.HasSuffix(path, "/chat/completions") },
	history: "messages",
	fields: map[string]func(*Content, gjson.Result){
		"messages": func(c *Content, message gjson.Result) {
			if place := placeOf(message.Get("role").Str); place == Result {
				c.addResult(message, "", message.Get("tool_call_id").Str)
				for _, kind := range message.Get(`content.#(type!="text")#.type`).Array() {
					c.OddParts = append(c.OddParts, kind.Str)
				}
			} else {
				c.addBlock(message, "", Text{Place: place})
			}
		},
		"tools": readChatTool,
	},
	encode: encodeChat,
	decode: decodeChat,
}

func readChatTool(c *Content, entry gjson.Result) {
	definition, tool := entry.Get("function"), Tool{}
	if kind := entry.Get("type").Str; kind == "custom" {
		definition, tool.Kind = entry.Get("custom"), Custom
	} else if !definition.Exists() {
		tool.Kind, tool.Name = Hosted, kind
	}
	c.addFunction(definition, tool)
	c.addDeclaration(entry, "", Text{Place: InTools}, c.Tools[0].Name)
}

func encodeChat(request *Request, reply Reply) (string, string) {
	message := object{"role": "assistant", "content": reply.Text}
	choice := object{"index": 0, "finish_reason": "stop"}
	var calls []object
	for i, call := range reply.Calls {
		calls = append(calls, object{"index": i, "id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": call.Input}})
		if call.Kind == Custom {
			calls[i] = object{"index": i, "id": call.ID, "type": "custom", "custom": object{"name": call.Name, "input": call.Input}}
		}
		message["tool_calls"], choice["finish_reason"] = calls, "tool_calls"
	}
	completion := object{
		"id": "chatcmpl-" + reply.ID, "created": 1, "model": request.Model, "choices": []object{choice},
		"usage": object{"prompt_tokens": reply.Usage.Input, "completion_tokens": reply.Usage.Output, "total_tokens": reply.Usage.Input + reply.Usage.Output},
	}
	if !request.Stream {
		completion["object"], choice["message"] = "chat.completion", message
		return plain(completion)
	}
	completion["object"], choice["delta"] = "chat.completion.chunk", message
	contentType, body := stream(completion)
	return contentType, body + "data: [DONE]\n\n"
}

func decodeChat(reply *Reply, event gjson.Result) {
	choice := event.Get("choices.0")
	for _, message := range []gjson.Result{choice.Get("delta"), choice.Get("message")} {
		reply.Text += message.Get("content").Str
		for _, fragment := range message.Get("tool_calls").Array() {
			if name := fragment.Get("function.name").Str; name != "" {
				reply.Calls = append(reply.Calls, Call{ID: fragment.Get("id").Str, Name: name})
			} else if name := fragment.Get("custom.name").Str; name != "" {
				reply.Calls = append(reply.Calls, Call{ID: fragment.Get("id").Str, Kind: Custom, Name: name})
			}
			reply.lastCall().Input += fragment.Get("function.arguments").Str + fragment.Get("custom.input").Str
		}
	}
	if usage := event.Get("usage"); usage.IsObject() {
		reply.Usage = usageIn(usage, "prompt_tokens", "completion_tokens")
	}
	reply.Complete = reply.Complete || choice.Get("finish_reason").Str != ""
}
