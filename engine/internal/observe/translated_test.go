package observe_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/observe"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// routed puts a gateway before the model. The request that went into it had another text in the place of one that came out.
func routed(c *capture.Capture, came, went string) *capture.Capture {
	exchange := *c.Exchanges[0]
	exchange.Body = jsondoc.Doc(strings.Replace(string(exchange.Body), came, went, 1))
	c.Hops = []*capture.Hop{{Gateway: result.Gateway{Name: "router", Provider: "anthropic"}, Exchanges: []*capture.Exchange{&exchange}}}
	return c
}

func TestAGatewayIsClearedOnlyByWhatWentIntoIt(t *testing.T) {
	const schema = `,"input_schema":{"type":"object"}`
	for name, want := range map[string]struct {
		came, went string
		changedAt  []string
		lostAt     string
	}{
		"the same request":       {"", "", []string{}, result.AtApp},
		"another schema":         {`"object"`, `"object","minProperties":1`, []string{"router"}, result.AtApp},
		"no schema":              {schema, "", []string{result.AtUnknown}, result.AtApp},
		"a request of no format": {`"messages"`, `"turns"`, []string{result.AtUnknown}, result.AtUnknown},
	} {
		c := staged(t, "Hello.", nil, func(*declaration.Server) (string, jsondoc.Doc) { return "Be brief.", `[{"name":"s_a"` + schema + `}]` })
		logged(c, `< {"id":2,"method":"tools/list"}`, `> {"id":2,"result":{"tools":[{"name":"a"},{"name":"b"}]}}`)
		run := observe.Run(routed(c, want.came, want.went), observe.Options{Texts: true})
		if run.Observed == nil {
			t.Fatalf("%s: %s", name, run.Cause)
		}
		shown, missing := run.Observed.Tools["s/a"], run.Observed.Tools["s/b"]
		if !slices.Equal(shown.Schema.ChangedAt, want.changedAt) || missing.LostAt == nil || *missing.LostAt != want.lostAt {
			t.Errorf("%s went in: changedAt is %q, and lostAt %s", name, shown.Schema.ChangedAt, jsondoc.Of(missing.LostAt))
		}
	}
}

func TestTheAppIsNotBlamedForASearchThatAGatewayLeftOut(t *testing.T) {
	for appsTools, want := range map[string]map[string]string{
		`[]`: {"s/instructions": result.AtApp, "s/tools/a/description": result.AtApp},
		`[{"name":"search_tool"},{"name":"use_tool"}]`: {"s/instructions": result.AtUnknown, "s/tools/a/description": "router"},
	} {
		c := staged(t, "Hello.", nil, func(*declaration.Server) (string, jsondoc.Doc) { return "Be brief.", `[]` })
		c.MCP = nil
		logged(c, `< {"id":1,"method":"initialize"}`, `> {"id":1,"result":`+string(c.Servers[0].Greeting)+`}`,
			`< {"id":2,"method":"tools/list"}`, `> {"id":2,"result":{"tools":[`+string(c.Servers[0].Items[declaration.Tools][0].Entry)+`]}}`)
		run := observe.Run(routed(c, `"tools":[]`, `"tools":`+appsTools), observe.Options{Texts: true})
		if run.Observed == nil {
			t.Fatalf("%s: %s", appsTools, run.Cause)
		}
		for path, hop := range want {
			if seen := run.Observed.Texts[path]; seen.LostAt == nil || *seen.LostAt != hop {
				t.Errorf("with the tools %s, %s is %s at %s, want %s", appsTools, path, seen.Fate, jsondoc.Of(seen.LostAt), hop)
			}
		}
	}
}
