package history

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/store/trials"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/result"
)

// trialsName is the folder, within a history's, that has the results of each release.
const trialsName = "releases"

// Is reports whether a path is a history's folder, or any file.
func Is(path string) bool {
	info, err := os.Stat(File(path))
	return err == nil && !info.IsDir()
}

// File is the path of a history's file, given that or its folder.
func File(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, trials.Name)
	}
	return path
}

// Read reads a history's folder or its file.
func Read(path string) (*result.History, error) {
	stored, err := trials.Read(File(path))
	if err != nil {
		return nil, err
	}
	return stored.Summary(), nil
}

// claimFolder makes a folder ready for a history. Only an earlier history's trials are ever removed.
func claimFolder(dir string, overwrite bool) error {
	_, err := os.Lstat(filepath.Join(dir, trialsName))
	switch hasTrials := err == nil; {
	case hasTrials && !Is(dir):
		return fmt.Errorf("%s is not a history's folder, and its %s is in the way", dir, trialsName)
	case hasTrials && overwrite:
		if err := os.RemoveAll(filepath.Join(dir, trialsName)); err != nil {
			return err
		}
	}
	return resultsdir.MakeFolder(dir)
}

// Merge joins all shards of one history in a new folder.
func Merge(paths []string, out string, overwrite bool) (*result.History, error) {
	var names []string
	shards, pathOf := map[string]*trials.History{}, map[*trials.History]string{}
	for _, path := range paths {
		shard, err := trials.Read(File(path))
		if err != nil {
			return nil, err
		}
		names, shards[shard.Shard], pathOf[shard] = append(names, shard.Shard), shard, path
	}
	var whole, before *trials.History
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
	if Is(out) && !overwrite {
		return nil, fmt.Errorf("%s holds an earlier history; pass --overwrite to replace it", out)
	}
	if err := claimFolder(out, false); err != nil {
		return nil, err
	}
	whole.Shard, whole.Range = "", nil
	return whole.Summary(), resultsdir.WriteFile(filepath.Join(out, trials.Name), whole.Text())
}

// Resumes reports whether a folder has a history of this study, for the agent and the shard of a selection.
func Resumes(s *engine.Study, dir string, selection engine.Selection) bool {
	earlier, err := trials.Read(File(dir))
	return err == nil && len(selection.Agents) == 1 && earlier.Agent == selection.Agents[0] && earlier.Shard == selection.ShardName() && madeBy(s, dir, earlier)
}

// madeBy reports whether a history is of a study. It goes by the folder's trials or, if a merge left none, by names.
func madeBy(s *engine.Study, dir string, earlier *trials.History) bool {
	for _, release := range earlier.Releases {
		if f, err := resultsdir.Open(filepath.Join(dir, trialsName, release, "1")); err == nil {
			return s.Made(f)
		}
	}
	return earlier.Study == study.BaseName(s.Loaded().Location.Shown) && earlier.Title == s.Loaded().Title
}
