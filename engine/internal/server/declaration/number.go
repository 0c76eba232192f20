package declaration

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Numbers lists the numbers of a document as they are spelt, each under its path within the document's source.
func Numbers(doc jsondoc.Doc, of Source) (numbers []Text) {
	jsondoc.Walk(doc.Parse(), func(field []string, value jsondoc.Value) bool {
		if value.Type == gjson.Number {
			numbers = append(numbers, Text{of.Below(field...), value.Raw})
		}
		return true
	})
	return numbers
}

// LongNumbers lists the numbers in the server's input schemas and answers that a double may not hold.
func (s *Server) LongNumbers() (long []Text) {
	for _, kind := range Kinds {
		for _, item := range s.Items[kind] {
			all := slices.Concat(
				Numbers(item.Entry.At("inputSchema"), s.Source(string(kind), item.Key, "inputSchema")),
				Numbers(item.Behaviour, s.Source(string(kind), item.Key)),
			)
			long = append(long, slices.DeleteFunc(all, func(number Text) bool {
				return !isLong(number.Value) || number.Source.Field() == nil || isCondition(number.Source.Field())
			})...)
		}
	}
	return long
}

// isLong reports whether a number has more digits than every double keeps.
func isLong(number string) bool {
	const safeDigits = 15
	mantissa, _, _ := strings.Cut(strings.ToLower(number), "e")
	return len(strings.Trim(strings.Replace(mantissa, ".", "", 1), "-0")) > safeDigits
}
