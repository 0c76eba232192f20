package observe_test

import (
	"fmt"
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/observe"
	"github.com/dyetrace/dyetrace/engine/internal/study/marker"
)

// No text here reaches the model, so its fate goes by what the server gave the app.
func TestOnlyWhatAServerSentCanBeDropped(t *testing.T) {
	const greet, list = `< {"id":1,"method":"initialize"}`, `< {"id":2,"method":"tools/list"}`
	const greeted, call = `> {"id":1,"result":{}}`, `< {"id":3,"method":"tools/call","params":{"name":"b"}}`
	const description, answer = "s/tools/b/description", "s/tools/b/result/content/0/text"
	for _, c := range []struct {
		path string
		log  []string
		want string
	}{
		{"s/instructions", []string{greet, greeted}, "dropped "},
		{"s/instructions", []string{greet, `> {"id":1,"error":{"code":1}}`}, "unsent failed"},
		{description, []string{greet, greeted, list, `> {"id":2,"result":{"tools":[{"name":"a"},{"name":"b"}]}}`}, "dropped "},
		{description, []string{greet, greeted, list, `> {"id":2,"result":{"tools":[{"name":"a"}],"nextCursor":"2"}}`}, "unsent never-asked"},
		{description, []string{greet, greeted, list}, "unsent failed"},
		{answer, []string{greet, greeted}, "unsent no-step"},
		{answer, []string{greet, greeted, call}, "unsent failed"},
	} {
		run := staged(t, "Hello.", []marker.Marker{{Name: "m", In: c.path}}, onlyToolA)
		run.MCP = nil
		logged(run, c.log...)
		observed := observe.Run(run, observe.Options{Texts: true})
		if observed.Observed == nil {
			t.Fatalf("%s after %q: %s", c.path, c.log, observed.Cause)
		}
		ofMarker, ofText := observed.Observed.Markers["m"], observed.Observed.Texts[c.path]
		if got := fmt.Sprintf("%s %s", ofMarker.Fate, ofMarker.Unsent); got != c.want || ofText.Fate != ofMarker.Fate || ofText.Unsent != ofMarker.Unsent {
			t.Errorf("%s after %q: got %q and %q for its text, want %q", c.path, c.log, got, ofText.Fate, c.want)
		}
	}
}

func TestNoHopLostAToolThatItsServerFailedToList(t *testing.T) {
	for answer, wantBlame := range map[string]bool{
		`> {"id":2,"result":{"tools":[{"name":"a"},{"name":"b"}]}}`: true,
		`> {"id":2,"error":{"code":1}}`:                             false,
	} {
		run := staged(t, "Hello.", nil, onlyToolA)
		run.MCP = nil
		logged(run, `< {"id":1,"method":"initialize"}`, `> {"id":1,"result":{}}`, `< {"id":2,"method":"tools/list"}`, answer)
		observed := observe.Run(run, observe.Options{Texts: true})
		if observed.Observed == nil {
			t.Fatalf("after %s: %s", answer, observed.Cause)
		}
		if tool := observed.Observed.Tools["s/b"]; tool.Offered != "unreachable" || (tool.LostAt != nil) != wantBlame {
			t.Errorf("after %s the tool is %s, and a hop is blamed: %t", answer, tool.Offered, tool.LostAt != nil)
		}
	}
}
