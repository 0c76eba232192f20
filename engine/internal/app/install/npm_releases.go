package install

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/tidwall/gjson"
)

func (s npmSource) Releases(ctx context.Context, from *semver.Version) ([]Release, error) {
	releases, err := s.view(ctx, s.app.Releases, "versions")
	return slices.DeleteFunc(releases, func(r Release) bool { return from != nil && r.LessThan(from) }), err
}

func (s npmSource) Around(ctx context.Context, name string, version *semver.Version) ([]Release, error) {
	packages := s.app.Releases
	if name != "" {
		packages = []string{name}
	}
	releases, err := s.view(ctx, packages, "versions")
	at, _ := slices.BinarySearchFunc(releases, version, Release.Compare)
	return releases[max(0, at-1):min(at+1, len(releases))], err
}

// Latest is the highest version that any of the packages tags as latest.
func (s npmSource) Latest(ctx context.Context) (string, error) {
	releases, err := s.view(ctx, s.app.Releases, "dist-tags.latest")
	if err != nil {
		return "", err
	}
	return releases[len(releases)-1].Original(), nil
}

// view lists the stable releases that a field of some packages names, oldest first.
func (s npmSource) view(ctx context.Context, packages []string, field string) (releases []Release, err error) {
	for _, pkg := range packages {
		// With its name, which every package has, npm gives an object even if there are no times.
		output, err := s.npm(ctx, "view", "--", pkg, "name", "time", field)
		if err != nil {
			return nil, fmt.Errorf("cannot list the releases of %s: %w", pkg, err)
		}
		times := output.Get("time").Map()
		for _, text := range output.Get(gjson.Escape(field)).Array() {
			if version, err := semver.StrictNewVersion(text.Str); err == nil && version.Prerelease() == "" {
				releases = append(releases, Release{version, utcDay(times[text.Str].Str)})
			}
		}
	}
	if len(releases) == 0 {
		return nil, fmt.Errorf("npm lists no stable release of %s", strings.Join(packages, " or "))
	}
	slices.SortFunc(releases, func(a, b Release) int { return a.Compare(b.Version) })
	return slices.CompactFunc(releases, func(a, b Release) bool { return a.Equal(b.Version) }), nil
}

func (s npmSource) Published(ctx context.Context, requirement string) (string, error) {
	name := s.app.NameIn(requirement)
	times, err := s.npm(ctx, "view", "--", name, "time")
	return utcDay(times.Get(gjson.Escape(strings.TrimPrefix(requirement, name+"@"))).Str), err
}

// utcDay is "" for what is no time.
func utcDay(moment string) string {
	parsed, err := time.Parse(time.RFC3339, moment)
	if err != nil {
		return ""
	}
	return parsed.UTC().Format(time.DateOnly)
}
