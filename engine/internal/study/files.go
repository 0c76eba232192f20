package study

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing/fstest"

	"github.com/dyetrace/dyetrace/engine/internal/study/cueschema"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
	"github.com/dyetrace/dyetrace/schema"
)

// Location says where a study is.
type Location struct {
	// Root is the study's module or folder. The study reads nothing outside it.
	Root string `json:"-"`
	// Entry is the study's file or folder, from the root, with slashes.
	Entry string `json:"entry"`
	// Shown is the root as messages give it.
	Shown string `json:"shown"`
	// Stored says that the study is the copy in a results folder, which must open even if it is Vacuous.
	Stored bool `json:"-"`
}

// Locate finds the root of the study at a path.
func Locate(given string) (Location, error) {
	absolute, err := filepath.Abs(given)
	if err != nil {
		return Location{}, err
	}
	info, err := os.Stat(given)
	if err != nil {
		return Location{}, err
	}
	root := absolute
	if !info.IsDir() {
		root = filepath.Dir(absolute)
		if filepath.Ext(given) != ".cue" {
			return Location{}, fmt.Errorf("%s: a study is a folder, or a file whose name ends in .cue, in lower case", given)
		}
	}
	for dir := root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "cue.mod", "module.cue")); err == nil {
			root = dir
			break
		}
	}
	entry, err := filepath.Rel(root, absolute)
	if err != nil {
		return Location{}, err
	}
	up, err := filepath.Rel(absolute, root)
	return Location{Root: root, Entry: filepath.ToSlash(entry), Shown: filepath.Join(given, up)}, err
}

// Dir is the folder of the study's own files, from the root.
func (l Location) Dir() string {
	if path.Ext(l.Entry) == ".cue" {
		return path.Dir(l.Entry)
	}
	return l.Entry
}

// show is how messages name a file that is given from the root.
func (l Location) show(name string) string { return filepath.Join(l.Shown, filepath.FromSlash(name)) }

// SchemaDir is where a CUE module keeps the language, for imports.
const SchemaDir = "cue.mod/gen/" + schema.ImportPath

// ModuleFile makes a folder a CUE module.
const ModuleFile = "module: \"example.com/studies\"\nlanguage: version: \"v0.17.0\"\n"

// files is the file system that CUE loads from. It adds the schema and, if need
// be, a module file, and remembers what was read.
type files struct {
	disk    fs.FS
	virtual fstest.MapFS
	// parsed says that CUE has found the study's sources. As it looks for them it reads every file
	// in their folder, so until then the other files are shown as empty.
	parsed bool

	mu   sync.Mutex
	read map[string][]byte
	size int
	// refusal is kept because CUE reports any failure to open as a missing file.
	refusal error
}

func newFiles(disk fs.FS) *files {
	f := &files{disk: disk, virtual: fstest.MapFS{}, read: map[string][]byte{}}
	for name, source := range cueschema.Files() {
		f.virtual[SchemaDir+"/"+name] = &fstest.MapFile{Data: source}
	}
	if _, err := fs.Stat(disk, "cue.mod/module.cue"); err != nil {
		f.virtual["cue.mod/module.cue"] = &fstest.MapFile{Data: []byte(ModuleFile)}
	}
	return f
}

func (f *files) Stat(name string) (fs.FileInfo, error) {
	if info, err := fs.Stat(f.virtual, name); err == nil {
		return info, nil
	}
	info, err := fs.Stat(f.disk, name)
	return info, f.refuse(name, err)
}

func (f *files) Open(name string) (fs.File, error) {
	if f.virtual[name] != nil || strings.HasPrefix(name, SchemaDir) {
		return f.virtual.Open(name)
	}
	info, err := fs.Stat(f.disk, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f.virtual.Open(name)
	case !f.parsed && path.Ext(name) != ".cue" && (err != nil || !info.IsDir()):
		return fstest.MapFS{name: {}}.Open(name)
	case err != nil:
		return nil, f.refuse(name, err)
	case info.IsDir():
		return f.disk.Open(name)
	case !info.Mode().IsRegular():
		return nil, f.refuse(name, errors.New("it is not a regular file"))
	}
	data, err := f.load(name)
	if err != nil {
		return nil, f.refuse(name, err)
	}
	return fstest.MapFS{name: {Data: data}}.Open(name)
}

func (f *files) load(name string) ([]byte, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if data, ok := f.read[name]; ok {
		return data, nil
	}
	file, err := f.disk.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limits.StudyBytes-f.size+1)))
	f.size += len(data)
	if f.size > limits.StudyBytes {
		return nil, fmt.Errorf("the study's files pass the limit of %d MiB", limits.StudyBytes>>20)
	}
	f.read[name] = data
	return data, err
}

func (f *files) refuse(name string, err error) error {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.refusal = fmt.Errorf("%s: %w", name, err)
	}
	return err
}

// ReadSource reads one CUE file as UTF-8, within the limits of a study.
func ReadSource(name string) ([]byte, error) {
	if info, err := os.Stat(name); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || filepath.Ext(name) != ".cue" {
		return nil, fmt.Errorf("%s is not a file whose name ends in .cue", name)
	}
	data, err := newFiles(os.DirFS(filepath.Dir(name))).load(filepath.Base(name))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return jsondoc.UTF8(data)
}

// BaseName is a study's name without the folders above it, which are the machine's own.
func BaseName(location string) string {
	absolute, _ := filepath.Abs(location) // it fails only without a working folder
	return strings.TrimSuffix(filepath.Base(absolute), ".cue")
}
