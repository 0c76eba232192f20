package install

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// lockFile is the part of npm's package-lock.json that says what was installed.
type lockFile struct {
	// Packages are by their folder, such as "node_modules/a/node_modules/b".
	Packages map[string]lockedPackage
}

type lockedPackage struct {
	// Name is set only if the folder has another name, an alias.
	Name, Version, Integrity           string
	Optional, InBundle                 bool
	Dependencies, OptionalDependencies map[string]string
}

// fetched reads the hashes of the app and of its dependencies. The lock file has
// the optional ones of every platform, so the list is the same on every machine.
func (l lockFile) fetched(root string, omitOptional bool) (Fetched, error) {
	fetched := Fetched{Root: root, Integrity: l.Packages[root].Integrity, Dependencies: Dependencies{}}
	if fetched.Integrity == "" {
		return fetched, errors.New("npm recorded no integrity hash")
	}
	for folder, p := range l.Packages {
		at := strings.LastIndex(folder, "node_modules/")
		// A bundled package is covered by the hash of the one that holds it.
		if at < 0 || folder == root || p.InBundle || p.Optional && omitOptional {
			continue
		}
		fetched.Dependencies[cmp.Or(p.Name, folder[at+len("node_modules/"):])+"@"+p.Version] = p.Integrity
	}
	return fetched, nil
}

// overrides is the package.json field that makes npm choose versions. It adds no package, so it is safe for someone
// else's study and findings. A pin always holds. Of the recorded versions, npm takes the first that the dependant allows.
func overrides(pins map[string]string, recorded Dependencies) (jsondoc.Doc, error) {
	var rules []string
	for _, name := range slices.Sorted(maps.Keys(pins)) {
		rules = append(rules, string(jsondoc.Of(name)+":"+jsondoc.Of(pins[name])))
	}
	versions := map[string]*semver.Version{}
	for pin := range recorded {
		at := strings.LastIndexByte(pin, '@')
		version, err := semver.StrictNewVersion(pin[at+1:])
		if at < 1 || err != nil {
			return "", fmt.Errorf("the recorded dependency %q is not a name and an exact version", pin)
		}
		versions[pin] = version
	}
	newestFirst := slices.SortedFunc(maps.Keys(recorded), func(a, b string) int { return cmp.Or(versions[b].Compare(versions[a]), cmp.Compare(a, b)) })
	for _, pin := range newestFirst {
		rules = append(rules, string(jsondoc.Of(pin)+":"+jsondoc.Of(versions[pin].Original())))
	}
	return jsondoc.Doc("{" + strings.Join(rules, ",") + "}"), nil
}

// checkAliases fails if a pin has replaced an alias by the unrelated package of that name.
func (l lockFile) checkAliases() error {
	for folder, p := range l.Packages {
		for _, wanted := range []map[string]string{p.Dependencies, p.OptionalDependencies} {
			for name, spec := range wanted {
				found, installed := l.resolve(folder, name)
				if installed && strings.HasPrefix(spec, "npm:") && !strings.HasPrefix(spec+"@", "npm:"+cmp.Or(found.Name, name)+"@") {
					return fmt.Errorf("the pins or the recorded dependencies put the package %s in place of %s", name, spec)
				}
			}
		}
	}
	return nil
}

// resolve finds the package that Node.js would load under a name, from within a folder.
func (l lockFile) resolve(folder, name string) (lockedPackage, bool) {
	for ; folder != "." && folder != "/"; folder = path.Dir(folder) {
		if found, ok := l.Packages[path.Join(folder, "node_modules", name)]; ok {
			return found, true
		}
	}
	found, ok := l.Packages["node_modules/"+name]
	return found, ok
}
