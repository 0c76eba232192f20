package site

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"
)

// ArchiveName is that of the one file that holds a whole site. It holds the manifest, so the manifest cannot list it.
const ArchiveName = "site.zip"

// Pack writes the archive of a sealed site.
func (m *Manifest) Pack(dir string) error {
	file, err := os.Create(filepath.Join(dir, ArchiveName))
	if err != nil {
		return err
	}
	archive := zip.NewWriter(file)
	// The files are packed one after another, so they can share a compressor.
	quickest, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	archive.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) {
		quickest.Reset(out)
		return quickest, nil
	})
	for _, name := range m.packed() {
		err = errors.Join(err, addFile(archive, dir, name))
	}
	return errors.Join(err, archive.Close(), file.Close())
}

func (m *Manifest) packed() []string {
	return append(slices.Sorted(maps.Keys(m.Files)), ManifestName)
}

func addFile(archive *zip.Writer, dir, name string) error {
	file, err := os.Open(filepath.Join(dir, filepath.FromSlash(name)))
	if err != nil {
		return err
	}
	defer file.Close()
	entry, err := archive.Create(name)
	if err == nil {
		_, err = io.Copy(entry, file)
	}
	return err
}

// checkArchive lists how the archive differs from the site's files, whose hashes are given. A site that was unpacked from it has none.
func checkArchive(dir string, found map[string]string) (differences []string) {
	archive, err := zip.OpenReader(filepath.Join(dir, ArchiveName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return []string{ArchiveName + " cannot be read: " + err.Error()}
	}
	defer archive.Close()
	lacking := maps.Clone(found)
	for _, entry := range archive.File {
		// The sizes come first, so that no entry is unpacked that is larger than the site's file.
		info, err := fs.Stat(os.DirFS(dir), entry.Name)
		if err != nil || info.Size() != entry.FileInfo().Size() || lacking[entry.Name] != hashOf(entry.Open()) {
			differences = append(differences, ArchiveName+" holds a version of "+entry.Name+" that is not the site's")
		}
		delete(lacking, entry.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(lacking)) {
		differences = append(differences, ArchiveName+" lacks "+name)
	}
	return differences
}
