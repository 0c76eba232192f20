package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
)

var errNoRelease = errors.New("the index has no such release")

// find gives the version and the day of the release that a requirement resolves to. uv has no command that lists releases.
func (s pypiSource) find(ctx context.Context, requirement string, flags ...string) (version, day string, err error) {
	_, lock, err := s.resolve(ctx, []string{requirement}, append(flags, "--no-deps")...)
	if err != nil && strings.Contains(err.Error(), "No solution found") {
		return "", "", fmt.Errorf("%w: %w", errNoRelease, err)
	} else if err != nil {
		return "", "", err
	}
	for _, wheel := range lock.Packages[0].Wheels {
		if !wheel.Uploaded.IsZero() {
			day = max(day, wheel.Uploaded.UTC().Format(time.DateOnly))
		}
	}
	return lock.Packages[0].Version, day, nil
}

const stableOnly = "--prerelease=disallow"

func (s pypiSource) Latest(ctx context.Context) (string, error) {
	version, _, err := s.find(ctx, s.app.NameIn(s.app.Package), stableOnly)
	return version, err
}

// Releases asks for each release before the last, until there is none.
func (s pypiSource) Releases(ctx context.Context, from *semver.Version) (releases []Release, err error) {
	requirement := s.app.NameIn(s.app.Package) + ">=" + cmp.Or(from, &semver.Version{}).String()
	text, day, err := s.find(ctx, requirement, stableOnly)
	for ; err == nil; text, day, err = s.find(ctx, requirement+",<"+text, stableOnly) {
		if version, err := semver.StrictNewVersion(text); err == nil {
			releases = append(releases, Release{version, day})
		}
	}
	if len(releases) == 0 || !errors.Is(err, errNoRelease) {
		return nil, fmt.Errorf("cannot list the releases of %s: %w", s.app.NameIn(s.app.Package), err)
	}
	slices.Reverse(releases)
	return releases, nil
}

func (s pypiSource) Around(ctx context.Context, name string, version *semver.Version) (around []Release, _ error) {
	for _, side := range []struct{ bound, resolution string }{{"<", "highest"}, {">=", "lowest"}} {
		text, day, err := s.find(ctx, s.app.NameIn(cmp.Or(name, s.app.Package))+side.bound+version.String(), stableOnly, "--resolution", side.resolution)
		if err != nil && !errors.Is(err, errNoRelease) {
			return nil, err
		}
		if found, err := semver.NewVersion(text); err == nil {
			around = append(around, Release{found, day})
		}
	}
	return around, nil
}

func (s pypiSource) Published(ctx context.Context, requirement string) (string, error) {
	_, day, err := s.find(ctx, requirement)
	return day, err
}
