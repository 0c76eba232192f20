package engine

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dyetrace/dyetrace/engine/result"
)

func TestPageChoosesFailuresFirstAndStaysBounded(t *testing.T) {
	var results result.Results
	var captured []string
	for scenario := range 1000 {
		for repeat, status := range []result.Status{result.Error, result.OK, result.OK} {
			facts := result.Facts{ID: fmt.Sprint(scenario, ".", repeat+1), Scenario: fmt.Sprint(scenario)}
			results.Runs, captured = append(results.Runs, result.Run{Facts: facts, Status: status, Observed: &result.Observed{}}), append(captured, facts.ID)
		}
	}
	results.Expectations = []result.Expectation{{Verdict: result.Fail, Run: "999.3"}, {Verdict: result.Fail, Run: "not captured"}}
	chosen := runsToShow(&results, captured)
	if want := []string{"999.3", "0.2", "1.2"}; len(chosen) != mostEvidence || !slices.Equal(chosen[:3], want) {
		t.Errorf("chose %v; want %d runs, starting with %v", chosen, mostEvidence, want)
	}
}
