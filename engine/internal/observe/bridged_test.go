package observe_test

import (
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/observe"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

func TestWhoMissedAToolThatACallAdded(t *testing.T) {
	const (
		modern    = `< {"id":1,"method":"server/discover"}`
		legacy    = `< {"id":1,"method":"initialize"}`
		subscribe = `< {"id":1,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true}}}`
	)
	for _, c := range []struct {
		app, bridge string
		silent      bool
		want        string
	}{
		{subscribe, modern, false, "bridge"},
		{legacy, modern, false, "bridge"},
		{modern, modern, false, result.AtApp},
		{subscribe, modern, true, result.AtApp},
	} {
		side := func(opening string) []*capture.Message {
			var log capture.Capture
			logged(&log, modern, `> {"id":1,"result":{"capabilities":{"tools":{}}}}`, opening, `< {"id":2,"method":"tools/list"}`, `> {"id":2,"result":{"tools":[{"name":"a"}]}}`,
				`< {"id":3,"method":"tools/call","params":{"name":"a"}}`, `> {"id":3,"result":{}}`)
			return log.MCP
		}
		run := staged(t, "Hello.", nil, onlyToolA)
		run.Servers[0].Silent, run.Servers[0].Items[declaration.Tools][1].Behaviour = c.silent, `{"addedBy":"a"}`
		run.MCP, run.Hops = side(c.bridge), []*capture.Hop{{Gateway: result.Gateway{Name: "bridge"}, MCP: side(c.app)}}
		observed := observe.Run(run, observe.Options{})
		if observed.Observed == nil {
			t.Fatalf("%+v: %s", c, observed.Cause)
		}
		if lostAt := observed.Observed.Tools["s/b"].LostAt; lostAt == nil || *lostAt != c.want {
			t.Errorf("%+v: it is lost at %s", c, jsondoc.Of(lostAt))
		}
	}
}

func TestABridgeThatHidesTheRefusalOfItsVersionHoldsTheToolsBack(t *testing.T) {
	const refusal, failure, none = `"error":{"code":-32022}`, `"error":{"code":-32603}`, `"result":{"tools":[]}`
	for answers, want := range map[[2]string]jsondoc.Doc{{refusal, none}: `"bridge"`, {refusal, refusal}: "null", {failure, none}: "null"} {
		side := func(answer string) []*capture.Message {
			var log capture.Capture
			logged(&log, `< {"id":1,"method":"server/discover"}`, `> {"id":1,"result":{}}`, `< {"id":2,"method":"tools/list"}`, `> {"id":2,`+answer+`}`)
			return log.MCP
		}
		run := staged(t, "Hello.", nil, func(*declaration.Server) (string, jsondoc.Doc) { return "Be brief.", `[]` })
		run.MCP, run.Hops = side(answers[0]), []*capture.Hop{{Gateway: result.Gateway{Name: "bridge"}, MCP: side(answers[1])}}
		if lostAt := jsondoc.Of(mustObserve(t, run).Tools["s/a"].LostAt); lostAt != want {
			t.Errorf("after %s it is lost at %s, want %s", answers, lostAt, want)
		}
	}
}
