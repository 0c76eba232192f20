package recipe

import (
	"io/fs"
	"path"
	"strings"
	"testing"

	"cuelang.org/go/cue"

	"github.com/dyetrace/dyetrace/engine/internal/study/cueschema"
	"github.com/dyetrace/dyetrace/schema"
)

func TestEachProgramServesTheReleaseThatItIsNamedAfter(t *testing.T) {
	book := NewBook()
	programs, _ := fs.Glob(schema.Apps, "apps/programs/*")
	for _, file := range programs {
		name := path.Base(file)
		if name == "job.d.mts" {
			continue
		}
		app, version, _ := strings.Cut(strings.TrimSuffix(name, path.Ext(name)), "@")
		r, err := book.Read(app, Settings{Version: version})
		if err != nil || r.Program.Name != name || r.Program.Text == "" || r.MCPLibraries == nil {
			t.Errorf("%s: the recipe gives %+v (%v)", name, r, err)
		}
	}
}

func TestARefusalNamesAReleaseThatIsNotRefused(t *testing.T) {
	book, refusals := NewBook(), 0
	for _, app := range AllBuiltin() {
		all := map[string]bool{}
		for option := range app.Options {
			all[option] = true
		}
		for _, version := range append([]string{"0.0.1", "0.2.2", "0.99.1", "1.0.1", "latest"}, app.Tested...) {
			r, err := book.Read(app.App, Settings{Version: version, Options: all})
			if err != nil {
				t.Fatal(err)
			} else if r.Refusal() == nil {
				continue
			}
			refusals++
			nearest, err := book.Read(app.App, Settings{Version: r.CannotDrive.Nearest, Options: all})
			if err != nil || nearest.Refusal() != nil || version == "latest" || version == app.Tested[0] {
				t.Errorf("%v (%v)", r.Refusal(), err)
			}
		}
	}
	if refusals == 0 {
		t.Error("nothing is refused")
	}
}

func TestAChangeKeepsTheOtherFields(t *testing.T) {
	change := cueschema.Context().CompileString(`run: _, title: "Mine", env: PROMPT: run.prompt, transports: ["stdio"]`)
	book := NewBookWith(map[string]cue.Value{"codex": change}, nil)
	r, err := book.Read("codex", Settings{Version: "0.161.0"})
	if err != nil {
		t.Fatal(err)
	}
	start, err := r.Start(Launch{Prompt: "Hello.", Key: "dummy"})
	if err != nil || r.Title != "Mine" || r.Provider != "openai" || start.Env["PROMPT"] != "Hello." || start.Env["CODEX_API_KEY"] != "dummy" {
		t.Errorf("%s starts with %+v (%v)", r.Title, start, err)
	}
	changed, _ := book.Digest("codex")
	if builtin, _ := NewBook().Digest("codex"); changed == builtin || book.IsBuiltin("codex") || book.Configures("codex", r.Settings, "http") {
		t.Error("the changed recipe passes for the built-in one")
	}
}
