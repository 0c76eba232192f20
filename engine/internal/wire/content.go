package wire

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/jsondoc"
)

// IsEnvelope reports whether a field of a message is bookkeeping that the model does not read.
func IsEnvelope(field string) bool {
	switch field {
	case "type", "role", "id", "call_id", "tool_use_id", "tool_call_id", "status", "execution",
		"cache_control", "media_type", "mimeType", "internal_chat_message_metadata_passthrough":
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

// addStrings takes in every string of a value.
func (c *Content) addStrings(value gjson.Result, path string, place Place) {
	switch value.Type {
	case gjson.String:
		c.Texts = append(c.Texts, Text{Path: path, Value: value.Str, Place: place})
	case gjson.JSON:
		for key, child := range value.ForEach {
			c.addStrings(child, childPath(path, key), place)
		}
	}
}

// addBlocks takes in a message or a part of one. It goes into fields that it
// does not know, so that a new kind of block cannot hide text.
func (c *Content) addBlocks(value gjson.Result, path string, place Place, call string) {
	if value.Type == gjson.String {
		c.Texts = append(c.Texts, Text{path, value.Str, place, call})
	}
	if value.Type != gjson.JSON {
		return
	}
	for key, child := range value.ForEach {
		if data, ok := mediaData(key.Str, child); ok {
			c.Media = append(c.Media, data)
			continue
		}
		if key.Str == "tool_name" || key.Str == "tool" {
			c.references = append(c.references, child.Str, child.Get("name").Str)
		}
		if !IsEnvelope(key.Str) {
			c.addBlocks(child, childPath(path, key), place, call)
		}
	}
}

// mediaData returns the base64 in a field that holds an image, audio or file in any of the formats.
func mediaData(field string, value gjson.Result) (string, bool) {
	switch field {
	case "source", "inlineData", "input_audio":
		data := value.Get("data")
		return data.Str, data.Exists() && value.Get("type").Str != "text"
	case "image_url", "audio_url", "url", "file_data":
		if strings.HasPrefix(value.Str, "data:") {
			_, data, ok := strings.Cut(value.Str, ";base64,")
			return data, ok
		}
	}
	return "", false
}

// addFunction takes in a tool whose name, description and schema are fields of entry.
func (c *Content) addFunction(entry gjson.Result, tool Tool) {
	tool.Definition = jsondoc.Doc(entry.Raw)
	for key, value := range entry.ForEach {
		switch key.Str {
		case "name":
			tool.Name = value.Str
		case "description":
			tool.Description = value.Str
		case "input_schema", "parameters", "parametersJsonSchema":
			tool.Schema = jsondoc.Doc(value.Raw)
		}
	}
	c.Tools = append(c.Tools, tool)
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

func readSystem(c *Content, value gjson.Result) { c.addBlocks(value, "", System, "") }
