package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/dyetrace/dyetrace/engine/internal/app/install"
	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/study"
)

// Release names one release of a built-in app.
type Release struct{ App, Version string }

func (r Release) String() string { return r.App + "@" + r.Version }

// ParseReleases reads "app@version" names. A bare "app" stands for its tested releases,
// and the groups "all", "apps" and "sdks" for those of their members.
func ParseReleases(names []string) (releases []Release, err error) {
	book := recipe.NewBook()
	for _, name := range book.Expand(names) {
		app, version, exact := strings.Cut(name, "@")
		r, err := book.Read(app, recipe.Settings{})
		if err != nil {
			return nil, err
		}
		versions := r.Tested
		if exact {
			versions = []string{version}
			if !study.ValidVersion(version) {
				return nil, fmt.Errorf("%s: the version must be exact, or latest", name)
			}
		}
		for _, version := range versions {
			if release := (Release{app, version}); !slices.Contains(releases, release) {
				releases = append(releases, release)
			}
		}
	}
	return releases, nil
}

// Newest is the newest release that could take this one's place. That is the app's latest, unless the app is also
// tested in a higher major version: OpenCode 1 and 2 are separate lines, and each moves on within its own.
func (r Release) Newest(ctx context.Context) (Release, error) {
	app, err := recipe.NewBook().Read(r.App, recipe.Settings{Version: r.Version})
	if err != nil {
		return r, err
	}
	major := semver.MustParse(r.Version).Major()
	if !slices.ContainsFunc(app.Tested, func(tested string) bool { return semver.MustParse(tested).Major() > major }) {
		r.Version, err = install.SourceOf(app).Latest(ctx)
		return r, err
	}
	versions, err := install.SourceOf(app).Releases(ctx, semver.MustParse(r.Version))
	for _, version := range versions {
		if version.Major() == major {
			r.Version = version.Original()
		}
	}
	return r, err
}

// Published is one of an app's releases, as its registry lists it.
type Published struct {
	Version string
	// Day is the UTC day, or "" if the registry does not say.
	Day    string
	Tested bool
	// Obstacle is why dyetrace cannot drive it, or "".
	Obstacle string
}

// ListReleases asks the registry for a built-in app's stable releases, oldest first. from may be "".
func ListReleases(ctx context.Context, app, from string) (list []Published, err error) {
	book := recipe.NewBook()
	r, err := book.Read(app, recipe.Settings{})
	if err != nil {
		return nil, err
	}
	oldest, err := semver.StrictNewVersion(from)
	if err != nil && from != "" {
		return nil, fmt.Errorf("--from takes an exact version, and not %q", from)
	}
	releases, err := install.SourceOf(r).Releases(ctx, oldest)
	if err != nil {
		return nil, &BrokenOff{err}
	}
	for _, release := range releases {
		r, err := book.Read(app, recipe.Settings{Version: release.Original()})
		if err != nil {
			return nil, err
		}
		published := Published{Version: release.Original(), Day: release.Day, Tested: slices.Contains(r.Tested, release.Original())}
		if r.Refusal() != nil {
			published.Obstacle = r.CannotDrive.Because
		}
		list = append(list, published)
	}
	return list, nil
}
