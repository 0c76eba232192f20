package recipe

import (
	"cmp"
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

// Book holds the built-in recipes and a study's own. It is safe for concurrent use.
type Book struct {
	mu sync.Mutex
	// own has the study's whole recipes, and changes has the fields that it sets in built-in ones.
	own, changes, recipes map[string]cue.Value
	digests               map[string]string
	definitions           map[*kind]cue.Value
	// kinds has every name that is a gateway's, and those of the study's apps.
	kinds map[string]*kind
	// read has a function that gives each recipe, by its name and settings.
	read sync.Map
}

// NewBook has only the built-in recipes.
func NewBook() *Book { return NewBookWith(nil, nil) }

// NewBookWith takes a study's apps and gateways. One that is named after a built-in one changes
// that recipe, unless it has all that a recipe needs: then it hides it.
func NewBookWith(ownApps, ownGateways map[string]cue.Value) *Book {
	b := &Book{own: map[string]cue.Value{}, changes: map[string]cue.Value{}, digests: map[string]string{}, definitions: map[*kind]cue.Value{}, kinds: map[string]*kind{}}
	for _, name := range Gateways() {
		b.kinds[name] = gateways
	}
	b.add(apps, ownApps)
	b.add(gateways, ownGateways)
	b.recipes = maps.Clone(b.own)
	return b
}

func (b *Book) add(k *kind, written map[string]cue.Value) {
	for app, value := range written {
		b.kinds[app] = k // a study's app hides a built-in gateway of its name
		sample := value.FillPath(runPath, b.runField(app, Settings{Version: "1.0.0"}, Launch{}))
		lacks := func(name string) bool { return !sample.LookupPath(cue.ParsePath(name)).Exists() }
		if slices.Contains(k.builtin(), app) && slices.ContainsFunc(k.needed, lacks) {
			b.changes[app] = value
		} else {
			b.own[app] = value.Unify(b.schema(app))
		}
	}
}

func (b *Book) kindOf(app string) *kind { return cmp.Or(b.kinds[app], apps) }

// IsGateway reports whether a name is a gateway's, and no app's.
func (b *Book) IsGateway(name string) bool { return b.kindOf(name) == gateways }

func (b *Book) schema(app string) cue.Value {
	k := b.kindOf(app)
	if !b.definitions[k].Exists() {
		b.definitions[k] = cueschema.Definition(k.definition)
	}
	return b.definitions[k]
}

func (b *Book) runField(app string, settings Settings, launch Launch) cue.Value {
	if b.IsGateway(app) {
		return GatewayRunField(settings, launch)
	}
	return RunField(settings, launch)
}

func (b *Book) recipe(app string) (cue.Value, error) {
	if value, ok := b.recipes[app]; ok {
		return value, nil
	}
	compiled, err := b.compileBuiltin(app)
	if err != nil {
		return cue.Value{}, err
	}
	b.recipes[app] = compiled.Unify(b.schema(app))
	return b.recipes[app], nil
}

// field looks up one field of a recipe, which is quicker than to read it all.
func (b *Book) field(app string, settings Settings, name string) (found cue.Value) {
	whole, _ := b.recipe(app) // an unknown app has no field
	for _, part := range []cue.Value{b.changes[app], whole} {
		if part.Exists() && !found.Exists() {
			found = part.FillPath(runPath, b.runField(app, settings, Launch{})).LookupPath(cue.ParsePath(name))
		}
	}
	return found
}

// BuiltinFile is where a built-in recipe lies in the package schema.
func (b *Book) BuiltinFile(app string) string { return b.kindOf(app).folder + app + ".cue" }

// compileBuiltin gives a built-in recipe as its file has it, without #Recipe.
func (b *Book) compileBuiltin(app string) (cue.Value, error) {
	source, err := fs.ReadFile(b.kindOf(app).files, b.BuiltinFile(app))
	if err != nil {
		return cue.Value{}, fmt.Errorf("unknown app %q; the apps are %s, and the gateways %s", app, strings.Join(Builtin(), ", "), strings.Join(Gateways(), ", "))
	}
	return cueschema.Context().CompileBytes(source, cue.Filename(cueschema.Prefix+b.BuiltinFile(app))), nil
}

// IsBuiltin reports whether the study has written no part of an app's recipe.
func (b *Book) IsBuiltin(app string) bool { return !b.own[app].Exists() && !b.changes[app].Exists() }

// Read gives an app's fixed facts. Callers with the same settings share them, and must not change them.
func (b *Book) Read(app string, settings Settings) (*Recipe, error) {
	read, _ := b.read.LoadOrStore(fmt.Sprintf("%q %#v", app, settings), sync.OnceValues(func() (*Recipe, error) { return b.decode(app, settings) }))
	return read.(func() (*Recipe, error))()
}

func (b *Book) decode(app string, settings Settings) (*Recipe, error) {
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
	run := b.runField(app, settings, launch)
	value = value.FillPath(runPath, run)
	if name, err := value.LookupPath(cue.ParsePath("program.name")).String(); err == nil && !b.own[app].Exists() {
		program, _ := schema.Apps.ReadFile("apps/programs/" + name) // a test reads every built-in program
		value = value.FillPath(cue.ParsePath("program.text"), string(program))
	}
	text, err := value.MarshalJSON()
	if change := b.changes[app]; change.Exists() && err == nil {
		text, err = b.changed(app, jsondoc.Doc(text), change.FillPath(runPath, run))
	}
	for _, target := range targets {
		if err == nil {
			err = jsondoc.Decode(text, target)
		}
	}
	return err
}

// changed puts a study's fields over those of a built-in recipe. Structs are merged, and all else is replaced.
func (b *Book) changed(app string, builtin jsondoc.Doc, change cue.Value) ([]byte, error) {
	fields, err := change.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return cueschema.Context().CompileString(string(builtin.Merge(jsondoc.Doc(fields)))).Unify(b.schema(app)).MarshalJSON()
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
		platform
	}{settings, launch, platformOf(settings.Version)}
	return cueschema.Context().CompileString(string(jsondoc.Of(input)))
}

// platform is what every recipe is told about its release and this machine.
type platform struct {
	Release uint64 `json:"release"`
	OS      string `json:"os"`
	Arch    string `json:"arch"`
}

func platformOf(version string) platform { return platform{releaseNumber(version), runtime.GOOS, Arch} }

// CheckModel says why an app cannot take a model's name, if its recipe rules the name out.
func (b *Book) CheckModel(app string, settings Settings) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	// Without a pattern, "" matches every name.
	pattern, _ := b.field(app, settings, "models.pattern").String()
	hint, _ := b.field(app, settings, "models.hint").String()
	matches, err := regexp.MatchString(pattern, settings.Model)
	if err == nil && !matches {
		return errors.New(hint)
	}
	return err
}

// Configures reports whether an app's recipe can configure a transport. Every built-in one takes stdio.
func (b *Book) Configures(app string, settings Settings, transport string) bool {
	if transport == "stdio" && b.IsBuiltin(app) {
		return true
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	var transports []string
	_ = b.field(app, settings, "transports").Decode(&transports) // most recipes have no such field
	return transports == nil || slices.Contains(transports, transport)
}

// HasTerminal reports whether an app's recipe describes a terminal interface. It does not hold a built-in recipe
// against #Recipe, which would take longer than loading a small study.
func (b *Book) HasTerminal(app string, settings Settings) (has bool, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	value, isOwn := b.own[app]
	if !isOwn {
		if value, err = b.compileBuiltin(app); err != nil {
			return false, err
		}
	}
	return slices.ContainsFunc([]cue.Value{value, b.changes[app]}, func(part cue.Value) bool {
		return part.FillPath(runPath, RunField(settings, Launch{})).LookupPath(cue.ParsePath("terminal")).Exists()
	}), nil
}

// AllBuiltin has the recipe of every built-in app, without a version.
var AllBuiltin = sync.OnceValue(func() (all []*Recipe) {
	book := NewBook()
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
	if !b.own[app].Exists() {
		k := b.kindOf(app)
		programs, _ := fs.Glob(k.files, k.folder+"programs/"+app+"[.@]*") // a built-in app's name is no pattern
		for _, path := range append([]string{b.BuiltinFile(app)}, programs...) {
			source, _ := fs.ReadFile(k.files, path) // Read has read the recipe
			text = append(text, source...)
		}
	}
	for _, written := range []cue.Value{b.own[app], b.changes[app]} {
		if written.Exists() {
			source, err := format.Node(written.Syntax(cue.InlineImports(true), cue.Hidden(true), cue.Definitions(true)), format.Simplify())
			if err != nil {
				return "", err
			}
			text = append(text, source...)
		}
	}
	b.digests[app] = shortHash(text)
	return b.digests[app], nil
}

// unnamedRelease is the number of "latest" and of no version at all. It is higher than any other.
const unnamedRelease = 1 << 50

func releaseNumber(version string) uint64 {
	parsed, err := semver.StrictNewVersion(version)
	if err != nil {
		return unnamedRelease
	}
	return parsed.Major()*1_000_000 + min(parsed.Minor(), 999)*1000 + min(parsed.Patch(), 999)
}
