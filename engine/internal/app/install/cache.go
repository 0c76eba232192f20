// Package install fetches apps' releases from their Source, and keeps them in a Cache. It records the
// hash of every package and file, so that an install can be repeated and damage is noticed.
package install

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Cache is a folder of releases that many processes can share.
type Cache struct {
	Dir string
	// Log tells the user about installs.
	Log func(format string, args ...any)

	// held has the locks that keep the releases which Ensure gave from being removed.
	held sync.Map
	// ensured has a function that gives each install, so that one which many agents use is checked once.
	ensured sync.Map
}

// Default is the cache at $DYETRACE_CACHE, or in the user's cache folder.
func Default(log func(string, ...any)) (*Cache, error) {
	dir := os.Getenv("DYETRACE_CACHE")
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("%w; set DYETRACE_CACHE", err)
		}
		dir = filepath.Join(base, "dyetrace")
	}
	dir, err := filepath.Abs(dir)
	return &Cache{Dir: dir, Log: log}, err
}

// Ensure returns a sound install of the recipe's release with its runtime, and makes one if need be.
// If dependencies are recorded, its own are among them. No process can remove it until Close.
func (c *Cache) Ensure(ctx context.Context, app *recipe.Recipe, recorded Recorded) (*Installed, error) {
	if err := app.Refusal(); err != nil {
		return nil, err
	}
	node, err := c.ensureNode(ctx, app, recorded)
	if err != nil {
		return nil, err
	}
	dir := c.dirOf(app)
	c.hold(ctx, dir)
	if len(recorded.Dependencies) > 0 || recorded.Integrity != "" {
		// One study's findings must not choose what other studies run on, so they get their own folder.
		usual, err := usable(dir, app)
		repeatsThem := err == nil && usual.Dependencies.checkAgainst(recorded.Dependencies) == nil && Comparable(usual.Integrity, recorded.Integrity)
		if !repeatsThem && (err == nil || len(recorded.Dependencies) > 0 || isSHA1(recorded.Integrity)) {
			dir = fmt.Sprintf("%s%s%.6x", dir, pinnedInfix, sha256.Sum256([]byte(jsondoc.Of(recorded))))
		}
	}
	ensure, _ := c.ensured.LoadOrStore(fmt.Sprint(dir, app.OmitOptional), sync.OnceValues(func() (*Installed, error) {
		installed, err := c.ensureAt(ctx, dir, app, sourceOf(app, node), recorded)
		if err != nil {
			return nil, fmt.Errorf("cannot install %s: %w", app.Package, err)
		}
		installed.noteDate(ctx, sourceOf(app, node))
		installed.Runtime, err = runtimeOf(ctx, app, installed, node)
		return installed, err
	}))
	return ensure.(func() (*Installed, error))()
}

const pinnedInfix = ",pinned-"

// dirOf is a release's folder. Its name differs with anything that changes what is installed.
func (c *Cache) dirOf(app *recipe.Recipe) string {
	dir := filepath.Join(c.Dir, "apps", url.PathEscape(strings.ReplaceAll(app.Package, "/", "+")))
	if parts := []any{app.Companions(), app.Runtime, app.Program != nil}; len(app.Companions()) > 0 || app.Runtime != (recipe.Runtime{}) {
		dir += fmt.Sprintf(",with-%.6x", sha256.Sum256([]byte(jsondoc.Of(parts))))
	}
	if choice := app.Settings.Chosen(); choice != "" {
		return fmt.Sprintf("%s,chosen-%.6x", dir, sha256.Sum256([]byte(fmt.Sprint(choice, app.IsDated()))))
	}
	// A package that depends on none is the same on every day.
	if undated, err := readReceipt(dir); app.IsDated() && (err != nil || len(undated.Dependencies) > 0) {
		dir += ",dated"
	}
	return dir
}

// Lacks counts the releases that are not in the cache, and their size with that of their runtimes, as far as recipes give it.
func (c *Cache) Lacks(apps []*recipe.Recipe) (releases, megabytes int) {
	present := map[string]bool{}
	installed, _ := c.List() // a cache that cannot be read has nothing
	for _, release := range installed {
		dir, _, _ := strings.Cut(release.Dir, pinnedInfix)
		present[dir] = true
	}
	isNew := func(app *recipe.Recipe) bool {
		defer func() { present[c.dirOf(app)] = true }()
		return !present[c.dirOf(app)]
	}
	for _, app := range apps {
		if isNew(app) {
			releases, megabytes = releases+1, megabytes+app.Megabytes
		}
		if app.Runtime.Node != "" && isNew(nodeRecipe(app.Runtime.Node)) {
			megabytes += NodeMegabytes
		}
	}
	return releases, megabytes
}

func (c *Cache) ensureAt(ctx context.Context, dir string, app *recipe.Recipe, source Source, recorded Recorded) (*Installed, error) {
	if installed, err := usable(dir, app); err == nil {
		return installed, nil
	}
	unlock, err := lock(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer unlock()
	// Another process may have installed it meanwhile.
	installed, fault := usable(dir, app)
	name := strings.TrimSpace(app.App + " " + app.Settings.Version + " " + app.Settings.Chosen())
	switch {
	case fault == nil:
		return installed, nil
	case errors.Is(fault, fs.ErrNotExist):
		c.Log("installing %s (%s)", name, app.Package)
	default:
		c.Log("installing %s (%s) again: %v", name, app.Package, fault)
	}
	began := time.Now()
	installed, err = install(ctx, dir, app, source, recorded)
	if err != nil {
		return nil, explainMissing(ctx, app, source, err)
	}
	c.Log("installed %s in %.0f s", name, time.Since(began).Seconds())
	return installed, nil
}

// usable returns the install in a folder, or why it will not do.
func usable(dir string, app *recipe.Recipe) (*Installed, error) {
	installed, err := readReceipt(dir)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(dir, venvPython)); err != nil && app.Runtime.Python != "" {
		return nil, errors.New("the Python that it was installed for is gone")
	}
	if installed.OmitOptional && !app.OmitOptional {
		return nil, errors.New("it was installed without its optional dependencies")
	}
	return installed, installed.verify()
}

// install builds a release beside its folder and renames it into place,
// so that an interrupted install leaves nothing that looks finished.
func install(ctx context.Context, dir string, app *recipe.Recipe, source Source, recorded Recorded) (*Installed, error) {
	if err := removeInstall(dir); err != nil {
		return nil, err
	}
	staging, err := os.MkdirTemp(filepath.Dir(dir), filepath.Base(dir)+stagingInfix)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(staging)
	order, err := newOrder(ctx, app, source, recorded)
	if err != nil {
		return nil, err
	}
	fetched, err := source.Fetch(ctx, staging, order)
	if err != nil && order.Day != "" && len(app.Settings.Pins) == 0 && ctx.Err() == nil {
		return nil, fmt.Errorf("%w (if the registry lacks a package of %s, a later asOf may help)", err, order.Day)
	} else if err != nil {
		return nil, err
	}
	if err := cmp.Or(checkPins(app, fetched.Dependencies), fetched.Dependencies.checkAgainst(recorded.Dependencies)); err != nil {
		return nil, err
	}
	var executable string
	if app.Program == nil {
		executable, err = prepare(staging, fetched.Root, app.Executables)
	}
	if err != nil {
		return nil, err
	}
	installed := &Installed{
		Format: receiptFormat, App: app.App, Version: app.Settings.Version, Package: app.Package, Integrity: fetched.Integrity,
		Dependencies: fetched.Dependencies, OmitOptional: app.OmitOptional, Executable: executable, Dir: staging,
	}
	if len(fetched.Dependencies) > 0 {
		installed.AsOf = order.Day
	}
	if err := errors.Join(installed.takeHashes(), installed.writeReceipt(), os.Chmod(staging, 0o755)); err != nil {
		return nil, err
	}
	installed.Dir = dir
	return installed, os.Rename(staging, dir)
}

// stagingInfix marks a folder that is being built. PathEscape keeps it out of package names.
const stagingInfix = ",partial-"

// removeInstall removes a release, receipt first, and what interrupted installs left of it.
func removeInstall(dir string) error {
	if err := os.Remove(filepath.Join(dir, receiptName)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	siblings, err := os.ReadDir(filepath.Dir(dir))
	for _, sibling := range siblings {
		if strings.HasPrefix(sibling.Name(), filepath.Base(dir)+stagingInfix) {
			// An orphaned npm may still be writing there; the next install tries again.
			_ = os.RemoveAll(filepath.Join(filepath.Dir(dir), sibling.Name()))
		}
	}
	return errors.Join(err, os.RemoveAll(dir))
}

func lock(ctx context.Context, dir string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return nil, err
	}
	guard := flock.New(dir + ".lock")
	_, err = guard.TryLockContext(ctx, 100*time.Millisecond)
	return func() { guard.Close() }, err
}

// List returns the installed releases.
func (c *Cache) List() ([]*Installed, error) {
	entries, err := os.ReadDir(filepath.Join(c.Dir, "apps"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var releases []*Installed
	for _, entry := range entries {
		release, err := readReceipt(filepath.Join(c.Dir, "apps", entry.Name()))
		if err == nil && !strings.Contains(entry.Name(), stagingInfix) {
			releases = append(releases, release)
		}
	}
	return releases, err
}
