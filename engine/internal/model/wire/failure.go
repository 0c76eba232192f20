package wire

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Failure is an error that a provider reports in a reply's body.
type Failure struct {
	Code, Message string
	// Unpaid says that the account has no credit, or has reached a limit that does not pass within minutes.
	Unpaid bool
	// Final says that the same request would meet it again.
	Final bool
}

// The signs of those. docs/live.md names their sources. Gemini's message for a limit by the minute
// speaks of quota and billing too, so those two words count only in a code.
var (
	unpaidCode    = regexp.MustCompile(`quota|billing|usage_not_included|credit_balance|(spend|usage)_limit`)
	unpaidMessage = regexp.MustCompile(`(?i)credits are depleted|credit balance is too low|used all available credits|spending (cap|limit)|API usage limits|limit: 0\b`)
	finalCode     = regexp.MustCompile(`invalid|authenticat|permission|not_found|too_large|context_length|policy|failed_precondition|^40[0-4]$`)
)

// failureIn reads an error object. The providers name its kind under different keys, and Gemini's code is only the HTTP status.
func failureIn(object gjson.Result) *Failure {
	codes := slices.DeleteFunc([]string{
		object.Get("details.error_code").Str, object.Get("status").Str, object.Get("code").String(), object.Get("type").Str,
	}, func(code string) bool { return code == "" })
	failure := &Failure{Code: cmp.Or(codes...), Message: cmp.Or(object.Get("message").Str, object.Get("error").Str)}
	quotas := object.Get("details.#.violations.#.quotaId").Raw
	failure.Unpaid = unpaidMessage.MatchString(failure.Message) || strings.Contains(quotas, "PerDay") || slices.Contains(codes, "402") || slices.ContainsFunc(codes, unpaidCode.MatchString)
	failure.Final = failure.Unpaid || slices.ContainsFunc(codes, func(code string) bool { return finalCode.MatchString(strings.ToLower(code)) })
	return failure
}
