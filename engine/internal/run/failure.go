package run

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/excerpt"
	"github.com/dyetrace/dyetrace/engine/result"
)

// crash is the error of an app that failed by itself, as opposed to one that the run gave up on.
type crash struct {
	problem string
	// ofLogin says that the process was the app's login command, so that the run had not begun.
	ofLogin bool
}

func (c *crash) Error() string { return "the app " + c.problem }

// failureOf describes the error that ended a run. step was under way, and printed is the end of the app's output.
func failureOf(err error, c *capture.Capture, step, printed string) *result.Failure {
	failure := result.Failure{Kind: result.BrokeOff, Message: err.Error()}
	if inner, isTyped := errors.AsType[*result.Failure](err); isTyped {
		failure = *inner
		// The errors around it add their words before its own.
		failure.Message = strings.TrimSuffix(err.Error(), inner.Error()) + inner.Message
	}
	crashed, isCrash := errors.AsType[*crash](err)
	if isCrash && !crashed.ofLogin {
		failure.Kind, failure.Step = result.Crashed, step
	}
	switch {
	case failure.Output != "" || failure.Kind == result.GatewayFailed:
	case len(c.Screens) > 0:
		failure.Output, failure.OutputIs = excerpt.End(inOneLine(printed), 3*longestQuote), result.LastScreen
	case printed == "" || !isCrash && askedModel(c): // the last words of an app that was still at work explain nothing
	default:
		failure.Output, failure.OutputIs = quote(printed)
	}
	return &failure
}

const longestQuote = 400

// quote picks a program's error from what it printed, or else its last words.
func quote(printed string) (string, result.OutputKind) {
	if message := excerpt.ErrorIn(printed); message != "" {
		return excerpt.Start(message, longestQuote), result.AppsError
	}
	return excerpt.End(excerpt.LastWords(printed), longestQuote), result.LastOutput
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
