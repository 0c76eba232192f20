package wire

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Role says whose message a part is. The system prompt, and a call or a result in the Responses API, do not name theirs.
func (c *Content) Role() string {
	isAt := func(place Place) bool {
		return slices.ContainsFunc(c.Texts, func(text Text) bool { return text.Place == place })
	}
	switch role := gjson.Get(c.Raw, "role").Str; {
	case isAt(System):
		return string(System)
	case role == "model" || role == "" && isAt(Assistant):
		return string(Assistant)
	case role != "":
		return strings.Clone(role)
	case len(c.Results) > 0:
		return "tool"
	}
	return string(User)
}

// Calls reports whether the part is a message in which the model calls a tool, in any of the formats.
func (c *Content) Calls() bool {
	message := gjson.Parse(c.Raw)
	return strings.HasSuffix(message.Get("type").Str, "_call") || message.Get("tool_calls.0").Exists() ||
		message.Get(`content.#(type=="tool_use")`).Exists() || message.Get("parts.#(functionCall)").Exists() || message.Get("parts.#(function_call)").Exists()
}
