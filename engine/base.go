package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing/fstest"

	"github.com/dyetrace/dyetrace/engine/internal/store/findings"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Since lists the runs and expectations that the study adds, drops or alters since a git commit. It runs no app.
func (s *Study) Since(ctx context.Context, ref string) ([]result.Change, error) {
	if s.Bundled() {
		return nil, errors.New("a bundled study has no folder of its own; `dyetrace studies NAME > study.cue` makes a copy")
	}
	location := s.study.Location
	tree := &gitTree{ctx: ctx, dir: location.Root, files: fstest.MapFS{}, blobs: map[string]string{}}
	if err := tree.list(ref); err != nil {
		return nil, err
	}
	if _, err := fs.Stat(tree.files, location.Entry); err != nil || len(tree.files) == 0 {
		return study.Compare(nil, s.study), nil //nolint:nilerr // the study is new
	}
	location.Shown = ref + ":" + location.Shown
	before, err := study.LoadFS(tree, location)
	if err != nil {
		return nil, err
	}
	return study.Compare(before, s.study), nil
}

// Diff compares two results or findings by meaning. Each is a file, a folder that holds one,
// or a file in git: "REF:PATH", or "REF" for the other side's path.
func Diff(ctx context.Context, a, b string) ([]result.Change, error) {
	isPath := func(side string) bool {
		_, err := os.Stat(side)
		return !errors.Is(err, fs.ErrNotExist)
	}
	read := func(side, other string) (*findings.Findings, error) {
		if isPath(side) {
			return readFindings(side)
		}
		ref, name, hasPath := strings.Cut(side, ":")
		if _, theirs, inGit := strings.Cut(other, ":"); !hasPath && inGit && !isPath(other) {
			name = theirs
		} else if !hasPath {
			name = other
		}
		found, err := findingsAt(ctx, ref, name)
		if err != nil {
			return nil, fmt.Errorf("%s is no file or folder, and cannot be read from git: %w", side, err)
		}
		return found, nil
	}
	before, err := read(a, b)
	if err != nil {
		return nil, err
	}
	after, err := read(b, a)
	if err != nil {
		return nil, err
	}
	return findings.Diff(before, after), nil
}

// findingsAt reads the findings of a study, or a findings or results file, as they were at a commit.
func findingsAt(ctx context.Context, ref, name string) (*findings.Findings, error) {
	if filepath.Ext(name) != ".json" {
		name = findingsPath(name)
	}
	tree := &gitTree{ctx: ctx, dir: "."}
	if filepath.IsAbs(name) {
		tree.dir, name = filepath.Split(name)
	}
	data, err := tree.git("cat-file", "blob", "--end-of-options", ref+":./"+filepath.ToSlash(name))
	if err != nil {
		return nil, err
	}
	return findings.Decode(ref+":"+name, data)
}

// gitTree is a folder as it was at a commit. A file is fetched when it is opened.
type gitTree struct {
	ctx   context.Context
	dir   string
	files fstest.MapFS
	blobs map[string]string
}

func (t *gitTree) git(args ...string) ([]byte, error) {
	command := exec.CommandContext(t.ctx, "git", args...)
	command.Dir = t.dir
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return output, err
}

func (t *gitTree) list(ref string) error {
	listing, err := t.git("ls-tree", "-r", "-l", "-z", "--end-of-options", ref, ".")
	if err != nil {
		return err
	}
	for entry := range strings.SplitSeq(string(listing), "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		// The fields are mode, type, hash and size.
		if fields := strings.Fields(about); len(fields) == 4 && fields[1] == "blob" {
			if size, _ := strconv.Atoi(fields[3]); size <= limits.StudyBytes {
				t.files[path.Clean(name)], t.blobs[path.Clean(name)] = &fstest.MapFile{}, fields[2]
			}
		}
	}
	return nil
}

func (t *gitTree) Stat(name string) (fs.FileInfo, error) { return t.files.Stat(name) }

func (t *gitTree) Open(name string) (fs.File, error) {
	blob, isFile := t.blobs[name]
	if !isFile {
		return t.files.Open(name)
	}
	data, err := t.git("cat-file", "blob", blob)
	if err != nil {
		return nil, err
	}
	return fstest.MapFS{name: {Data: data}}.Open(name)
}
