package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha1"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// registry serves packages to the real npm on loopback. Each is a folder NAME@VERSION, so a script publishes one by making it.
// A file "published" in it has its time. While a file "sha1-only" lies beside the folders, there are no other hashes.
type registry struct{ dir string }

// registry DIR starts such a registry, and points npm at it alone.
func cmdRegistry(ts *testscript.TestScript, _ bool, args []string) {
	server := httptest.NewServer(registry{ts.MkAbs(args[0])})
	ts.Defer(server.Close)
	ts.Check(os.Remove(ts.MkAbs(".bin/npm")))
	ts.Setenv("npm_config_registry", server.URL)
	ts.Setenv("npm_config_cache", ts.MkAbs(".npm"))
	ts.Setenv("npm_config_prefer_online", "true")
}

func (g registry) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := path.Base(r.URL.Path)
	if release, isTarball := strings.CutSuffix(name, ".tgz"); isTarball {
		_, _ = w.Write(g.tarball(release))
		return
	}
	folders, _ := filepath.Glob(filepath.Join(g.dir, name+"@*"))
	versions, times, latest := object{}, object{}, ""
	for _, folder := range folders {
		release := filepath.Base(folder)
		_, latest, _ = strings.Cut(release, "@")
		var manifest object
		text, err := os.ReadFile(filepath.Join(folder, "package.json"))
		must(errors.Join(err, json.Unmarshal(text, &manifest)))
		sum := sha512.Sum512(g.tarball(release))
		manifest["dist"] = object{"tarball": "http://" + r.Host + "/" + release + ".tgz", "integrity": "sha512-" + base64.StdEncoding.EncodeToString(sum[:])}
		if _, err := os.Stat(filepath.Join(g.dir, "sha1-only")); err == nil {
			manifest["dist"] = object{"tarball": "http://" + r.Host + "/" + release + ".tgz", "shasum": fmt.Sprintf("%x", sha1.Sum(g.tarball(release)))}
		}
		if published, err := os.ReadFile(filepath.Join(folder, "published")); err == nil {
			times[latest] = strings.TrimSpace(string(published))
		}
		versions[latest] = manifest
	}
	if latest == "" {
		http.NotFound(w, r)
		return
	}
	_ = json.NewEncoder(w).Encode(object{"name": name, "versions": versions, "time": times, "dist-tags": object{"latest": latest}})
}

func (g registry) tarball(release string) []byte {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	entries, _ := os.ReadDir(filepath.Join(g.dir, release))
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(g.dir, release, entry.Name()))
		must(errors.Join(err, archive.WriteHeader(&tar.Header{Name: "package/" + entry.Name(), Mode: 0o755, Size: int64(len(content))})))
		_, err = archive.Write(content)
		must(err)
	}
	must(errors.Join(archive.Close(), zipper.Close()))
	return packed.Bytes()
}
