package engine

import (
	"fmt"
	"path/filepath"

	"github.com/dyetrace/dyetrace/engine/internal/store/history"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
)

// originFrom is the path of the study as seen from a results folder. Unlike the path that the user typed,
// it is the same from any working folder, and after the whole project has moved.
func (s *Study) originFrom(dir string) string {
	if s.study.Location.Root == "" { // it is bundled, or an audit's
		return ""
	}
	resolved := func(path string) string {
		path, _ = filepath.Abs(path) // it fails only without a working folder
		path, _ = filepath.EvalSymlinks(path)
		return path
	}
	origin, _ := filepath.Rel(resolved(dir), resolved(filepath.Join(s.study.Location.Root, s.study.Location.Entry))) // "" tells nothing
	return origin
}

// made reports whether a folder's results are of this study, as it is now or as it was before an edit.
func (s *Study) made(f *resultsdir.Folder) bool {
	request, own := f.Request, s.study.Location
	if request.Origin == "" {
		return request.Digest == s.study.Digest() || request.Study.Shown == own.Shown && request.Study.Entry == own.Entry
	}
	return request.Digest == s.study.Digest() || request.Origin == s.originFrom(f.Dir)
}

// checkResume refuses to resume in a folder if the runs would replace another study's results, or live ones.
func (s *Study) checkResume(f *resultsdir.Folder, live bool) error {
	switch {
	case f.Request.Digest == "": // it has none
	case !s.made(f):
		return fmt.Errorf("%s holds the results of another study, %s; name another folder, or pass --overwrite to replace them",
			f.Dir, filepath.Join(f.Request.Study.Shown, f.Request.Study.Entry))
	case f.Request.Live && !live:
		return fmt.Errorf("%s holds live results, which scripted runs would replace; pass --live, or name another folder", f.Dir)
	}
	return nil
}

// Resumes reports whether a folder has results of this study, with the same kind of model.
func (s *Study) Resumes(dir string, live bool) bool {
	f, err := resultsdir.Open(dir)
	return err == nil && s.made(f) && f.Request.Live == live
}

// ResumesHistory reports whether a folder has a history of this study, for the agent and the shard of a selection.
func (s *Study) ResumesHistory(dir string, selection Selection) bool {
	earlier, err := history.Read(historyFile(dir))
	return err == nil && len(selection.Agents) == 1 && earlier.Agent == selection.Agents[0] && earlier.Shard == shardName(selection) && s.madeHistory(dir, earlier)
}

// madeHistory goes by the folder's trials. One that has none, as after a merge, can only go by names.
func (s *Study) madeHistory(dir string, earlier *history.History) bool {
	for _, release := range earlier.Releases {
		if f, err := resultsdir.Open(filepath.Join(dir, trialsName, release, "1")); err == nil {
			return s.made(f)
		}
	}
	return earlier.Study == baseName(s.study.Location.Shown) && earlier.Title == s.study.Title
}

// shardName is "I/N", or "" for a selection that is no shard.
func shardName(selection Selection) string {
	if selection.Shards == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", selection.Shard, selection.Shards)
}
