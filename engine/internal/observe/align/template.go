package align

import (
	"regexp"
	"strings"
)

// Placeholder is what an app may replace in a skill's body: $1, $ARGUMENTS, ${NAME} or {{args}}.
var Placeholder = regexp.MustCompile(`\$\w+(\[\d+\])?|\$\{\w+\}|\{\{\w+\}\}`)

// FilledIn finds a text with something else in the place of its placeholders.
// It is for a text whose other pieces are too short to be found by themselves.
func FilledIn(template, in string) (span Span, found bool) {
	pieces := Placeholder.Split(template, -1)
	for i, piece := range pieces {
		if len(piece) > 4*Distinctive {
			return Span{}, false
		}
		pieces[i] = strings.Join(strings.Fields(regexp.QuoteMeta(strings.ToValidUTF8(piece, ""))), `\s+`)
	}
	if len(pieces) == 1 || len(pieces) > Distinctive {
		return Span{}, false
	}
	at := regexp.MustCompile(strings.Join(pieces, `.*?`)).FindStringIndex(in)
	if at == nil {
		return Span{}, false
	}
	return Span{at[0], at[1]}, true
}
