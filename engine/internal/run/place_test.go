package run

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
)

func TestARunIsPlacedWhereNoParentSteersIt(t *testing.T) {
	app := &recipe.Recipe{Needs: recipe.Needs{ReadsAbove: []string{".own"}}}
	for _, name := range []string{"CLAUDE.md", "AGENTS.md", ".git", ".own"} {
		root, _ := filepath.EvalSymlinks(t.TempDir())
		planted, clean := filepath.Join(root, "planted", "below"), filepath.Join(root, "clean")
		for _, dir := range []string{planted, clean, filepath.Join(root, "planted", name)} {
			if err := os.MkdirAll(dir, 0o755); err != nil {
				t.Fatal(err)
			}
		}
		if place, err := choosePlace([]string{root + "/absent", planted, clean}, app); place != clean {
			t.Errorf("with %s planted, the place is %q (%v)", name, place, err)
		}
		if _, err := choosePlace([]string{planted}, app); err == nil || !strings.Contains(err.Error(), "planted/"+name) {
			t.Errorf("with no clean place, the error is %v", err)
		}
	}
}
