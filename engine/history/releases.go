package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/internal/app/install"
	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/store/trials"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
	"github.com/dyetrace/dyetrace/engine/result"
)

// chooseReleases lists the range, and takes in what an earlier history knows.
func (h *historian) chooseReleases(ctx context.Context) error {
	earlier, err := h.readEarlier()
	if err != nil {
		return err
	}
	if earlier != nil {
		h.From = cmp.Or(h.From, slices.Concat(earlier.Range, earlier.Releases)[0])
	}
	h.history.Releases, err = h.releasesBetween(ctx, h.From, h.To)
	if err != nil {
		return err
	}
	if h.Shards > 0 {
		h.history.Narrow(h.Shard, h.Shards)
	}
	if earlier != nil {
		if earlier.Shard != h.history.Shard {
			return fmt.Errorf("the earlier history is of shard %q; give the same --shard", earlier.Shard)
		}
		if earlier.Range != nil && !slices.Equal(earlier.Range, h.history.Range) {
			return fmt.Errorf("the earlier shard is of the range %s; give the same --from and --to", strings.Join(earlier.Range, " to "))
		}
		if err := h.extend(ctx, earlier); err != nil {
			return err
		}
	}
	if len(h.history.Releases) > limits.Releases {
		return fmt.Errorf("the range passes the limit of %d releases", limits.Releases)
	}
	return nil
}

// readEarlier gives nil if there is nothing to go on with.
func (h *historian) readEarlier() (*trials.History, error) {
	if _, err := os.Stat(h.files[0]); err == nil && !h.Resume && !h.Overwrite {
		return nil, fmt.Errorf("%s holds an earlier history; pass --resume to go on with it, or --overwrite to replace it", h.Out)
	}
	for i, path := range slices.Backward(h.files) {
		if i == 0 && !h.Resume {
			break
		}
		earlier, err := trials.Read(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil && (earlier.Agent != h.agent.Name || earlier.App != h.history.App) {
			err = fmt.Errorf("%s is the history of agent %q on %s", path, earlier.Agent, earlier.App)
		} else if err == nil && i == 0 && !madeBy(h.study, h.Out, earlier) {
			err = fmt.Errorf("%s holds the history of another study, %q; name another folder, or pass --overwrite to replace it", h.Out, earlier.Title)
		}
		return earlier, err
	}
	return nil, nil
}

// extend joins the earlier history and the range, with the releases between them.
func (h *historian) extend(ctx context.Context, earlier *trials.History) error {
	for _, theirs := range earlier.Scenarios {
		own := h.history.Scenario(theirs.Name)
		switch {
		case own == nil && len(h.Scenarios) > 0:
			return fmt.Errorf("the earlier history has the scenario %q too; choose it, or leave out --scenario", theirs.Name)
		case own != nil && (own.Inputs != theirs.Inputs || earlier.Method != result.Method):
			h.Logf("scenario %s, or the way to measure it, has changed, so its history starts afresh", theirs.Name)
		}
	}
	if h.Retry {
		earlier.ForgetErrors()
	}
	asked := h.history.Releases
	h.history.Absorb(earlier)
	if all := h.history.Releases; h.Shards == 0 && (all[0] != asked[0] || all[len(all)-1] != asked[len(asked)-1]) {
		whole, err := h.releasesBetween(ctx, all[0], all[len(all)-1])
		h.history.Absorb(&trials.History{Releases: whole})
		return err
	}
	return nil
}

// releasesBetween lists the ends, and what the registry has between them, from the first end to the second.
func (h *historian) releasesBetween(ctx context.Context, from, to string) ([]string, error) {
	if !study.ValidVersion(from) || !study.ValidVersion(to) {
		return nil, errors.New(`--from and --to take an exact version, or "latest"`)
	}
	r, err := h.study.Loaded().Recipes.Read(h.history.App, recipe.Settings{Model: h.settings.Model})
	if err != nil {
		return nil, err
	}
	var ends []*semver.Version
	for _, end := range []string{from, to} {
		if end == study.Latest {
			end, err = install.SourceOf(r).Latest(ctx)
			if err != nil {
				return nil, &engine.BrokenOff{Cause: err}
			}
		}
		if r, err := h.study.Loaded().Recipes.Read(h.history.App, recipe.Settings{Version: end, Model: h.settings.Model}); err != nil || r.Refusal() != nil {
			return nil, cmp.Or(err, r.Refusal())
		}
		ends = append(ends, semver.MustParse(end))
	}
	if !ends[0].LessThan(ends[1]) {
		return nil, fmt.Errorf("--from %s is not before --to %s", ends[0], ends[1])
	}
	versions, err := install.SourceOf(r).Releases(ctx, ends[0])
	if err != nil {
		return nil, &engine.BrokenOff{Cause: err}
	}
	releases := []string{ends[0].String()}
	for _, version := range versions {
		if version.GreaterThan(ends[0]) && version.LessThan(ends[1]) {
			releases = append(releases, version.String())
		}
	}
	return append(releases, ends[1].String()), nil
}
