package wire

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// IsEnvelope reports whether a field of a message is bookkeeping that the model does not read.
func IsEnvelope(field string) bool {
	switch field {
	case "type", "role", "id", "call_id", "tool_use_id", "tool_call_id", "status", "execution",
		"cache_control", "media_type", "mimeType", "mime_type", "internal_chat_message_metadata_passthrough":
		return true
	}
	return false
}

func indexPath(index gjson.Result) string { return "[" + strconv.Itoa(int(index.Num)) + "]" }

func childPath(path string, key gjson.Result) string {
	if key.Type == gjson.Number {
		return path + indexPath(key)
	}
	return path + "." + key.Str
}

// addStrings takes in every string of a value. like gives their place and call.
func (c *Content) addStrings(value gjson.Result, path string, like Text) {
	switch value.Type {
	case gjson.String:
		c.Texts = append(c.Texts, Text{Path: path, Value: value.Str, Place: like.Place, Call: like.Call})
	case gjson.JSON:
		for key, child := range value.ForEach {
			c.addStrings(child, childPath(path, key), like)
		}
	}
}

// addResult takes in the message or block that answers a call.
func (c *Content) addResult(block gjson.Result, path, call string) {
	c.Results, c.resultPaths = append(c.Results, call), append(c.resultPaths, path)
	c.addBlock(block, path, Text{Place: Result, Call: call})
}

// addBlock takes in a message or one of its blocks. Only the format's own objects
// have an envelope to skip: in anything else, such as a structured result, a field
// named "status" or "id" is text like any other.
func (c *Content) addBlock(block gjson.Result, path string, like Text) {
	if !block.IsObject() {
		c.addStrings(block, path, like)
		return
	}
	for key, child := range block.ForEach {
		at := childPath(path, key)
		if key.Str == "tool_name" || key.Str == "tool" {
			c.references = append(c.references, child.Str, child.Get("name").Str)
		}
		switch media, isMedia := mediaIn(key.Str, child); {
		case isMedia:
			c.Media = append(c.Media, media)
		case IsEnvelope(key.Str):
		case isNestedBlock(key.Str, child):
			c.addBlock(child, at, like)
		case child.IsArray() && slices.Contains(blockLists, key.Str):
			for index, element := range child.ForEach {
				if key.Str == "parts" || key.Str == "tool_calls" || element.Get("type").Type == gjson.String {
					c.addBlock(element, at+indexPath(index), like)
				} else {
					c.addStrings(element, at+indexPath(index), like)
				}
			}
		default:
			c.addStrings(child, at, like)
		}
	}
}

// blockLists are the fields under which the formats list blocks.
var blockLists = []string{"content", "output", "parts", "summary", "tool_calls", "tool_references"}

// isNestedBlock reports whether a field of a block holds another of the format's own objects.
func isNestedBlock(field string, value gjson.Result) bool {
	switch field {
	case "functionCall", "functionResponse", "function_call", "function_response", "source", "image_url", "audio_url", "file", "tool":
		return true
	case "content":
		return value.Get("type").Str == "tool_search_tool_search_result"
	}
	return false
}

// mediaIn reads a field that holds an image, audio or a file in any of the formats.
func mediaIn(field string, value gjson.Result) (Media, bool) {
	switch field {
	case "source", "inlineData", "inline_data", "input_audio":
		media := Media{Type: cmp.Or(value.Get("media_type").Str, value.Get("mimeType").Str, value.Get("mime_type").Str), Data: value.Get("data").Str}
		if format := value.Get("format").Str; format != "" {
			media.Type = "audio/" + format
		}
		return media, value.Get("data").Exists() && value.Get("type").Str != "text"
	case "image_url", "audio_url", "url", "file_data":
		if address, ok := strings.CutPrefix(value.Str, "data:"); ok {
			mimeType, data, ok := strings.Cut(address, ";base64,")
			return Media{Type: mimeType, Data: data}, ok
		}
	}
	return Media{}, false
}

// addDeclaration takes in the strings of an entry that declares tools. owner is the tool or namespace that it is about.
func (c *Content) addDeclaration(entry gjson.Result, path string, like Text, owner string) {
	first := len(c.Texts)
	c.addStrings(entry, path, like)
	for i := first; i < len(c.Texts); i++ {
		c.Texts[i].Owner = owner
	}
}

// addFunction takes in a tool whose name, description and schema are fields of entry.
func (c *Content) addFunction(entry gjson.Result, tool Tool) {
	c.Tools = append(c.Tools, withFields(tool, entry))
}

// FunctionIn reads a function's definition, as any of the formats writes it.
func FunctionIn(definition jsondoc.Doc) Tool { return withFields(Tool{}, definition.Parse()) }

func withFields(tool Tool, entry gjson.Result) Tool {
	tool.Definition = jsondoc.Doc(entry.Raw)
	for key, value := range entry.ForEach {
		switch key.Str {
		case "name":
			tool.Name = value.Str
		case "description":
			tool.Description = value.Str
		case "input_schema", "parameters", "parametersJsonSchema", "parameters_json_schema":
			tool.Schema = jsondoc.Doc(value.Raw)
		}
	}
	return tool
}

// placeOf is the place of a message with the given role.
func placeOf(role string) Place {
	switch role {
	case "system":
		return System
	case "developer":
		return Developer
	case "assistant", "model":
		return Assistant
	case "tool", "function":
		return Result
	}
	return User
}

func readSystem(c *Content, value gjson.Result) { c.addBlock(value, "", Text{Place: System}) }
