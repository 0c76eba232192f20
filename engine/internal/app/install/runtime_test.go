package install

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
)

func TestEveryScriptRunsOnTheSameNode(t *testing.T) {
	users, err := usersNode()
	if err != nil {
		t.Fatal(err)
	}
	for executable, want := range map[string]string{"a.js": users.UsersNode, "a.mjs": users.UsersNode, "a.cjs": users.UsersNode, "a": ""} {
		if got, _ := runtimeOf(t.Context(), &recipe.Recipe{}, &Installed{Executable: executable}, nil); got.UsersNode != want {
			t.Errorf("%s runs on %q, want %q", executable, got.UsersNode, want)
		}
	}
}

func TestPyPIsReleasesAreListed(t *testing.T) {
	if _, err := exec.LookPath("uv"); testing.Short() || err != nil && os.Getenv("CI") == "" {
		t.Skip("needs uv and PyPI")
	}
	source := SourceOf(&recipe.Recipe{Origin: recipe.Origin{Package: "Six[extra]==1.16.0"}, Parts: recipe.Parts{Runtime: recipe.Runtime{Python: "3.11"}}})
	versions, err := source.Releases(t.Context(), semver.MustParse("1.14.0"))
	if err != nil {
		t.Fatal(err)
	}
	latest, err := source.Latest(t.Context())
	if listed := fmt.Sprint(versions); err != nil || !strings.HasPrefix(listed, "[1.14.0 1.15.0 1.16.0") || !strings.HasSuffix(listed, " "+latest+"]") || versions[2].Day != "2021-05-05" {
		t.Errorf("the releases are %s, and the latest is %s (%v)", listed, latest, err)
	}
}
