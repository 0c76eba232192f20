package run

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/dyetrace/dyetrace/engine/internal/app/driver"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/excerpt"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
)

// keptOutput is how many bytes of an app's output its capture keeps.
const keptOutput = 4096

// output keeps the end of what the app prints, and stops a flood.
type output struct {
	tail         excerpt.Tail
	abort        func(error)
	conversation *driver.IDWatcher
	// screen is what a terminal last showed.
	screen string
}

func (o *output) Write(data []byte) (int, error) {
	if o.tail.Total() > limits.OutputBytes {
		o.abort(fmt.Errorf("the app's output passed the limit of %d MiB", limits.OutputBytes>>20))
	}
	o.conversation.Watch(data)
	return o.tail.Write(data)
}

// crash is the error of an app that failed by itself, as opposed to one that the run gave up on.
type crash struct{ problem string }

func (c *crash) Error() string { return "the app " + c.problem }

// appsOwnWords is the end of a failure's text: the error that the app printed, or else its last words.
// They are left out for an app that got as far as its model and did not crash, since they then explain nothing.
func appsOwnWords(failure error, c *capture.Capture, printed string) string {
	const longest = 400
	if len(c.Screens) > 0 {
		return capture.LastScreen + excerpt.End(inOneLine(printed), 3*longest)
	}
	_, crashed := errors.AsType[*crash](failure)
	if printed == "" || !crashed && askedModel(c) {
		return ""
	}
	if message := excerpt.ErrorIn(printed); message != "" {
		return capture.AppsError + excerpt.Start(message, longest)
	}
	return capture.LastOutput + excerpt.End(excerpt.LastWords(printed), longest)
}

// inOneLine joins the lines of a screen, without its borders and blank lines.
func inOneLine(screen string) string {
	var lines []string
	for line := range strings.Lines(screen) {
		if words := strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r >= '─' && r <= '▟' }); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return strings.Join(lines, " | ")
}

func askedModel(c *capture.Capture) bool {
	return slices.ContainsFunc(c.Exchanges, func(exchange *capture.Exchange) bool { return exchange.Kind != capture.Other })
}
