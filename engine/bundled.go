package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/scenarios"
)

// BundledStudy is a study that comes with dyetrace. Load takes its name in place of a path.
type BundledStudy struct {
	Name, Title string
	// Runs is the number of its runs, without those of extra agents.
	Runs int
	// NeedsTrust and NeedsLive say that it needs Options.Trust or Options.Live.
	NeedsTrust, NeedsLive bool
}

// BundledNames lists the names of the bundled studies.
func BundledNames() (names []string) {
	entries, _ := scenarios.Files.ReadDir(".") // the root of an embedded file system exists
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// Bundled describes the bundled studies.
func Bundled() (all []BundledStudy, err error) {
	for _, name := range BundledNames() {
		s, err := loadBundled(name)
		if err != nil {
			return nil, err
		}
		described := BundledStudy{Name: name, Title: s.study.Title, NeedsTrust: len(s.study.Untrusted) > 0}
		for _, scenario := range s.study.Scenarios {
			described.Runs += scenario.Repeats * len(slices.DeleteFunc(slices.Clone(scenario.Agents), func(agent *study.Agent) bool { return agent.Extra }))
			described.NeedsLive = described.NeedsLive || scenario.Live
		}
		all = append(all, described)
	}
	return all, nil
}

// BundledSource is the CUE of a bundled study.
func BundledSource(name string) ([]byte, error) {
	if !slices.Contains(BundledNames(), name) {
		return nil, fmt.Errorf("there is no bundled study %q; they are %s", name, strings.Join(BundledNames(), ", "))
	}
	return scenarios.Files.ReadFile(name + "/study.cue")
}

// isBundled reports whether a path stands for a bundled study. A file or folder of that name comes first.
func isBundled(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist) && slices.Contains(BundledNames(), path)
}

func loadBundled(name string) (*Study, error) {
	files, err := fs.Sub(scenarios.Files, name)
	if err != nil {
		return nil, err
	}
	loaded, err := study.LoadFS(files, study.Location{Entry: ".", Shown: name})
	if err != nil {
		return nil, err
	}
	return &Study{study: loaded, bundled: files, baselinePath: "the bundled findings of " + name}, nil
}

// Bundled reports whether the study is one that comes with dyetrace, and so has no files that could be changed.
func (s *Study) Bundled() bool { return s.bundled != nil }
