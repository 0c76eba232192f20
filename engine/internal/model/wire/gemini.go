package wire

import (
	"cmp"
	"regexp"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

var geminiEndpoint = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`/models/([^/:]+):(streamGenerateContent|generateContent|countTokens)$`)
})

// gemini is the Gemini API, which names the model in the URL.
var gemini = &Format{
	Name:    "Gemini",
	serves:  func(path string) bool { return geminiModel(path) != "" },
	history: "contents",
	// The API takes each name in snake case too.
	fields: map[string]func(*Content, gjson.Result){"systemInstruction": readSystem, "system_instruction": readSystem, "contents": readGeminiContent, "tools": readGeminiTools},
	encode: encodeGemini,
	decode: decodeGemini,
}

func geminiModel(path string) string {
	if match := geminiEndpoint().FindStringSubmatch(path); match != nil {
		return match[1]
	}
	return ""
}

// ModelOf is the model that a request asks for.
func ModelOf(path string, body jsondoc.Doc) string {
	return cmp.Or(geminiModel(path), body.Get("model").Str)
}

func eitherCase(value gjson.Result, camel, snake string) gjson.Result {
	if field := value.Get(camel); field.Exists() {
		return field
	}
	return value.Get(snake)
}

func readGeminiContent(c *Content, content gjson.Result) {
	place := placeOf(content.Get("role").Str)
	for index, part := range content.Get("parts").ForEach {
		path := ".parts" + indexPath(index)
		if response := eitherCase(part, "functionResponse", "function_response"); response.Exists() {
			c.addResult(part, path, response.Get("id").Str)
		} else {
			c.addBlock(part, path, Text{Place: place})
		}
	}
}

func readGeminiTools(c *Content, entry gjson.Result) {
	c.addStrings(entry, "", Text{Place: InTools})
	for _, declaration := range eitherCase(entry, "functionDeclarations", "function_declarations").Array() {
		c.addFunction(declaration, Tool{})
	}
}

func encodeGemini(request *Request, reply Reply) (string, string) {
	var parts []object
	if reply.Text != "" {
		parts = append(parts, object{"text": reply.Text})
	}
	for _, call := range reply.Calls {
		parts = append(parts, object{"functionCall": object{"id": call.ID, "name": call.Name, "args": call.arguments()}})
	}
	response := object{
		"candidates": []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}},
		"usageMetadata": object{
			"promptTokenCount": reply.Usage.Input, "candidatesTokenCount": reply.Usage.Output, "totalTokenCount": reply.Usage.Input + reply.Usage.Output,
		},
	}
	if request.Stream {
		return stream(response)
	}
	return plain(response)
}

func decodeGemini(reply *Reply, event gjson.Result) {
	for _, part := range event.Get("candidates.0.content.parts").Array() {
		if call := part.Get("functionCall"); call.Exists() {
			reply.Calls = append(reply.Calls, Call{ID: call.Get("id").Str, Name: call.Get("name").Str, Input: call.Get("args").Raw})
		} else if !part.Get("thought").Bool() {
			reply.Text += part.Get("text").Str
		}
	}
	if usage := event.Get("usageMetadata"); usage.Exists() {
		reply.Usage = Usage{sum(usage, "promptTokenCount", "toolUsePromptTokenCount"), sum(usage, "candidatesTokenCount", "thoughtsTokenCount")}
	}
	reply.Complete = reply.Complete || event.Get("candidates.0.finishReason").Str != ""
}
