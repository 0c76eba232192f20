package engine

import (
	"fmt"
	"path/filepath"
	"sync/atomic"

	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/result"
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

// Made reports whether a folder's results are of this study, as it is now or as it was before an edit.
func (s *Study) Made(f *resultsdir.Folder) bool {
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
	case !s.Made(f):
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
	return err == nil && s.Made(f) && f.Request.Live == live
}

// reuseAll enters the runs that need not be made: first those in the folder that is resumed, and then those in the cache.
func (l *ledger) reuseAll(agents agentSetups, options Options) error {
	// reuse enters a capture if a new run would start the app in the same way.
	reuse := func(i int, c *capture.Capture) bool {
		agent := agents[l.jobs[i].Agent]
		isGood := c != nil && agent.wouldRepeat(c)
		if isGood {
			l.enter(i, c)
		}
		return isGood
	}
	var kept, cached atomic.Int64
	err := l.each(func(i int) error {
		job, agent := l.jobs[i], agents[l.jobs[i].Agent]
		if options.Resume {
			// A run with an error or a damaged capture is made again, like a missing one.
			if c, err := l.folder.Captures.Read(job.ID()); err == nil && reuse(i, c) && l.runs[i].Status == result.OK {
				kept.Add(1)
				return nil
			}
		}
		if options.Cache == nil || agent.err != nil {
			return nil //nolint:nilerr // the run itself reports an app that could not be set up
		}
		c, isOld := options.Cache.find(job, agent)
		if l.settled[i] = reuse(i, c); !l.settled[i] {
			return nil
		}
		if isOld {
			cached.Add(1)
		}
		return l.folder.Captures.Write(c)
	})
	if kept.Load() > 0 {
		options.Logf("keeping %d finished runs; %d to make", kept.Load(), len(l.pending()))
	}
	if cached.Load() > 0 {
		options.Logf("reusing %d runs of an earlier audit of the same recording; %d to make", cached.Load(), len(l.pending()))
	}
	return err
}
