package engine

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/dyetrace/dyetrace/engine/internal/store/history"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/result"
)

// trialsName is the folder, within a history's, that has the results of each release.
const trialsName = "releases"

// IsHistory reports whether a path is a history's folder, or any file.
func IsHistory(path string) bool {
	info, err := os.Stat(historyFile(path))
	return err == nil && !info.IsDir()
}

// historyFile takes a history's folder or its file.
func historyFile(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, history.Name)
	}
	return path
}

// ReadHistory reads a history's folder or its file.
func ReadHistory(path string) (*result.History, error) {
	stored, err := history.Read(historyFile(path))
	if err != nil {
		return nil, err
	}
	return stored.Summary(), nil
}

// claimHistoryFolder makes a folder ready for a history. Only an earlier history's trials are ever removed.
func claimHistoryFolder(dir string, overwrite bool) error {
	_, err := os.Lstat(filepath.Join(dir, trialsName))
	switch hasTrials := err == nil; {
	case hasTrials && !IsHistory(dir):
		return fmt.Errorf("%s is not a history's folder, and its %s is in the way", dir, trialsName)
	case hasTrials && overwrite:
		if err := os.RemoveAll(filepath.Join(dir, trialsName)); err != nil {
			return err
		}
	}
	return resultsdir.MakeFolder(dir)
}

// MergeHistories joins all shards of one history in a new folder.
func MergeHistories(paths []string, out string, overwrite bool) (*result.History, error) {
	var names []string
	shards, pathOf := map[string]*history.History{}, map[*history.History]string{}
	for _, path := range paths {
		shard, err := history.Read(historyFile(path))
		if err != nil {
			return nil, err
		}
		names, shards[shard.Shard], pathOf[shard] = append(names, shard.Shard), shard, path
	}
	var whole, before *history.History
	for i := range paths {
		wanted := fmt.Sprintf("%d/%d", i+1, len(paths))
		shard := shards[wanted]
		if shard == nil {
			return nil, fmt.Errorf("these are the shards %q, so %s is missing or there are more", names, wanted)
		}
		if whole == nil {
			whole = shard
		} else if err := whole.Append(shard); err != nil {
			return nil, fmt.Errorf("%s and %s %w", pathOf[before], pathOf[shard], err)
		}
		before = shard
	}
	if IsHistory(out) && !overwrite {
		return nil, fmt.Errorf("%s holds an earlier history; pass --overwrite to replace it", out)
	}
	if err := claimHistoryFolder(out, false); err != nil {
		return nil, err
	}
	whole.Shard, whole.Range = "", nil
	return whole.Summary(), resultsdir.WriteFile(filepath.Join(out, history.Name), whole.Text())
}
