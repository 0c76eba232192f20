package recipe_test

import (
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
)

func TestEveryBuiltinRecipeNamesItsWayToTools(t *testing.T) {
	for _, r := range recipe.AllBuiltin() {
		if r.Way == nil || r.Way.Forms == nil {
			t.Errorf("%s has no way.forms", r.App)
		}
	}
}

func TestHasTerminalAgreesWithTheWholeRecipe(t *testing.T) {
	book, settings := recipe.NewBook(), recipe.Settings{Terminal: true}
	for _, app := range recipe.Builtin() {
		r, err := book.Read(app, settings)
		if err != nil {
			t.Fatal(err)
		}
		if has, err := book.HasTerminal(app, settings); err != nil || has != (r.Terminal != nil) {
			t.Errorf("%s: got %v, %v", app, has, err)
		}
	}
}
