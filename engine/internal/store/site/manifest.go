// Package site holds what a published site has beyond a results folder: a
// manifest of hashes, and the scrubbing that keeps private strings out.
package site

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Format is the version of the manifests that this release writes.
const Format = 1

// The files that only a site has.
const (
	ManifestName = "manifest.json"
	PageName     = "index.html"
)

// Manifest lists a site's files.
type Manifest struct {
	Format int `json:"format"`
	// Masked says that the apps' own text was taken out of the captures.
	Masked bool `json:"masked"`
	// Reproduce is the command that repeats the study, from the site's folder.
	Reproduce string `json:"reproduce"`
	// Generator is the version of the dyetrace that made the site. It can be "" in a site of method 1.
	Generator string `json:"generator,omitempty"`
	// Atlas is nil for the site of one study.
	Atlas *Sources `json:"atlas,omitempty"`
	// Files has the SHA-256 of every other file.
	Files map[string]string `json:"files"`
}

// Sources name the studies and the history files of an atlas, in its order.
type Sources struct {
	Studies   []string `json:"studies"`
	Histories []string `json:"histories"`
}

// IsAtlas reports whether a folder is a published atlas.
func IsAtlas(dir string) bool {
	manifest, err := ReadManifest(dir)
	return err == nil && manifest.Atlas != nil
}

// Is reports whether a folder is the published site of one study.
func Is(dir string) bool {
	_, manifest := os.Stat(filepath.Join(dir, ManifestName))
	_, page := os.Stat(filepath.Join(dir, PageName))
	_, request := os.Stat(filepath.Join(dir, "run.json"))
	return request == nil && (manifest == nil || page == nil)
}

// Seal hashes the site's files and writes the manifest.
func (m *Manifest) Seal(dir string) (err error) {
	m.Files, err = hashes(dir)
	if err != nil {
		return err
	}
	delete(m.Files, ManifestName)
	m.Format = Format
	return jsondoc.WriteFile(filepath.Join(dir, ManifestName), m)
}

// ReadManifest reads a site's manifest.
func ReadManifest(dir string) (*Manifest, error) {
	var manifest Manifest
	err := jsondoc.ReadFile(filepath.Join(dir, ManifestName), "manifest", Format, &manifest)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not a published site: it has no %s", dir, ManifestName)
	}
	if err == nil && manifest.Atlas != nil {
		for _, name := range slices.Concat(manifest.Atlas.Studies, manifest.Atlas.Histories) {
			if !filepath.IsLocal(name) || filepath.Base(name) != name || name == "." {
				return nil, fmt.Errorf("%s is damaged: %q is not the name of a study or a history", filepath.Join(dir, ManifestName), name)
			}
		}
	}
	return &manifest, err
}

// Check lists the files that differ from the manifest.
func (m *Manifest) Check(dir string) (differences []string, err error) {
	found, err := hashes(dir)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(m.Files)) {
		if hash, ok := found[name]; !ok {
			differences = append(differences, name+" is missing")
		} else if hash != m.Files[name] {
			differences = append(differences, name+" does not have its hash in the manifest")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if _, listed := m.Files[name]; !listed && name != ManifestName {
			differences = append(differences, name+" is not in the manifest")
		}
	}
	return append(differences, checkArchive(dir, found)...), nil
}

// hashes passes over the archive, and over hidden names at the top, such as .git and .nojekyll, which hosting adds.
func hashes(dir string) (map[string]string, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	found := map[string]string{}
	return found, fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		hidden := name != "." && strings.HasPrefix(name, ".")
		switch {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir() || name == ArchiveName:
			return nil
		case !entry.Type().IsRegular():
			found[name] = "not a regular file"
			return nil
		}
		file, err := root.Open(name)
		found[name] = hashOf(file, err)
		return err
	})
}

// hashOf takes the outcome of opening a file. What cannot be read has no hash.
func hashOf(file io.ReadCloser, err error) string {
	hash := sha256.New()
	if err == nil {
		defer file.Close()
		_, err = io.Copy(hash, file)
	}
	if err != nil {
		return "unreadable"
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
