// Package resultsdir lays out a results folder:
//
//	run.json      what was asked for
//	study/        a copy of every file that the study reads
//	captures/     one capture for each finished run
//	results.json  the runs and verdicts
//	audit.json    what an audit adds
//	fixed*        what trying fixes adds: recordings, a patch, and the results folder that proves them
package resultsdir

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/store/upgrade"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Format is the version of the run.json that this release writes.
const Format = 1

// The names in a folder.
const (
	RequestName  = "run.json"
	StudyName    = "study"
	CapturesName = "captures"
	ResultsName  = "results.json"
	AuditName    = "audit.json"
	FixedName    = "fixed"
)

// Request is what a folder's runs were made for.
type Request struct {
	Format int            `json:"format"`
	Study  study.Location `json:"study"`
	// Origin is the study's path from this folder. It is "" in a site, in merged results and for a bundled study.
	Origin string `json:"origin,omitempty"`
	// Digest identifies the study's files.
	Digest    string          `json:"digest"`
	Selection study.Selection `json:"selection"`
	Live      bool            `json:"live"`
	// Versions are the agents' exact versions.
	Versions map[string]string `json:"versions"`
	// Deliveries are from the rehearsals before live runs.
	Deliveries result.Deliveries `json:"deliveries,omitempty"`
}

// Folder is an open results folder.
type Folder struct {
	Dir      string
	Request  Request
	Captures *capture.Store
	lock     *flock.Flock
}

// At is the folder at a path, with nothing read yet.
func At(dir string) *Folder {
	return &Folder{Dir: dir, Captures: capture.NewStore(filepath.Join(dir, CapturesName))}
}

// Path is the path of something in the folder.
func (f *Folder) Path(name string) string { return filepath.Join(f.Dir, name) }

// Open opens a folder for reading.
func Open(dir string) (*Folder, error) {
	f := At(dir)
	err := jsondoc.ReadFile(f.Path(RequestName), "results folder", Format, &f.Request)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not a results folder: it has no %s", dir, RequestName)
	}
	return f, err
}

// Existing says what to do with a folder's earlier results.
type Existing int

// The choices.
const (
	Refuse Existing = iota
	Keep
	Replace
)

// Create locks a folder for writing, making it if need be.
func Create(dir string, existing Existing) (*Folder, error) {
	f := At(dir)
	if err := MakeFolder(dir); err != nil {
		return nil, err
	}
	if err := f.Lock(); err != nil {
		return nil, err
	}
	if err := f.admit(existing); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// MakeFolder makes a folder for results of any kind.
func MakeFolder(dir string) error {
	if err := hideDefaultParent(dir); err != nil {
		return err
	}
	return os.MkdirAll(dir, 0o755)
}

// MakePrivate makes a folder that only its user can open and that git ignores. One that holds other things than results stays as it is.
func MakePrivate(dir string) error {
	entries, _ := os.ReadDir(dir) // it may not exist
	own := []string{RequestName, StudyName, CapturesName, ResultsName, AuditName, ".lock", ".gitignore"}
	isOther := func(entry fs.DirEntry) bool {
		return !slices.Contains(own, entry.Name()) && !strings.HasPrefix(entry.Name(), FixedName)
	}
	if _, err := Open(dir); err != nil && len(entries) > 0 || slices.ContainsFunc(entries, isOther) {
		return nil
	}
	if err := errors.Join(MakeFolder(dir), os.Chmod(dir, 0o700)); err != nil {
		return err
	}
	if _, err := os.Lstat(filepath.Join(dir, ".gitignore")); err == nil {
		return nil
	}
	return WriteFile(filepath.Join(dir, ".gitignore"), []byte(ignoreAll))
}

// Lock keeps other commands from writing to the folder until Close.
func (f *Folder) Lock() error {
	f.lock = flock.New(f.Path(".lock"))
	locked, err := f.lock.TryLock()
	if err == nil && !locked {
		return fmt.Errorf("%s is in use by another dyetrace", f.Dir)
	}
	return err
}

// Close releases the lock.
func (f *Folder) Close() {
	if f.lock != nil {
		f.lock.Close()
	}
}

func (f *Folder) admit(existing Existing) error {
	if _, err := os.Stat(f.Path(RequestName)); err != nil {
		for _, name := range []string{StudyName, CapturesName, ResultsName, AuditName} {
			if _, err := os.Lstat(f.Path(name)); err == nil {
				return fmt.Errorf("%s is not a results folder, and its %s is in the way", f.Dir, name)
			}
		}
		return nil
	}
	if existing == Refuse {
		return fmt.Errorf("%s holds earlier results; pass --resume to go on with them, or --overwrite to replace them", f.Dir)
	}
	if err := jsondoc.ReadFile(f.Path(RequestName), "results folder", Format, &f.Request); err != nil || existing == Keep {
		return err
	}
	f.Request = Request{}
	return os.RemoveAll(f.Path(CapturesName))
}

// Begin stores the request and the study. Results that were there are out of date from now on.
func (f *Folder) Begin(request Request, files map[string][]byte) error {
	request.Format = Format
	f.Request = request
	if err := errors.Join(f.removeFixes(), f.WriteRequest(), os.RemoveAll(f.Path(ResultsName)),
		os.RemoveAll(f.Path(AuditName)), os.RemoveAll(f.Path(StudyName))); err != nil {
		return err
	}
	for name, data := range files {
		if err := WriteFile(filepath.Join(f.Dir, StudyName, filepath.FromSlash(name)), data); err != nil {
			return err
		}
	}
	return os.MkdirAll(f.Path(CapturesName), 0o755)
}

// WriteRequest stores the request as it is now.
func (f *Folder) WriteRequest() error { return jsondoc.WriteFile(f.Path(RequestName), f.Request) }

// removeFixes removes what the folder's audit says that it wrote for its fixes.
func (f *Folder) removeFixes() (err error) {
	var audit struct{ Fixes *result.Fixes }
	if jsondoc.ReadFile(f.Path(AuditName), "audit", result.AuditFormat, &audit) != nil || audit.Fixes == nil {
		return nil //nolint:nilerr // without an audit there are no fixes
	}
	for _, name := range append(audit.Fixes.Files, FixedName) {
		if name == filepath.Base(name) && strings.HasPrefix(name, FixedName) {
			err = errors.Join(err, os.RemoveAll(f.Path(name)))
		}
	}
	return err
}

// HideFromGit keeps the captures, which hold the apps' own prompts, out of version control.
func (f *Folder) HideFromGit() error {
	return WriteFile(filepath.Join(f.Dir, CapturesName, ".gitignore"), []byte(ignoreAll))
}

const ignoreAll = "*\n"

// DefaultParent is the folder in which results go unless the user names another.
const DefaultParent = ".dyetrace"

// hideDefaultParent keeps the whole of DefaultParent out of version control, if a folder lies within it.
func hideDefaultParent(dir string) error {
	first, _, _ := strings.Cut(filepath.ToSlash(filepath.Clean(dir)), "/")
	rules := filepath.Join(DefaultParent, ".gitignore")
	if _, err := os.Stat(rules); first != DefaultParent || filepath.Clean(dir) == DefaultParent || err == nil {
		return nil
	}
	return WriteFile(rules, []byte(ignoreAll))
}

// WriteFile writes a file, and the folders above it.
func WriteFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}

// Study loads the folder's copy of the study. Positions name the files as they were when it ran.
func (f *Folder) Study() (*study.Study, error) {
	location := f.Request.Study
	location.Root, location.Stored = f.Path(StudyName), true
	return study.Load(location)
}

// WriteResults writes results.json, a run to a line, without holding the text in memory.
func (f *Folder) WriteResults(results *result.Results) error {
	file, err := renameio.NewPendingFile(f.Path(ResultsName), renameio.WithPermissions(0o644), renameio.WithTempDir(f.Dir))
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // it has nothing to do after the rename, and the first error matters before
	head := *results
	head.Runs = []result.Run{}
	out := bufio.NewWriter(file)
	out.Write(bytes.TrimSuffix(jsondoc.Indented(head), []byte("]\n}\n")))
	separator := "\n    "
	for i := range results.Runs {
		out.WriteString(separator + string(jsondoc.Of(&results.Runs[i])))
		separator = ",\n    "
	}
	out.WriteString("\n  ]\n}\n")
	if err := out.Flush(); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// ReadResults reads a results file.
func ReadResults(path string) (*result.Results, error) {
	var results result.Results
	if err := jsondoc.ReadFile(path, "results file", result.Format, &results); err != nil {
		return nil, err
	}
	if results.Runs == nil {
		return nil, fmt.Errorf("%s is not a results file: it has no runs", path)
	}
	upgrade.Results(&results)
	return &results, nil
}

// Is reports whether a path leads to this folder.
func (f *Folder) Is(dir string) bool {
	own, ownErr := os.Stat(f.Dir)
	other, otherErr := os.Stat(dir)
	return ownErr == nil && otherErr == nil && os.SameFile(own, other)
}
