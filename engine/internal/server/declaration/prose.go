package declaration

import (
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Prose lists the strings that are written for a reader: all but names, keywords, addresses and base64.
func (s *Server) Prose() []Text {
	named := *s
	named.Skills = s.Skills.Named()
	return slices.DeleteFunc(TextsOf(&named), func(text Text) bool {
		return strings.TrimSpace(text.Value) == "" || !isProse(text.Source)
	})
}

func isProse(source Source) bool {
	_, _, field, ok := source.Item()
	if source.Action() != "" {
		return isOneOf(source.Last(), "message", "statusMessage", "data", "text", "systemPrompt", "title", "description", "write", "body")
	}
	if _, field := source.Skill(); field != "" {
		return true
	}
	if !ok {
		return source.IsInstructions() || isOneOf(source.Last(), "title", "description")
	}
	last := field[len(field)-1]
	switch field[0] {
	case "inputSchema", "outputSchema":
		return isOneOf(last, "description", "title", "default", "const") || isOneOf(field[max(0, len(field)-2)], "enum", "examples")
	case "result", "error", "cases":
		return slices.Contains(field, "structuredContent") || !isOneOf(last, "type", "mimeType", "data", "blob", "role", "resultType") && !slices.Contains(field, "annotations") && !slices.Contains(field, "_meta")
	}
	return isOneOf(last, "description", "title", "text")
}

func isOneOf(name string, names ...string) bool { return slices.Contains(names, name) }

// Media lists the base64 of each image, audio block and blob, under the path of the block.
func (s *Server) Media() (media []Text) {
	for _, kind := range Kinds {
		for _, item := range s.Items[kind] {
			jsondoc.Walk(item.Behaviour.Parse(), func(field []string, block jsondoc.Value) bool {
				data := block.Get("blob")
				if isOneOf(block.Get("type").Str, "image", "audio") {
					data = block.Get("data")
				}
				if block.IsObject() && data.Str != "" {
					media = append(media, Text{s.Source(string(kind), item.Key).Below(field...), data.Str})
				}
				return true
			})
		}
	}
	return media
}

// OfMedia is the source of a media block as a part of its answer. A resource's own blob goes by the resource's path.
func OfMedia(block Source) Source {
	if block.Field() == nil {
		return block.Below("blob")
	}
	return block
}
