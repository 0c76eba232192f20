package install

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// useLock is shared by all who run a release, with any pins, and taken alone to remove it.
func useLock(dir string) *flock.Flock {
	release, _, _ := strings.Cut(filepath.Base(dir), pinnedInfix)
	return flock.New(filepath.Join(filepath.Dir(dir), release+".use"))
}

// hold marks a release as in use. Where that fails the cache is read-only, and so nobody removes from it.
func (c *Cache) hold(ctx context.Context, dir string) {
	guard := useLock(dir)
	c.held.Store(guard, true)
	if os.MkdirAll(filepath.Dir(dir), 0o755) == nil {
		_, _ = guard.TryRLockContext(ctx, 100*time.Millisecond)
	}
}

// Close ends the use of the releases that Ensure gave.
func (c *Cache) Close() {
	for guard := range c.held.Range {
		guard.(*flock.Flock).Close()
	}
}

// ErrInUse says that a run needs the release.
var ErrInUse = errors.New("a run of dyetrace is using it")

// Remove deletes an installed release, unless it is in use.
func (c *Cache) Remove(release *Installed) error {
	guard := useLock(release.Dir)
	defer guard.Close()
	if locked, err := guard.TryLock(); err != nil {
		return err
	} else if !locked {
		return ErrInUse
	}
	return removeInstall(release.Dir)
}
