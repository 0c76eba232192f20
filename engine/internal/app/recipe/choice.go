package recipe

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Choice is what a study says about the packages around a release.
type Choice struct {
	// AsOf is a UTC day, or "".
	AsOf string `json:"asOf,omitempty"`
	// Pins are exact versions, by the package's name.
	Pins map[string]string `json:"pins,omitempty"`
}

// Chosen is such as "as of 2026-08-21 with zod 4.1.0". It is "" if the study chose nothing.
func (c Choice) Chosen() string {
	var phrases, pins []string
	if c.AsOf != "" {
		phrases = append(phrases, "as of "+c.AsOf)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Pins)) {
		pins = append(pins, name+" "+c.Pins[name])
	}
	if len(pins) > 0 {
		phrases = append(phrases, "with "+strings.Join(pins, ", "))
	}
	return strings.Join(phrases, " ")
}

// IsDated reports whether the release is installed with the packages of a day. A tested release is
// not, unless the study says so, and nor is one whose recipe has only exact packages to offer.
func (r *Recipe) IsDated() bool {
	return r.Settings.AsOf != "" || !slices.Contains(r.Tested, r.Settings.Version) && (len(r.Packages) == 0 || r.PackagesByDate != nil)
}

// Companions are the packages to install beside the release's own.
func (r *Recipe) Companions() []string {
	if r.IsDated() && r.PackagesByDate != nil {
		return r.PackagesByDate
	}
	return r.Packages
}

var (
	npmName  = regexp.MustCompile(`^@?[^@]*`)
	pypiName = regexp.MustCompile(`^[\w.-]*`)
	pypiDash = regexp.MustCompile(`[_.-]+`)
)

// NameIn is the name in a requirement: "@a/b" in "@a/b@^1" or, normalised as on PyPI, "a-b" in "A_b[c]==1".
func (r *Recipe) NameIn(requirement string) string {
	if r.Runtime.Python == "" {
		return npmName.FindString(requirement)
	}
	return pypiDash.ReplaceAllString(strings.ToLower(pypiName.FindString(requirement)), "-")
}

// Exactly is the requirement for one version of a package.
func (r *Recipe) Exactly(name, version string) string {
	if r.Runtime.Python == "" {
		return name + "@" + version
	}
	return name + "==" + version
}

// CheckPin refuses all but an exact version of another package, so that a pin can bring in nothing new.
func (r *Recipe) CheckPin(name, version string) error {
	exact, _ := r.exactForm()
	switch {
	case !exact.MatchString(r.Exactly(name, version)) || strings.Contains(name, "["):
		return fmt.Errorf(`a pin is a package's name and an exact version, such as "1.2.3", and not %q`, version)
	case r.NameIn(name) == r.NameIn(r.Package):
		return fmt.Errorf("%s is the client's own package, which version chooses", name)
	}
	return nil
}
