package install

import (
	"context"

	"github.com/Masterminds/semver/v3"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
)

// Source is a place that publishes an app's releases.
type Source interface {
	// Releases lists the stable releases from a version on, oldest first. With nil it lists them all.
	Releases(ctx context.Context, from *semver.Version) ([]Release, error)
	// Around gives the stable releases that are next to a version, and that version if it exists. The name "" is the app's.
	Around(ctx context.Context, name string, version *semver.Version) ([]Release, error)
	// Latest is the release that the app's makers call the latest.
	Latest(ctx context.Context) (string, error)
	// Published is the UTC day of an exact requirement, such as "2026-08-21". It is "" if the source does not say.
	Published(ctx context.Context, requirement string) (string, error)
	// Fetch puts the recipe's package and its dependencies into an empty folder, and runs none of their code.
	Fetch(ctx context.Context, dir string, order Order) (Fetched, error)
}

// Release is a version and the UTC day on which it was published, which may be "".
type Release struct {
	*semver.Version
	Day string
}

// SourceOf is where an app comes from.
func SourceOf(app *recipe.Recipe) Source { return sourceOf(app, nil) }

// sourceOf takes the Node.js that the app is pinned to, if that is installed.
func sourceOf(app *recipe.Recipe, node *Installed) Source {
	if app.Runtime.Python != "" {
		return pypiSource{app}
	}
	return npmSource{app, node}
}

// Fetched is what a source has put into a folder.
type Fetched struct {
	// Root is the package's own folder within it.
	Root string
	// Integrity is the hash of the package's archive.
	Integrity    string
	Dependencies Dependencies
}
