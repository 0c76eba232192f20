package site_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/store/site"
)

func TestWhatDiffersFromTheManifest(t *testing.T) {
	write := func(name, text string) func(string) error {
		return func(dir string) error { return os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644) }
	}
	remove := func(name string) func(string) error {
		return func(dir string) error { return os.Remove(filepath.Join(dir, name)) }
	}
	for name, c := range map[string]struct {
		edit func(dir string) error
		want string
	}{
		"a file that hosting adds":   {write(".nojekyll", ""), ""},
		"a site that was unpacked":   {remove(site.ArchiveName), ""},
		"an edit of the same length": {write("index.html", "PAGE"), "index.html does not have its hash in the manifest; site.zip holds a version of index.html that is not the site's"},
		"a missing file":             {remove("index.html"), "index.html is missing; site.zip holds a version of index.html that is not the site's"},
		"a further file":             {write("more.js", ""), "more.js is not in the manifest; site.zip lacks more.js"},
		"an archive that is no zip":  {write(site.ArchiveName, "no"), "site.zip cannot be read: zip: not a valid zip file"},
	} {
		dir, manifest := t.TempDir(), &site.Manifest{}
		if err := errors.Join(write("index.html", "page")(dir), manifest.Seal(dir), manifest.Pack(dir), c.edit(dir)); err != nil {
			t.Fatal(err)
		}
		read, err := site.ReadManifest(dir)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := read.Check(dir); err != nil || strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestAnAtlasCannotNameAFolderOutsideIt(t *testing.T) {
	for _, name := range []string{"..", "../x", "/etc", "a/b", "."} {
		dir := t.TempDir()
		if err := (&site.Manifest{Atlas: &site.Sources{Studies: []string{name}}}).Seal(dir); err != nil {
			t.Fatal(err)
		}
		if _, err := site.ReadManifest(dir); err == nil || !strings.Contains(err.Error(), "is damaged") {
			t.Errorf("%q: got %v", name, err)
		}
	}
}

func TestScrubbingKeepsLengthsAndOtherWords(t *testing.T) {
	t.Setenv("HOME", "/home/quill")
	t.Setenv("USER", "quill")
	t.Setenv("LOGNAME", "runner")
	t.Setenv("OPENAI_API_KEY", "sk-0a1b2c3d4e")
	for text, want := range map[string]string{
		"cwd /home/quill/shop":      "cwd /xxxx/xxxxx/shop",
		`by quill,\nquill`:          `by xxxxx,\nxxxxx`,
		"quills, tranquill, quill_": "quills, tranquill, quill_",
		"the runner":                "the runner",
		"Bearersk-0a1b2c3d4e":       "Bearerxx-xxxxxxxxxx",
	} {
		if got := site.NewScrubber().Scrub(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
