package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/app/install"
	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/result"
)

// App is a built-in app.
type App struct {
	Name, Title string
	// Tested are the releases that dyetrace's own tests run. Installed are those in the cache.
	Tested, Installed []string
	// SDK says that a program of dyetrace's drives it. ByDefault says that an audit runs it unless told otherwise.
	SDK, ByDefault bool
	// Gateway says that it is no client, and stands between one and its servers or its model.
	Gateway bool
	// Megabytes is the size of a tested release once it is installed.
	Megabytes int
	// Options says what each switch does that a study may turn on.
	Options map[string]string
}

// Apps lists the built-in apps and gateways, and says where the cache is.
func Apps() (apps []App, cacheDir string, err error) {
	cache, err := install.Default(nil)
	if err != nil {
		return nil, "", err
	}
	releases, err := cache.List()
	if err != nil {
		return nil, "", err
	}
	recipes := slices.Clip(recipe.AllBuiltin())
	for _, name := range recipe.Gateways() {
		gateway, err := recipe.NewBook().Read(name, recipe.Settings{})
		if err != nil {
			return nil, "", err
		}
		recipes = append(recipes, gateway)
	}
	for i, r := range recipes {
		apps = append(apps, App{
			Name: r.App, Title: r.Title, Tested: slices.Clone(r.Tested), SDK: r.Program != nil, ByDefault: r.ByDefault, Megabytes: r.Megabytes, Options: maps.Clone(r.Options),
			Gateway: i >= len(recipe.AllBuiltin()),
		})
	}
	for _, release := range releases {
		at := slices.IndexFunc(apps, func(app App) bool { return app.Name == release.App })
		if at < 0 {
			title := "(a study's own)"
			if release.App == install.NodeApp {
				title = "(a pinned runtime)"
			}
			at, apps = len(apps), append(apps, App{Name: release.App, Title: title})
		}
		if !slices.Contains(apps[at].Installed, release.Version) {
			apps[at].Installed = append(apps[at].Installed, release.Version)
		}
	}
	return apps, cache.Dir, nil
}

// Missing says which of some releases are not in the cache.
func Missing(releases []Release) (result.Download, error) {
	book := recipe.NewBook()
	var recipes []*recipe.Recipe
	for _, release := range releases {
		r, err := book.Read(release.App, recipe.Settings{Version: release.Version})
		if err != nil {
			return result.Download{}, err
		}
		recipes = append(recipes, r)
	}
	return missing(recipes), nil
}

func missing(recipes []*recipe.Recipe) (download result.Download) {
	// Where there can be no cache, installing says why.
	if cache, err := install.Default(nil); err == nil {
		download.Releases, download.Megabytes = cache.Lacks(recipes)
	}
	return download
}

// Install puts a release into the cache, and returns its exact version.
func Install(ctx context.Context, release Release, log func(string)) (string, error) {
	cache, err := install.Default(func(format string, args ...any) { log(fmt.Sprintf(format, args...)) })
	if err != nil {
		return "", err
	}
	defer cache.Close()
	book := recipe.NewBook()
	r, err := book.Read(release.App, recipe.Settings{Version: release.Version})
	if err != nil {
		return "", err
	}
	if release.Version == study.Latest {
		release.Version, err = install.SourceOf(r).Latest(ctx)
		if err != nil {
			return "", &BrokenOff{err}
		}
		return Install(ctx, release, log)
	}
	if err := r.Refusal(); err != nil {
		return "", err
	}
	if _, err := cache.Ensure(ctx, r, install.Recorded{}); err != nil {
		return "", &BrokenOff{err}
	}
	return release.Version, nil
}

// Uninstall removes an app's release from the cache, or all its releases if the version is "".
func Uninstall(release Release) (removed []Release, err error) {
	cache, err := install.Default(nil)
	if err != nil {
		return nil, err
	}
	installed, err := cache.List()
	if err != nil {
		return nil, err
	}
	for _, candidate := range installed {
		if candidate.App == release.App && (release.Version == "" || candidate.Version == release.Version) {
			if err := cache.Remove(candidate); err != nil {
				return removed, fmt.Errorf("cannot remove %s@%s: %w", candidate.App, candidate.Version, err)
			}
			removed = append(removed, Release{candidate.App, candidate.Version})
		}
	}
	if len(removed) == 0 {
		return nil, fmt.Errorf("%s is not installed", strings.TrimSuffix(release.String(), "@"))
	}
	return removed, nil
}
