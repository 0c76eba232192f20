//go:build wide

package engine_test

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// chooser calls the tool "start" first at a known rate, and else "other". Its last words say which.
func chooser(rate float64) func(*wire.Request, []string) wire.Reply {
	random := rand.New(rand.NewPCG(9, 10))
	server := &declaration.Server{Name: "shop", Items: map[declaration.Kind][]declaration.Item{}}
	server.Declare(declaration.Tools, "start", "{}")
	server.Declare(declaration.Tools, "other", "{}")
	return func(request *wire.Request, calls []string) wire.Reply {
		catalog := toolaccess.NewCatalog([]*declaration.Server{server}, nil)
		targets := catalog.Targets
		target := targets[1]
		if len(calls) == 0 && random.Float64() < rate || len(calls) > 0 && strings.Contains(calls[0], "_start_") {
			target = targets[0]
		}
		if len(calls) > 0 && strings.Contains(calls[len(calls)-1], "use_"+target.Item.Key+"_") {
			return wire.Reply{Text: target.Ref}
		}
		route := catalog.Way(request)
		match := catalog.Matches(request)[target]
		call := toolaccess.Use(route, match.Offer, "{}")
		call.ID = "use_" + target.Item.Key
		if match.Detail < toolaccess.Summarised {
			call, _ = route.Search([]toolaccess.Wanted{{Target: target, Offered: match.Name}})
			call.ID = "find_" + target.Item.Key
		}
		return wire.Reply{Calls: []wire.Call{call}}
	}
}

func TestWideLiveRunsRecoverTheUpstreamsRate(t *testing.T) {
	const rate = 0.7
	u := &upstream{decide: chooser(rate), trouble: 0.08, pause: 15 * time.Millisecond}
	results, stored := runReal(t, writeStudy(t, allAgents+`
		title: "A known rate"
		// With a model of the user's own, Grok Build speaks Chat Completions.
		agents: chat: {app: "grok-build", version: "1.0.41", model: "own"}
		agents: chat: files: "home/.grok/config.toml": """
			[model.own]
			model = "own"
			base_url = "https://api.x.ai/v1"
			env_key = "XAI_API_KEY"
			"""
		servers: shop: tools: {start: {}, other: {}}
		scenarios: [string]: {prompt: "Help me.", live: true, expect: first: want: firstCall: "shop/start"}
		scenarios: each: {repeats: 2, expect: first: rate: >=0.5}
		scenarios: many: {agents: ["codex"], repeats: 100, expect: first: rate: >=0.5 & <=0.9}`),
		engine.Options{Live: true, Upstream: u.start(t), MaxRequests: 30, Trust: true})

	if len(u.failures) != 3 || len(u.formats) != 4 {
		t.Errorf("the upstream saw only the formats %v, and failed only with %v", u.formats, u.failures)
	}
	store := capture.NewStore(filepath.Join(stored.Dir(), resultsdir.CapturesName))
	chosen := map[[2]string]int{}
	for _, run := range results.Runs {
		c, err := store.Read(run.ID)
		if err != nil || strings.Contains(string(jsondoc.Of(c))+run.Cause, realKey) {
			t.Errorf("%s: the capture is unreadable (%v) or holds the key", run.ID, err)
		}
		if run.Status != result.OK {
			if !strings.Contains(run.Cause, "provider") {
				t.Errorf("%s: %s", run.ID, run.Cause)
			}
			continue
		}
		o := run.Observed
		if o.FirstCall == nil || *o.FirstCall != o.Answer || o.Usage.Input < 1000*o.Turns || o.Requests[o.Turns-1].After != "call" {
			t.Errorf("%s: the upstream chose %q, but the run observed %s", run.ID, o.Answer, jsondoc.Of(o))
		}
		if run.App != "opencode" && o.Searched != (run.App != "gemini-cli") {
			t.Errorf("%s: searched is %v", run.ID, o.Searched)
		}
		if o.Answer == "shop/start" {
			chosen[[2]string{run.Scenario, run.Agent}]++
		}
	}
	for _, e := range results.Expectations {
		if e.Valid == 0 || e.Held != chosen[[2]string{e.Scenario, e.Agent}] {
			t.Errorf("%s on %s: %d of %d, but the upstream chose %v", e.Scenario, e.Agent, e.Held, e.Valid, chosen)
		}
		// The order of the draws varies with timing. 0.15 is over three standard errors.
		if share := float64(e.Held) / float64(e.Valid); e.Scenario == "many" && (share < rate-0.15 || share > rate+0.15 || e.Verdict == result.Fail) {
			t.Errorf("the rate is %d of %d (%s), want about %v", e.Held, e.Valid, e.Verdict, rate)
		}
		t.Logf("%s on %s: %d of %d, %d errors, %v, %s", e.Scenario, e.Agent, e.Held, e.Valid, e.Errors, e.Interval, e.Verdict)
	}
}

// The upstream counts four bytes as a token. Every app must also take the reply with which dyetrace ends a run at an unrecorded call.
func TestWideTheEstimateIsWithinAQuarterOfTheUpstreamsCount(t *testing.T) {
	path := writeStudy(t, allAgents+`
		title: "An estimate"
		servers: shop: recording: "tools.json"
		scenarios: s: {prompt: "Help me.", live: true, hint: "h", markers: h: in: "shop/tools/*/description", script: [{call: "shop/start"}]}
		scenarios: s: expect: first: want: firstCall: "shop/other"`)
	tools := `[{"name": "start", "inputSchema": {"type": "object"}}, {"name": "other", "inputSchema": {"type": "object"}}]`
	if err := resultsdir.WriteFile(filepath.Join(filepath.Dir(path), "tools.json"), []byte(tools)); err != nil {
		t.Fatal(err)
	}
	study, err := engine.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	estimate, err := study.Estimate(t.Context(), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	results, _ := runReal(t, path, engine.Options{Live: true, Upstream: (&upstream{decide: chooser(1), countsBytes: true}).start(t)})
	counted := 0
	for i, run := range results.Runs {
		if run.Status != result.OK || run.Live.Unrecorded != "shop/start {}" || results.Expectations[i].Misses.Unchosen != 1 {
			t.Fatalf("%s: %s %s %s", run.ID, run.Cause, jsondoc.Of(run.Live), jsondoc.Of(results.Expectations[i]))
		}
		ratio := float64(estimate[i].Usage.Input+estimate[i].Usage.Output) / float64(run.Observed.Usage.Input+run.Observed.Usage.Output)
		counted += run.Observed.Usage.Input + run.Observed.Usage.Output
		t.Logf("%s: the estimate is %.2f of the count, and the hint comes at %q", run.ID, ratio, estimate[i].Delivery)
		// OpenCode 2 does not wait for its servers, so the upstream searches in vain for as long as that race takes.
		if run.Agent != "opencode2" && (ratio < 0.75 || ratio > 1.25) {
			t.Fail()
		}
	}
	if ratio := float64(estimate.Tokens()) / float64(counted); ratio < 0.75 || ratio > 1.25 {
		t.Errorf("the whole estimate is %.2f of the count", ratio)
	}
}
