package declaration

import "github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"

// FormOf is the first form that a call of a tool asks the user to fill in, or "".
func (s *Server) FormOf(tool string) jsondoc.Doc {
	for _, trigger := range s.Triggers() {
		for _, action := range trigger.Do {
			if action.Verb == Elicit && (trigger.Call == tool || trigger.Method == "tools/call") {
				return action.Value
			}
		}
	}
	return ""
}

// Choices lists the values that a field of a form offers. It is nil for a field that takes any.
func Choices(field jsondoc.Value) (values []string) {
	for _, value := range append(field.Get("enum").Array(), field.Get("oneOf.#.const").Array()...) {
		values = append(values, value.String())
	}
	return values
}
