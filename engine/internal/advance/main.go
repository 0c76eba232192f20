// Advance moves the tested releases of the built-in recipes on to the newest that pass `dyetrace apps check`.
// `make releases` runs it from the repository's root. Its arguments name the apps and gateways; the default is all.
package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"

	"github.com/Masterminds/semver/v3"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/internal/app/install"
	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/result"
)

// mostTries is how many releases of one line are checked. If all of them fail, the recipe needs work.
const mostTries = 4

func main() {
	engine.ServeHelper()
	log.SetFlags(0)
	apps := os.Args[1:]
	if len(apps) == 0 {
		apps = append(recipe.Gateways(), recipe.All)
	}
	releases, err := engine.ParseReleases(apps)
	if err != nil {
		log.Fatal(err)
	}
	for _, tested := range releases {
		if err := advance(context.Background(), tested); err != nil {
			log.Fatalf("%s: %v", tested, err)
		}
	}
}

func advance(ctx context.Context, tested engine.Release) error {
	candidate, err := tested.Newest(ctx)
	for try := 0; err == nil && try < mostTries && semver.MustParse(candidate.Version).GreaterThan(semver.MustParse(tested.Version)); try++ {
		var check *result.Check
		check, err = engine.CheckApp(ctx, candidate.String(), engine.CheckOptions{Options: engine.Options{Out: ".dyetrace/check-" + candidate.String(), Overwrite: true}})
		if err != nil {
			return err
		}
		if check.Overall() == result.Pass {
			log.Printf("%s moves on to %s", tested, candidate.Version)
			return rewrite(ctx, tested, candidate.Version)
		}
		log.Printf("%s fails its check; see .dyetrace/check-%[1]s", candidate)
		candidate, err = before(ctx, candidate)
	}
	log.Printf("%s stays", tested)
	return err
}

// before is the release that comes before another.
func before(ctx context.Context, release engine.Release) (engine.Release, error) {
	app, err := recipe.NewBook().Read(release.App, recipe.Settings{Version: release.Version})
	if err != nil {
		return release, err
	}
	around, err := install.SourceOf(app).Around(ctx, "", semver.MustParse(release.Version))
	if err == nil {
		release.Version = around[0].Original()
	}
	return release, err
}

// rewrite replaces a version in the line of the recipe that lists the tested ones, and the recipe's
// packages by those with which that version was checked.
func rewrite(ctx context.Context, tested engine.Release, version string) error {
	path := "schema/" + recipe.NewBook().BuiltinFile(tested.App)
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	head, rest, found := bytes.Cut(source, []byte("\ntested: "))
	if !found {
		return fmt.Errorf("%s has no line that starts with tested", path)
	}
	rest = bytes.Replace(rest, []byte(strconv.Quote(tested.Version)), []byte(strconv.Quote(version)), 1)
	app, err := recipe.NewBook().Read(tested.App, recipe.Settings{Version: version})
	if err != nil {
		return err
	}
	cache, err := install.Default(log.Printf)
	if err != nil {
		return err
	}
	defer cache.Close()
	checked, err := cache.Ensure(ctx, app, install.Recorded{})
	if err != nil {
		return err
	}
	for _, pkg := range app.Packages {
		versions := checked.Dependencies.VersionsOf(app.NameIn(pkg))
		if len(versions) != 1 {
			return fmt.Errorf("it has %d versions in the place of %s, so edit its packages by hand", len(versions), pkg)
		}
		rest = bytes.Replace(rest, []byte(strconv.Quote(pkg)), []byte(strconv.Quote(app.Exactly(app.NameIn(pkg), versions[0]))), 1)
	}
	return os.WriteFile(path, slices.Concat(head, []byte("\ntested: "), rest), 0o644)
}
