package toolaccess

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Template is a call to one of the app's own tools, with words such as "$NAME" in its arguments' strings.
type Template struct {
	Name      string      `json:"name"`
	Arguments jsondoc.Doc `json:"arguments"`
}

var placeholder = regexp.MustCompile(`\$[A-Z]+`)

// isScript reports whether a call's arguments go into a longer text, which can only be code.
func (t *Template) isScript() bool {
	return strings.Contains(string(t.Arguments), "$ARGUMENTS") && !strings.Contains(string(t.Arguments), `"$ARGUMENTS"`)
}

// Fill gives the arguments with values in place of the words. A string that is only such a word becomes
// the value itself. Within a longer one, a list is joined by commas. No value is searched for words again.
// In a string that has double quotes, such as a script, a text is escaped as it must be between them.
func (t *Template) Fill(values map[string]any) string {
	return string(jsondoc.Of(fill(t.Arguments.Parse(), values)))
}

func fill(node gjson.Result, values map[string]any) any {
	switch {
	case node.IsObject():
		fields := map[string]any{}
		for name, child := range node.ForEach {
			fields[name.Str] = fill(child, values)
		}
		return fields
	case node.IsArray():
		elements := []any{}
		for _, child := range node.Array() {
			elements = append(elements, fill(child, values))
		}
		return elements
	case node.Type != gjson.String:
		return jsondoc.Doc(node.Raw)
	case values[node.Str] != nil:
		return values[node.Str]
	}
	escape := func(text string) string {
		if quoted := string(jsondoc.Of(text)); strings.Contains(node.Str, `"`) {
			return quoted[1 : len(quoted)-1]
		}
		return text
	}
	return placeholder.ReplaceAllStringFunc(node.Str, func(word string) string {
		switch value := values[word].(type) {
		case string:
			return escape(value)
		case jsondoc.Doc:
			return string(value)
		case []string:
			return escape(strings.Join(value, ","))
		}
		return word
	})
}
