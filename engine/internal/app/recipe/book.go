package recipe

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/format"
	"github.com/Masterminds/semver/v3"

	"github.com/dyetrace/dyetrace/engine/internal/study/cueschema"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/schema"
)

var runPath = cue.MakePath(cue.Str("run"))

// Builtin lists the apps that need no recipe from the user.
func Builtin() []string {
	paths, _ := fs.Glob(schema.Apps, "apps/*.cue") // the pattern is well formed
	for i, path := range paths {
		paths[i] = strings.TrimSuffix(strings.TrimPrefix(path, "apps/"), ".cue")
	}
	return paths
}

// Book holds the built-in recipes and a study's own. It is safe for concurrent use.
type Book struct {
	mu           sync.Mutex
	own, recipes map[string]cue.Value
	digests      map[string]string
	definition   cue.Value
}

// NewBook takes a study's recipes, already unified with #Recipe. They hide built-in ones.
func NewBook(own map[string]cue.Value) *Book {
	b := &Book{own: own, recipes: map[string]cue.Value{}, digests: map[string]string{}}
	maps.Copy(b.recipes, own)
	return b
}

func (b *Book) recipe(app string) (cue.Value, error) {
	if value, ok := b.recipes[app]; ok {
		return value, nil
	}
	compiled, err := compileBuiltin(app)
	if err != nil {
		return cue.Value{}, err
	}
	if !b.definition.Exists() {
		b.definition = cueschema.Definition("Recipe")
	}
	if text := builtinProgram(app); text != nil {
		compiled = compiled.FillPath(cue.ParsePath("program.text"), string(text))
	}
	b.recipes[app] = compiled.Unify(b.definition)
	return b.recipes[app], nil
}

// compileBuiltin gives a built-in recipe as its file has it, without #Recipe.
func compileBuiltin(app string) (cue.Value, error) {
	source, err := schema.Apps.ReadFile("apps/" + app + ".cue")
	if err != nil {
		return cue.Value{}, fmt.Errorf("unknown app %q; the apps are %s", app, strings.Join(Builtin(), ", "))
	}
	return cueschema.Context().CompileBytes(source, cue.Filename(cueschema.Prefix+"apps/"+app+".cue")), nil
}

// builtinProgram is the source in apps/programs that is named after an app, or nil.
func builtinProgram(app string) (text []byte) {
	paths, _ := fs.Glob(schema.Apps, "apps/programs/"+app+".*") // a built-in app's name is no pattern
	for _, path := range paths {
		text, _ = schema.Apps.ReadFile(path) // it was just listed
	}
	return text
}

// IsBuiltin reports whether an app's recipe is not the study's own.
func (b *Book) IsBuiltin(app string) bool { return !b.own[app].Exists() }

// Read gives an app's fixed facts.
func (b *Book) Read(app string, settings Settings) (*Recipe, error) {
	r := &Recipe{App: app, Settings: settings, book: b}
	if err := b.evaluate(app, settings, Launch{}, r, &r.bare); err != nil {
		return nil, err
	}
	if !settings.Terminal {
		r.Terminal, r.bare.Terminal = nil, nil
	}
	return r, r.check()
}

// evaluate fills in a recipe's run field, and decodes the result into each of the targets.
func (b *Book) evaluate(app string, settings Settings, launch Launch, targets ...any) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	value, err := b.recipe(app)
	if err != nil {
		return err
	}
	text, err := value.FillPath(runPath, RunField(settings, launch)).MarshalJSON()
	for _, target := range targets {
		if err == nil {
			err = jsondoc.Decode(text, target)
		}
	}
	return err
}

// RunField is the value of a recipe's run field.
func RunField(settings Settings, launch Launch) cue.Value {
	if launch.Servers == nil {
		launch.Servers = []Server{}
	}
	if launch.Form == nil {
		launch.Form = []Field{}
	}
	if settings.Options == nil {
		settings.Options = map[string]bool{}
	}
	input := struct {
		Settings
		Launch
		Release uint64 `json:"release"`
		OS      string `json:"os"`
		Arch    string `json:"arch"`
	}{settings, launch, releaseNumber(settings.Version), runtime.GOOS, Arch}
	return cueschema.Context().CompileString(string(jsondoc.Of(input)))
}

// CheckModel says why an app cannot take a model's name, if its recipe rules the name out.
func (b *Book) CheckModel(app, model string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	value, err := b.recipe(app)
	if err != nil {
		return err
	}
	var models struct{ Pattern, Hint string }
	rule := value.LookupPath(cue.MakePath(cue.Str("models")))
	if !rule.Exists() {
		return nil
	}
	if err := rule.Decode(&models); err != nil {
		return err
	}
	matches, err := regexp.MatchString(models.Pattern, model)
	if err == nil && !matches {
		return errors.New(models.Hint)
	}
	return err
}

// Configures reports whether an app's recipe can configure a transport. Every built-in one takes stdio.
func (b *Book) Configures(app, transport string) bool {
	if transport == "stdio" && b.IsBuiltin(app) {
		return true
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	var transports []string
	if value, err := b.recipe(app); err == nil {
		_ = value.LookupPath(cue.ParsePath("transports")).Decode(&transports) // most recipes have no such field
	}
	return transports == nil || slices.Contains(transports, transport)
}

// HasTerminal reports whether an app's recipe describes a terminal interface. It does not hold a built-in recipe
// against #Recipe, which would take longer than loading a small study.
func (b *Book) HasTerminal(app string, settings Settings) (has bool, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	value, isOwn := b.own[app]
	if !isOwn {
		if value, err = compileBuiltin(app); err != nil {
			return false, err
		}
	}
	return value.FillPath(runPath, RunField(settings, Launch{})).LookupPath(cue.ParsePath("terminal")).Exists(), nil
}

// AllBuiltin has the recipe of every built-in app, without a version.
var AllBuiltin = sync.OnceValue(func() (all []*Recipe) {
	book := NewBook(nil)
	for _, app := range Builtin() {
		r, err := book.Read(app, Settings{})
		if err != nil {
			panic(err) // the recipes are embedded, so any test would have met it
		}
		all = append(all, r)
	}
	return all
})

// Digest changes when any part of an app's recipe does, even one that only some starts use.
func (b *Book) Digest(app string) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.digests[app] != "" {
		return b.digests[app], nil
	}
	var text []byte
	if own, ok := b.own[app]; ok {
		var err error
		text, err = format.Node(own.Syntax(cue.InlineImports(true), cue.Hidden(true), cue.Definitions(true)), format.Simplify())
		if err != nil {
			return "", err
		}
	} else {
		text, _ = schema.Apps.ReadFile("apps/" + app + ".cue") // Read has read it
		text = append(text, builtinProgram(app)...)
	}
	b.digests[app] = shortHash(text)
	return b.digests[app], nil
}

func releaseNumber(version string) uint64 {
	parsed, err := semver.StrictNewVersion(version)
	if err != nil {
		return 0
	}
	return parsed.Major()*1_000_000 + min(parsed.Minor(), 999)*1000 + min(parsed.Patch(), 999)
}
