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

func TestAGatewayIsClearedOnlyByWhatWentIntoIt(t *testing.T) {
	const schema = `,"input_schema":{"type":"object"}`
	for name, want := range map[string]struct {
		old, new  string
		changedAt []string
		lostAt    string
	}{
		"the same request":       {"", "", []string{}, result.AtApp},
		"another schema":         {`"object"`, `"object","minProperties":1`, []string{"router"}, result.AtApp},
		"no schema":              {schema, "", []string{result.AtUnknown}, result.AtApp},
		"a request of no format": {`"messages"`, `"turns"`, []string{result.AtUnknown}, result.AtUnknown},
	} {
		c := staged(t, "Hello.", nil, func(*declaration.Server) (string, jsondoc.Doc) { return "Be brief.", `[{"name":"s_a"` + schema + `}]` })
		logged(c, `< {"id":2,"method":"tools/list"}`, `> {"id":2,"result":{"tools":[{"name":"a"},{"name":"b"}]}}`)
		went := *c.Exchanges[0]
		went.Body = jsondoc.Doc(strings.Replace(string(went.Body), want.old, want.new, 1))
		c.Hops = []*capture.Hop{{Gateway: result.Gateway{Name: "router", Provider: "anthropic"}, Exchanges: []*capture.Exchange{&went}}}
		run := observe.Run(c, observe.Options{Texts: true})
		if run.Observed == nil {
			t.Fatalf("%s: %s", name, run.Cause)
		}
		shown, missing := run.Observed.Tools["s/a"], run.Observed.Tools["s/b"]
		if !slices.Equal(shown.Schema.ChangedAt, want.changedAt) || missing.LostAt == nil || *missing.LostAt != want.lostAt {
			t.Errorf("%s went in: changedAt is %q, and lostAt %s", name, shown.Schema.ChangedAt, jsondoc.Of(missing.LostAt))
		}
	}
}
