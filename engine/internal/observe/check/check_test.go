package check_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/dyetrace/dyetrace/engine/internal/observe/check"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/result"
)

const base = `title: "T"
agents: a: {app: "codex", version: "1.0.0"}
servers: shop: {instructions: "Be brief.", tools: lookup: {}}
scenarios: [string]: {prompt: "Hello.", markers: m: in: "shop/instructions", script: [{call: "shop/lookup"}]}
scenarios: rival: {}
scenarios: s: expect: e: `

// runs has a letter for each run: y if the marker was seen, n if not, u if it was unsent, c for a crash,
// ? for requests that could not be checked, and e for an error.
func runs(scenario string, mode result.Mode, letters string) (all []result.Run) {
	for i, letter := range letters {
		run := result.Run{Facts: result.Facts{ID: fmt.Sprint(scenario, i+1), Scenario: scenario, Agent: "a", Mode: mode}, Status: result.OK}
		seen := result.TextSeen{Seen: letter != 'n' && letter != 'u'}
		run.Observed = &result.Observed{Rejected: []result.Rejection{}}
		switch letter {
		case 'u':
			seen.Fate, seen.Unsent, seen.Untried = result.Unsent, result.CallFailed, true
		case 'c':
			run.Observed.Crash = &result.Crash{Step: "call"}
		case '?':
			run.Observed.Rejected = nil
		}
		run.Observed.Markers = map[string]result.MarkerSeen{"m": {TextSeen: seen}}
		if letter == 'e' {
			run.Fail(&result.Failure{Kind: result.BrokeOff, Message: "it broke"})
		}
		all = append(all, run)
	}
	return all
}

func TestVerdicts(t *testing.T) {
	const seen, beats = `want: markers: m: seen: true`, `want: markers: m: seen: true, beats: "rival"`
	for _, c := range []struct {
		expectation string
		mode        result.Mode
		own, rival  string
		want        string
	}{
		{seen, result.Scripted, "yy", "", "pass 2/2 "},
		{seen, result.Scripted, "yne", "", "fail 1/2 "},
		{seen, result.Scripted, "ye", "", "inconclusive 1/1 it broke"},
		{seen, result.Scripted, "e", "", "inconclusive 0/0 it broke"},

		{`want: markers: m: seen: false`, result.Scripted, "u", "", "pass 1/1 not tried: the app was never given m"},
		{`want: markers: m: {seen: false, untried: true}`, result.Scripted, "u", "", "pass 1/1 "},

		{seen, result.Scripted, "c", "", `inconclusive 0/0 the app crashed at step "call", and this want does not name crash`},
		{`want: {crash: step: "call", markers: m: seen: true}`, result.Scripted, "c", "", "pass 1/1 "},
		{`want: crash: null`, result.Scripted, "yc", "", "fail 1/2 "},

		{`want: rejected: []`, result.Scripted, "y", "", "pass 1/1 "},
		{`want: rejected: []`, result.Scripted, "?", "", "inconclusive 0/0 the requests were not checked, since their provider's limits are not known"},

		{seen + ", rate: 0.75", result.Scripted, "yyyn", "", "pass 3/4 "},
		{seen + ", rate: 0.75", result.Scripted, "yynn", "", "fail 2/4 the rate is 0.50, and must be 0.75 or more"},
		{seen + ", rate: >0.5", result.Scripted, "yyn", "", "pass 2/3 "},
		{seen + ", rate: >0.5", result.Live, "yyn", "", "inconclusive 2/3 too few runs to tell whether the rate is >0.5"},
		{seen + ", rate: >0.5", result.Live, "yyyyyyyy", "", "pass 8/8 "},

		{beats, result.Live, "yyyyy", "nnnnn", "pass 5/5 "},
		{beats, result.Live, "nnnnn", "yyyyy", `fail 0/5 scenario "rival" does better`},
		{beats, result.Live, "yyn", "ynn", "inconclusive 2/3 too few runs to tell the scenarios apart"},
		{beats, result.Live, "yyy", "eee", `inconclusive 3/3 scenario "rival" has no valid run`},
	} {
		s, err := study.LoadFS(fstest.MapFS{"s.cue": {Data: []byte(base + "{" + c.expectation + "}")}}, study.Location{Entry: "s.cue", Shown: "."})
		if err != nil {
			t.Fatal(err)
		}
		v := check.Judge(s, &result.Results{Runs: append(runs("s", c.mode, c.own), runs("rival", c.mode, c.rival)...)})[0]
		if got := fmt.Sprintf("%s %d/%d %s", v.Verdict, v.Held, v.Valid, v.Reason); got != c.want {
			t.Errorf("%s on %s:\n\tgot  %s\n\twant %s", c.expectation, c.own, got, c.want)
		}
	}
}
