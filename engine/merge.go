package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Merge joins all shards of one study in a new results folder.
func Merge(dirs []string, out string, overwrite bool) (*result.Results, error) {
	shards, request, err := openShards(dirs)
	if err != nil {
		return nil, err
	}
	own, err := shards[0].Study()
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(shards, func(shard *Stored) bool { return shard.folder.Is(out) }) {
		return nil, fmt.Errorf("%s is one of the shards", out)
	}
	merged, err := resultsdir.Create(out, Options{Overwrite: overwrite}.existing())
	if err != nil {
		return nil, err
	}
	defer merged.Close()
	if err := errors.Join(merged.Begin(request, own.Files), merged.HideFromGit()); err != nil {
		return nil, &BrokenOff{err}
	}
	for _, shard := range shards {
		jobs, err := own.Plan(shard.folder.Request.Selection)
		if err != nil {
			return nil, err
		}
		for _, job := range jobs {
			c, err := shard.folder.Captures.Read(job.ID())
			if errors.Is(err, fs.ErrNotExist) {
				continue // it will count as not run
			} else if err != nil {
				return nil, err
			}
			if err := merged.Captures.Write(c); err != nil {
				return nil, &BrokenOff{err}
			}
		}
	}
	results, err := (&Stored{folder: merged, own: own}).Check(nil)
	if err != nil {
		return nil, err
	}
	return results, merged.WriteResults(results)
}

// openShards makes sure that the folders are all the shards of one run, and returns that run's request.
func openShards(dirs []string) (shards []*Stored, whole resultsdir.Request, err error) {
	byIndex := map[int]string{}
	versions := map[string]string{}
	var deliveries result.Deliveries
	for _, dir := range dirs {
		shard, err := Open(dir)
		if err != nil {
			return nil, whole, err
		}
		shards = append(shards, shard)
		request, first := shard.folder.Request, shards[0].folder.Request
		selection := request.Selection
		switch {
		case selection.Shards == 0:
			return nil, whole, fmt.Errorf("%s is not a shard: it was run without --shard", dir)
		case request.Digest != first.Digest:
			return nil, whole, fmt.Errorf("%s and %s are shards of different studies", dirs[0], dir)
		case selection.Shards != first.Selection.Shards || request.Live != first.Live ||
			!slices.Equal(selection.Agents, first.Selection.Agents) || !slices.Equal(selection.Scenarios, first.Selection.Scenarios):
			return nil, whole, fmt.Errorf("%s and %s were run with different --shard counts, --agent, --scenario or --live", dirs[0], dir)
		case byIndex[selection.Shard] != "":
			return nil, whole, fmt.Errorf("%s and %s are both shard %d/%d", byIndex[selection.Shard], dir, selection.Shard, selection.Shards)
		}
		for agent, version := range request.Versions {
			if other, known := versions[agent]; known && other != version {
				return nil, whole, fmt.Errorf("%s ran agent %q on %s, and another shard on %s", dir, agent, version, other)
			}
		}
		maps.Copy(versions, request.Versions)
		for scenario, agents := range request.Deliveries {
			for agent, delivery := range agents {
				deliveries.Set(scenario, agent, delivery)
			}
		}
		byIndex[selection.Shard] = dir
	}
	whole = shards[0].folder.Request
	var missing []string
	for i := 1; i <= whole.Selection.Shards && len(missing) < 100; i++ {
		if byIndex[i] == "" {
			missing = append(missing, fmt.Sprintf("%d/%d", i, whole.Selection.Shards))
		}
	}
	if len(missing) > 0 {
		return nil, whole, fmt.Errorf("these shards are missing: %s", strings.Join(missing, ", "))
	}
	whole.Selection.Shard, whole.Selection.Shards, whole.Versions, whole.Origin = 0, 0, versions, ""
	whole.Deliveries = deliveries
	return shards, whole, nil
}
