package publish

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/store/site"
)

// staging is a hidden folder beside the site, in which the site is built.
type staging struct {
	dir string
	// mu keeps a write from making folders anew once the staging is discarded.
	mu        sync.RWMutex
	discarded bool
}

// guard runs a write that may make folders, unless the staging is gone.
func (s *staging) guard(write func() error) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.discarded {
		return context.Canceled
	}
	return write()
}

// write writes a file within the staging, and the folders above it.
func (s *staging) write(path string, data []byte) error {
	return s.guard(func() error { return resultsdir.WriteFile(path, data) })
}

// discard renames the folder first, so that a build which is still at work can put nothing more into it.
func (s *staging) discard() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.discarded = true
	if os.Rename(s.dir, s.dir+"-discarded") == nil {
		os.RemoveAll(s.dir + "-discarded")
	}
}

// stage has a site built aside, and then moves it into Out. If ctx ends, it returns at once and leaves Out as it was.
func (o Options) stage(ctx context.Context, build func(*staging) error) error {
	out := filepath.Clean(o.Out)
	if entries, _ := os.ReadDir(out); slices.ContainsFunc(entries, isVisible) && (!o.Overwrite || !site.Is(out) && !site.IsAtlas(out)) {
		return fmt.Errorf("%s is not empty; --overwrite replaces an earlier site, and nothing else", out)
	}
	if err := os.MkdirAll(filepath.Dir(out), 0o755); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(filepath.Dir(out), ".publish-")
	if err != nil {
		return err
	}
	aside := &staging{dir: dir}
	defer aside.discard()
	built := make(chan error, 1)
	go func() { built <- build(aside) }()
	select {
	case err = <-built:
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	if err != nil {
		return err
	}
	return replaceContents(out, dir)
}

func isVisible(entry fs.DirEntry) bool { return !strings.HasPrefix(entry.Name(), ".") }

// replaceContents moves a staged site in. What the earlier site did not bring, such as a .git or a CNAME, stays.
func replaceContents(out, staging string) error {
	staged, err := os.ReadDir(staging)
	if err := errors.Join(err, os.MkdirAll(out, 0o755)); err != nil {
		return err
	}
	outdated := []string{resultsdir.AuditName, site.ArchiveName}
	if earlier, err := site.ReadManifest(out); err == nil {
		for name := range earlier.Files {
			top, _, _ := strings.Cut(name, "/")
			outdated = append(outdated, top)
		}
	}
	present, err := os.ReadDir(out)
	for _, entry := range present {
		isStaged := slices.ContainsFunc(staged, func(other fs.DirEntry) bool { return other.Name() == entry.Name() })
		if isVisible(entry) && (isStaged || slices.Contains(outdated, entry.Name())) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(out, entry.Name())))
		}
	}
	for _, entry := range slices.DeleteFunc(staged, func(entry fs.DirEntry) bool { return !isVisible(entry) }) {
		err = errors.Join(err, os.Rename(filepath.Join(staging, entry.Name()), filepath.Join(out, entry.Name())))
	}
	return err
}
