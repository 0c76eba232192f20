package wire_test

import (
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
)

func TestEachProvidersErrorsAreToldApart(t *testing.T) {
	const passing, final, unpaid = "passing", "final", "unpaid"
	quota := func(id string) string {
		return `{"error":{"code":429,"status":"RESOURCE_EXHAUSTED","message":"Over your quota; see plan and billing. limit: 10","details":[{},{"violations":[{"quotaId":"` + id + `"}]}]}}`
	}
	for body, want := range map[string]string{
		`{"error":{"type":"rate_limit_error","message":"Slow down."}}`:                                  passing,
		`{"error":{"type":"overloaded_error"}}`:                                                         passing,
		`{"error":{"type":"authentication_error"}}`:                                                     final,
		`{"error":{"type":"billing_error"}}`:                                                            unpaid,
		`{"error":{"type":"invalid_request_error","message":"Your credit balance is too low."}}`:        unpaid,
		`{"error":{"type":"rate_limit_error","details":{"error_code":"enforced_spend_limit_reached"}}}`: unpaid,
		`{"error":{"type":"rate_limit_error","code":"slow_down"}}`:                                      passing,
		`{"error":{"type":"insufficient_quota","code":"credit_balance_exhausted"}}`:                     unpaid,
		`{"error":{"code":"project_spend_limit_exceeded"}}`:                                             unpaid,
		`{"code":"exhausted","error":"The team has used all available credits."}`:                       unpaid,
		`{"code":"exhausted","error":"Too many requests."}`:                                             passing,
		`{"error":{"code":429,"status":"RESOURCE_EXHAUSTED","message":"Its credits are depleted."}}`:    unpaid,
		`[{"error":{"code":402}}]`:                                                                      unpaid,
		`{"error":{"code":403,"status":"PERMISSION_DENIED"}}`:                                           final,
		`{"error":{"code":503,"status":"UNAVAILABLE"}}`:                                                 passing,
		quota("RequestsPerMinute"):                                                                      passing,
		quota("RequestsPerDay"):                                                                         unpaid,
	} {
		failure, got := wire.ForPath("/v1/messages").Decode(body).Failure, passing
		if failure.Unpaid {
			got = unpaid
		} else if failure.Final {
			got = final
		}
		if got != want {
			t.Errorf("%s is %s, want %s", body, got, want)
		}
	}
}

func TestReasoningInResponsesCountsOnce(t *testing.T) {
	for _, usage := range []string{`"output_tokens":50`, `"output_tokens":10,"output_tokens_details":{"reasoning_tokens":40}`} {
		if got := wire.ForPath("/v1/responses").Decode(`{"output":[],"usage":{"input_tokens":100,"total_tokens":150,` + usage + `}}`).Usage; got != (wire.Usage{Input: 100, Output: 50}) {
			t.Errorf("%s gives %v", usage, got)
		}
	}
}
