package scripted_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
)

func TestAResourceToolsFieldsComeFromTheRecipe(t *testing.T) {
	read := func(way *toolaccess.Described) (summary string, inputs []string) {
		server := shop(0, nil)
		server.Declare(declaration.Resources, "guide", `{"uri":"shop://guide","text":"Hi."}`)
		a := &app{
			ownTools: `,{"type":"function","name":"read_mcp_resource","parameters":{"properties":{"mcp_name":{},"uri":{}},"required":["mcp_name","uri"]}}`,
			conduct:  recipe.Conduct{Way: way},
			steps:    []script.Step{{Verb: script.Read, Label: "read", Object: "shop/guide"}},
			run: func(a *app, call wire.Call) string {
				if call.Name == "idle" {
					return "Nothing."
				}
				inputs = append(inputs, call.Input)
				return string(a.await(a.request("resources/read", `{"uri":"shop://guide"}`)))
			},
		}
		return play(t, a, server).summary(), inputs
	}
	if got, inputs := read(nil); !strings.Contains(got, `needs the argument "mcp_name", and its recipe does not describe it`) || inputs != nil {
		t.Errorf("without a way: %s, after %v", got, inputs)
	}
	got, inputs := read(&toolaccess.Described{Read: &toolaccess.Template{Name: "read_mcp_resource", Arguments: `{"mcp_name":"$SERVER","uri":"$URI"}`}})
	if got != "done" || !slices.Equal(inputs, []string{`{"mcp_name":"shop","uri":"shop://guide"}`}) {
		t.Errorf("with a way: %s, after %v", got, inputs)
	}
}

func TestAChangedListWithNoTurnToShowItProvesNothing(t *testing.T) {
	for fetches, want := range map[bool]string{
		true:  `done shop/a; at step "late": the app offers no harmless call to wait with, so there is no telling whether it will show shop/late; put another call before this step`,
		false: "done shop/a; unreachable; gave up on its changed tools",
	} {
		server := shop(0, nil)
		server.Declare(declaration.Tools, "late", `{"addedBy":"a"}`)
		a := &app{waits: true, run: func(a *app, call wire.Call) string {
			result := a.callServer(call)
			if fetches {
				a.await(a.request("tools/list", "{}"))
			}
			return result
		}}
		if got := play(t, a, server, "a", "late").summary(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
