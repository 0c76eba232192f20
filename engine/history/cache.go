package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/internal/app/install"
)

// cacheRoom keeps the app cache under a limit while a history is made. A nil cacheRoom has no limit.
type cacheRoom struct {
	cache *install.Cache
	limit int64
	log   func(format string, args ...any)
	// spare reports whether a release may be removed.
	spare func(*install.Installed) bool
	// largest is the size to expect of the next release.
	largest int64
	// sizes are by folder. used has the number of each release's latest trial.
	sizes  map[string]int64
	used   map[string]int
	trials int
}

// newCacheRoom may remove the releases of the history's range, but not those that the study names or dyetrace is tested on.
func (h *historian) newCacheRoom() (*cacheRoom, error) {
	if h.CacheLimit == 0 {
		return nil, nil
	}
	cache, err := install.Default(nil)
	if err != nil {
		return nil, err
	}
	r, err := h.study.Loaded().Recipes.Read(h.history.App, h.settings)
	if err != nil {
		return nil, err
	}
	room := &cacheRoom{cache: cache, limit: h.CacheLimit, log: h.Logf, largest: int64(r.Megabytes) * humanize.MByte, sizes: map[string]int64{}, used: map[string]int{}}
	room.spare = func(release *install.Installed) bool {
		return release.App == r.App && slices.Contains(h.history.Releases, release.Version) && release.Version != h.settings.Version && !slices.Contains(r.Tested, release.Version)
	}
	total, removable, err := room.survey("")
	for _, release := range removable {
		total -= room.sizes[release.Dir]
	}
	if err == nil && total > room.limit {
		err = fmt.Errorf("the cache needs %s for one release and the apps that are not this history's; raise --cache-limit, or see `dyetrace apps remove`", humanize.Bytes(uint64(total)))
	}
	return room, err
}

// during makes room for a release, and for what it turned out to need once it has been tried.
func (r *cacheRoom) during(ctx context.Context, release string, try func() error) error {
	if r == nil {
		return try()
	}
	r.trials++
	r.used[release] = r.trials
	if err := r.makeRoom(release); err != nil {
		return err
	}
	if err := try(); err != nil || ctx.Err() != nil {
		return err
	}
	return r.makeRoom(release)
}

// makeRoom removes the longest unused releases, until the wanted one is there or would fit.
// It passes over those that another run is using, and goes on without room rather than break either off.
func (r *cacheRoom) makeRoom(wanted string) error {
	total, removable, err := r.survey(wanted)
	if err != nil {
		return err
	}
	for ; total > r.limit && len(removable) > 0; removable = removable[1:] {
		if err := r.cache.Remove(removable[0]); err == nil {
			total -= r.sizes[removable[0].Dir]
		} else if !errors.Is(err, install.ErrInUse) {
			return &engine.BrokenOff{Cause: err}
		}
	}
	if total > r.limit {
		r.log("with %s the cache takes %s, since nothing else in it can be removed now", wanted, humanize.Bytes(uint64(total)))
	}
	return nil
}

// survey gives the cache's size with the wanted release in it, and the other releases that may go, longest unused first.
func (r *cacheRoom) survey(wanted string) (total int64, others []*install.Installed, err error) {
	installed, err := r.cache.List()
	for _, release := range installed {
		if _, known := r.sizes[release.Dir]; !known {
			r.sizes[release.Dir] = release.Bytes()
		}
		total += r.sizes[release.Dir]
	}
	spare := slices.DeleteFunc(installed, func(release *install.Installed) bool { return !r.spare(release) })
	for _, release := range spare {
		r.largest = max(r.largest, r.sizes[release.Dir])
	}
	others = slices.DeleteFunc(slices.Clone(spare), func(release *install.Installed) bool { return release.Version == wanted })
	if len(others) == len(spare) {
		total += r.largest
	}
	slices.SortStableFunc(others, func(a, b *install.Installed) int { return cmp.Compare(r.used[a.Version], r.used[b.Version]) })
	return total, others, err
}
