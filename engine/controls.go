package engine

import (
	"context"
	_ "embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/parser"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

//go:embed controls.cue
var controlsSource string

// optionalControls are those that a recipe may be unable to set up.
var optionalControls = []string{"env", "http", "sse", "headers"}

// CheckOptions say how to check a recipe.
type CheckOptions struct {
	Options
	// Recipe is a .cue file that has the app's recipe under apps, such as a study. Default: the built-in recipe.
	Recipe string
}

// CheckApp runs a recipe through a fixed set of controls. The name is "app" or "app@version".
func CheckApp(ctx context.Context, name string, options CheckOptions) (*result.Check, error) {
	app, version, exact := strings.Cut(name, "@")
	if exact && !study.ValidVersion(version) {
		return nil, fmt.Errorf("%s: the version must be exact, or latest", name)
	}
	c, err := newControls(app, options.Recipe)
	if err != nil {
		return nil, err
	}
	if book, err := c.recipes(); err != nil {
		return nil, err
	} else if book.IsGateway(app) {
		return c.checkGateway(ctx, book, version, options)
	}
	plain, err := c.load(study.Latest, nil)
	if err != nil {
		return nil, err
	}
	if !exact {
		version, err = newestTested(plain.Recipes, app)
		if err != nil {
			return nil, err
		}
	}
	// Loading refuses what the recipe cannot set up.
	configurable := slices.DeleteFunc(slices.Clone(optionalControls), func(control string) bool {
		_, err := c.load(version, []string{control})
		return err != nil
	})
	loaded, err := c.load(version, configurable)
	if err != nil {
		return nil, err
	}
	results, err := Of(loaded).Run(ctx, options.Options)
	if err != nil {
		return nil, err
	}
	check := checkOf(results)
	for _, name := range optionalControls {
		if !slices.Contains(configurable, name) {
			check.Controls = append(check.Controls, result.Control{Name: name, Shows: "the recipe cannot set this up", Outcome: result.NotOffered})
		}
	}
	return check, nil
}

// newestTested is the last release that a recipe names as tested, or else the latest.
func newestTested(recipes *recipe.Book, app string) (string, error) {
	r, err := recipes.Read(app, recipe.Settings{})
	if err != nil || len(r.Tested) == 0 {
		return study.Latest, err
	}
	return r.Tested[len(r.Tested)-1], nil
}

// controls makes the study of the controls for one app.
type controls struct {
	app      string
	location study.Location
	// own is CUE that declares the user's recipes. beside holds the files that it may embed.
	own    string
	beside fs.FS
}

func newControls(app, path string) (*controls, error) {
	c := &controls{app: app, location: study.Location{Entry: "controls.cue", Shown: "."}, beside: fstest.MapFS{}}
	if path == "" {
		_, err := recipe.NewBook().Read(app, recipe.Settings{})
		return c, err
	}
	data, err := study.ReadSource(path)
	if err != nil {
		return nil, err
	}
	file, err := parser.ParseFile(path, data)
	if err != nil {
		return nil, err
	}
	// All but the recipes is hidden in a field that opens on the first line after the imports, so that errors keep their lines.
	body := len(data)
	for _, declaration := range slices.Backward(file.Decls[len(file.Preamble()):]) {
		if _, isComment := declaration.(*ast.CommentGroup); !isComment {
			body = declaration.Pos().Offset()
		}
	}
	c.own = fmt.Sprintf("%s_own: {%s\n}\n"+`for list in ["apps", "gateways"] if _own[list] != _|_ {(list): _own[list]}`+"\n", data[:body], data[body:])
	c.location, c.beside = study.Location{Entry: filepath.Base(path), Shown: filepath.Dir(path)}, os.DirFS(filepath.Dir(path))
	return c, nil
}

func (c *controls) load(version string, configurable []string) (*study.Study, error) {
	source := fmt.Sprintf("%s%s\nagents: app: {app: %s, version: %s}\n", c.own, controlsSource, jsondoc.Of(c.app), jsondoc.Of(version))
	for _, control := range configurable {
		source += fmt.Sprintf("_configurable: %s: true\n", control)
	}
	return c.loadSource(source)
}

func (c *controls) loadSource(source string) (*study.Study, error) {
	return study.LoadFS(overlay{fstest.MapFS{c.location.Entry: {Data: []byte(source)}}, c.beside}, c.location)
}

// overlay is a folder in which some files are replaced.
type overlay struct {
	replaced fstest.MapFS
	folder   fs.FS
}

func (o overlay) Open(name string) (fs.File, error) {
	if o.replaced[name] != nil {
		return o.replaced.Open(name)
	}
	return o.folder.Open(name)
}

// checkOf tells what an app does not offer from what is broken.
func checkOf(results *result.Results) *result.Check {
	check := &result.Check{App: results.Runs[0].App, Version: results.Runs[0].Version}
	for i, run := range results.Runs {
		verdict := results.Expectations[i]
		control := result.Control{Name: run.Scenario, Shows: verdict.Name, Outcome: result.Works, Run: run.ID}
		switch {
		case run.Failure == result.NoLegacySSE || run.Observed != nil && slices.Contains(run.Observed.Steps, string(script.Unsupported)):
			control.Outcome = result.NotOffered
		case run.Status != result.OK:
			control.Outcome, control.Cause = result.Broken, run.Cause
		case verdict.Verdict != result.Pass:
			control.Outcome, control.Cause = result.Broken, verdict.Reason
			for _, miss := range verdict.Mismatches[:min(1, len(verdict.Mismatches))] {
				control.Cause = fmt.Sprintf("%s is %s, not %s", miss.Path, miss.Got, miss.Want)
			}
		}
		check.Controls = append(check.Controls, control)
	}
	return check
}
