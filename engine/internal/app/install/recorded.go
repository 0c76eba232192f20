package install

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Recorded is what earlier runs noted of an install, and a new one must repeat. The zero value allows anything.
type Recorded struct {
	Integrity, RuntimeIntegrity string
	Dependencies                Dependencies
}

// Dependencies has the hash of every package that an app depends on, by "name@version".
type Dependencies map[string]string

// VersionsOf lists those that are there of one package.
func (d Dependencies) VersionsOf(name string) (versions []string) {
	for _, dependency := range slices.Sorted(maps.Keys(d)) {
		if version, found := strings.CutPrefix(dependency, name+"@"); found {
			versions = append(versions, version)
		}
	}
	return versions
}

// checkAgainst fails for a dependency that the recorded ones lack, or have with another hash.
func (d Dependencies) checkAgainst(recorded Dependencies) error {
	if len(recorded) == 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(d)) {
		switch hash, known := recorded[name]; {
		case !known:
			return fmt.Errorf("it would bring in %s, which is not among its recorded dependencies", name)
		case hash != d[name]:
			return fmt.Errorf("its dependency %s has the hash %s, not the recorded %s", name, d[name], hash)
		}
	}
	return nil
}

// Comparable reports whether two hashes are of one kind, so that they differ only if the bytes do.
func Comparable(a, b string) bool { return isSHA1(a) == isSHA1(b) }

func isSHA1(hash string) bool { return strings.HasPrefix(hash, "sha1-") }
