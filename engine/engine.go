// Package engine loads studies, runs them, and opens their results. The packages audit, history and publish build on it.
//
// A program that runs studies must call ServeHelper first, because the engine
// starts its own binary as each app's sandbox, as each stdio server and as each hook.
package engine

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dyetrace/dyetrace/engine/internal/app/sandbox"
	"github.com/dyetrace/dyetrace/engine/internal/run"
	"github.com/dyetrace/dyetrace/engine/internal/server/oauth"
	"github.com/dyetrace/dyetrace/engine/internal/server/stub"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/store/site"
	"github.com/dyetrace/dyetrace/engine/internal/study"
)

// ServeHelper does a helper's work and exits, if the engine started this process as one.
func ServeHelper() {
	var err error
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == sandbox.WardenCommand:
		err = sandbox.Warden(args[1])
	case len(args) >= 3 && args[0] == sandbox.ConfineCommand:
		err = sandbox.Confine(args[1], args[2:])
	case len(args) == 3 && args[0] == stub.RelayCommand:
		err = stub.Relay(args[1], args[2])
	case len(args) == 2 && args[0] == run.HookCommand:
		err = run.PrintHook(args[1])
	case len(args) == 2 && args[0] == oauth.BrowserCommand:
		err = oauth.Browse(args[1])
	default:
		return
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "dyetrace %s: %v\n", os.Args[1], err)
		os.Exit(1)
	}
	os.Exit(0)
}

// Problems is the error for a bad study: each has a file, a line and a cause.
type Problems = study.Problems

// Selection is a part of a study's runs. The zero Selection is all but those of extra agents.
type Selection = study.Selection

// BrokenOff is a failure of the machine, such as a full disk, as opposed to bad input.
type BrokenOff struct{ Cause error }

func (e *BrokenOff) Error() string { return e.Cause.Error() }
func (e *BrokenOff) Unwrap() error { return e.Cause }

// Study is a valid study. It never changes: other versions and pins are Options of a run.
type Study struct {
	study *study.Study
	// baselinePath is the file with what the study found before.
	baselinePath string
	// bundled holds the files of a bundled study, and is nil for any other.
	bundled fs.FS
	// site is what a published study was run with, and nil for any other study.
	site *resultsdir.Request
}

// Of wraps a study that one of dyetrace's own packages has generated.
func Of(loaded *study.Study) *Study { return &Study{study: loaded} }

// Loaded gives dyetrace's own packages the study's contents, which they must not change.
func (s *Study) Loaded() *study.Study { return s.study }

// Published gives the selection that a site's study was run with. It reports false for any other study.
func (s *Study) Published() (Selection, bool) {
	if s.site == nil {
		return Selection{}, false
	}
	return s.site.Selection, true
}

// Load reads and checks the study in a .cue file, a folder or a published site, or the bundled
// study of that name. It starts nothing and uses no network. If the study's CUE passes the
// limits, its evaluation goes on in the background, so the program should exit.
func Load(path string) (*Study, error) {
	if isBundled(path) {
		return loadBundled(path)
	}
	if site.Is(path) {
		return loadSite(path)
	}
	location, err := study.Locate(path)
	if err != nil {
		return nil, err
	}
	loaded, err := study.Load(location)
	if err != nil {
		return nil, err
	}
	return &Study{study: loaded, baselinePath: findingsPath(filepath.Clean(path))}, nil
}

// loadSite reads a published study. Its runs are held to the packages that the site names.
func loadSite(dir string) (*Study, error) {
	f, err := resultsdir.Open(dir)
	if err != nil {
		return nil, err
	}
	f.Request.Study.Shown = f.Path(resultsdir.StudyName)
	loaded, err := f.Study()
	if err != nil {
		return nil, err
	}
	for agent, version := range f.Request.Versions {
		if !study.ValidVersion(version) {
			return nil, fmt.Errorf("%s is damaged: agent %q has the version %q", f.Path(resultsdir.RequestName), agent, version)
		}
	}
	return &Study{study: loaded, baselinePath: f.Path(resultsdir.ResultsName), site: &f.Request}, nil
}

// Untrusted lists what the study would run or set on its own say, which Run refuses without Trust.
func (s *Study) Untrusted() Problems { return s.study.Untrusted }

// Notes lists what is valid in the study, but may not mean what its author thinks.
func (s *Study) Notes() Problems { return s.study.Notes }

// DefaultOut is where the command puts results folders. Once it holds one, it tells git to ignore all of it.
const DefaultOut = resultsdir.DefaultParent
