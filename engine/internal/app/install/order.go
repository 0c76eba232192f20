package install

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
)

// Order says which versions a source is to choose around a release, besides the study's pins.
type Order struct {
	// Companions are the requirements to install beside it.
	Companions []string
	// Day rules out all that was published after it. It may be "".
	Day string
	// Where the app allows a recorded version, it gets that version.
	Recorded
}

// cutoff is the last moment of the order's day.
func (o Order) cutoff() string { return o.Day + "T23:59:59.999Z" }

// newOrder takes the recorded dependencies if there are any, and else those of the release's day if it is dated.
func newOrder(ctx context.Context, app *recipe.Recipe, source Source, recorded Recorded) (order Order, err error) {
	order.Recorded = recorded
	pins := pinsOf(app)
	for _, companion := range app.Companions() {
		name := app.NameIn(companion)
		if versions := recorded.Dependencies.VersionsOf(name); pins[name] != "" {
			companion = app.Exactly(name, pins[name])
		} else if len(versions) > 0 {
			companion = app.Exactly(name, bestFit(versions, strings.TrimPrefix(companion, name+"@")))
		}
		order.Companions = append(order.Companions, companion)
	}
	if app.IsDated() && len(recorded.Dependencies) == 0 {
		order.Day, err = dayOf(ctx, app, source)
	}
	return order, err
}

// pinsOf has the study's pins under the names that the source uses.
func pinsOf(app *recipe.Recipe) map[string]string {
	pins := map[string]string{}
	for name, version := range app.Settings.Pins {
		pins[app.NameIn(name)] = version
	}
	return pins
}

// bestFit is the highest of a package's versions in a range or, if none is in it, the highest of all.
// Only npm can have several versions of one package.
func bestFit(versions []string, span string) string {
	allowed, _ := semver.NewConstraint(span)
	var best *semver.Version
	fits := func(v *semver.Version) bool { return allowed != nil && allowed.Check(v) }
	for _, text := range versions {
		if v, err := semver.StrictNewVersion(text); err == nil && (best == nil || fits(v) && !fits(best) || fits(v) == fits(best) && v.GreaterThan(best)) {
			best = v
		}
	}
	if best == nil {
		return versions[0]
	}
	return best.Original()
}

// dayOf is the study's day, or else the first on which the release and all pins were there.
func dayOf(ctx context.Context, app *recipe.Recipe, source Source) (day string, err error) {
	asOf, named := app.Settings.AsOf, []string{app.Package}
	if asOf > time.Now().UTC().Format(time.DateOnly) {
		return "", fmt.Errorf("asOf is %s, which has not come yet", asOf)
	}
	for name, version := range app.Settings.Pins {
		named = append(named, app.Exactly(name, version))
	}
	for _, requirement := range named {
		published, err := source.Published(ctx, requirement)
		switch {
		case err != nil:
			return "", err
		case published == "" && (asOf != "" || len(app.Companions()) > 0):
			return "", fmt.Errorf("the registry gives no date for %s, so the packages of a day cannot be chosen", requirement)
		case published == "": // the run's facts then name no day
			return "", nil
		case asOf != "" && published > asOf:
			return "", fmt.Errorf("%s was published on %s, so it did not exist as of %s", requirement, published, asOf)
		}
		day = max(day, published, asOf)
	}
	return day, nil
}

// checkPins fails for a pin that has had no effect.
func checkPins(app *recipe.Recipe, installed Dependencies) error {
	pins := pinsOf(app)
	for _, name := range slices.Sorted(maps.Keys(pins)) {
		switch versions := installed.VersionsOf(name); {
		case len(versions) == 0:
			return fmt.Errorf("it does not depend on %s, so that cannot be pinned; it may have its own copy built in", name)
		case !slices.Equal(versions, []string{pins[name]}):
			return fmt.Errorf("%s is pinned to %s, but it brings in %s", name, pins[name], strings.Join(versions, " and "))
		}
	}
	return nil
}

// explainMissing replaces the cause of a failed install, if that is a release or a pin that does not exist.
func explainMissing(ctx context.Context, app *recipe.Recipe, source Source, cause error) error {
	wanted := pinsOf(app)
	wanted[""] = app.Settings.Version
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		version, err := semver.StrictNewVersion(wanted[name])
		if err != nil || version.Prerelease() != "" {
			continue
		}
		around, err := source.Around(ctx, name, version)
		if err != nil || len(around) == 0 || slices.ContainsFunc(around, func(r Release) bool { return r.Equal(version) }) {
			continue
		}
		var nearest []string
		for _, release := range around {
			nearest = append(nearest, strings.TrimSuffix(release.Original()+" of "+release.Day, " of "))
		}
		return fmt.Errorf("the registry has no release %s; next to it: %s", strings.TrimSpace(name+" "+wanted[name]), strings.Join(nearest, " and "))
	}
	return cause
}
