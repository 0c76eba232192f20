package recipe

import (
	"testing"

	"cuelang.org/go/cue"
)

// Two questions about a built-in recipe are answered without evaluating it. The answers must be those of an evaluation.
func TestShortcutsAgreeWithTheBuiltinRecipes(t *testing.T) {
	builtin := NewBook(nil)
	for _, r := range AllBuiltin() {
		value, err := builtin.recipe(r.App)
		if err != nil {
			t.Fatal(err)
		}
		own := NewBook(map[string]cue.Value{r.App: value})
		if !own.Configures(r.App, "stdio") {
			t.Errorf("%s cannot configure stdio", r.App)
		}
		for _, version := range r.Tested {
			settings := Settings{Version: version, Terminal: true}
			if got, want := builtin.LacksTerminal(r.App, settings), own.LacksTerminal(r.App, settings); got != want {
				t.Errorf("%s %s: LacksTerminal is %v, and an evaluation gives %v", r.App, version, got, want)
			}
		}
	}
}
