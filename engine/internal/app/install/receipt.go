package install

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// The receipt is the file that marks a finished install.
const (
	receiptName   = "receipt.json"
	receiptFormat = 1
)

// Installed is a release in the cache, as its receipt describes it.
type Installed struct {
	Format       int          `json:"format"`
	App          string       `json:"app"`
	Version      string       `json:"version"`
	Package      string       `json:"package"`
	Integrity    string       `json:"integrity"`
	Dependencies Dependencies `json:"dependencies,omitempty"`
	// Released is the release's day. It is nil until the source has been asked, and "" if that could not say.
	Released *string `json:"released,omitempty"`
	// AsOf is the day whose dependencies it has, if they were chosen by date.
	AsOf string `json:"asOf,omitempty"`
	// OmitOptional says that optional dependencies were left out.
	OmitOptional bool `json:"omitOptional,omitempty"`
	// Executable is relative to Dir. It is "" for an SDK.
	Executable string `json:"executable"`
	// Content is a hash of all the files. Stamp is a hash of their sizes and times, which is far cheaper to check.
	Content string `json:"content,omitempty"`
	Stamp   string `json:"stamp,omitempty"`
	Dir     string `json:"-"`
	// Runtime is set by Cache.Ensure.
	Runtime Runtime `json:"-"`
}

// Path is where the release's executable is.
func (i *Installed) Path() string { return filepath.Join(i.Dir, i.Executable) }

// Versions names those of some packages that the release has, such as "mcp 1.9.0, fastmcp 2.1.0".
func (i *Installed) Versions(names []string) string {
	var found []string
	for _, name := range names {
		versions := i.Dependencies.VersionsOf(name)
		if version, isOwn := strings.CutPrefix(i.Package, name+"@"); isOwn {
			versions = []string{version}
		}
		if len(versions) > 0 {
			found = append(found, name+" "+strings.Join(versions, " and "))
		}
	}
	return strings.Join(found, ", ")
}

// Bytes is the size of the release's files. One that cannot be read counts for nothing.
func (i *Installed) Bytes() (total int64) {
	_ = filepath.Walk(i.Dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			total += info.Size()
		}
		return nil
	})
	return total
}

func readReceipt(dir string) (*Installed, error) {
	installed := &Installed{Dir: dir}
	return installed, jsondoc.ReadFile(filepath.Join(dir, receiptName), "install receipt", receiptFormat, installed)
}

// takeHashes notes the files as they are now.
func (i *Installed) takeHashes() error {
	var stampErr, contentErr error
	i.Stamp, stampErr = hashFiles(i.Dir, writeStamp)
	i.Content, contentErr = hashFiles(i.Dir, writeContent)
	return errors.Join(stampErr, contentErr)
}

func (i *Installed) writeReceipt() error {
	return jsondoc.WriteFile(filepath.Join(i.Dir, receiptName), i)
}

// noteDate asks the source for the release's day, once for each install. A run does not need it, so nothing here is an error.
func (i *Installed) noteDate(ctx context.Context, source Source) {
	if i.Released != nil {
		return
	}
	brief, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	day, _ := source.Published(brief, i.Package)
	if i.Released = &day; ctx.Err() == nil {
		_ = i.writeReceipt()
	}
}

var errChanged = errors.New("its files have changed since it was installed")

// verify fails if the files are not the ones that were installed. It reads them only if their
// sizes or times have changed, which also happens to a sound cache that is copied or restored.
func (i *Installed) verify() error {
	if _, err := os.Stat(i.Path()); err != nil {
		return errChanged
	}
	if stamp, err := hashFiles(i.Dir, writeStamp); err == nil && stamp == i.Stamp {
		return nil
	}
	recorded := i.Content
	if err := i.takeHashes(); err != nil || i.Content != recorded {
		return errChanged
	}
	_ = i.writeReceipt() // a cache that cannot be written is read in full each time
	return nil
}

// hashFiles hashes the name of every file but the receipt, with what describe writes about it.
func hashFiles(dir string, describe func(to io.Writer, path string, entry fs.DirEntry) error) (string, error) {
	sum := sha256.New()
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		// Beside the receipt may lie the next one, which another process is writing.
		if err != nil || entry.IsDir() || strings.HasPrefix(strings.TrimPrefix(name, "."), receiptName) {
			return err
		}
		fmt.Fprintf(sum, "%q", name)
		return describe(sum, filepath.Join(dir, name), entry)
	})
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}

// writeStamp takes the change time, which unlike the modification time cannot be set back.
func writeStamp(to io.Writer, path string, _ fs.DirEntry) error {
	var stat unix.Stat_t
	if err := unix.Lstat(path, &stat); err != nil {
		return err
	}
	_, err := fmt.Fprintln(to, stat.Size, stat.Ctim.Nano())
	return err
}

func writeContent(to io.Writer, path string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err != nil {
		return err
	}
	const executable = 0o100
	fmt.Fprintln(to, info.Mode()&(fs.ModeType|executable), info.Size())
	if !info.Mode().IsRegular() {
		target, err := os.Readlink(path)
		fmt.Fprintln(to, target)
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(to, file)
	return err
}
