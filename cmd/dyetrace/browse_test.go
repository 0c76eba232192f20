package main

import (
	"archive/zip"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// browse SITE DIR copies the front page and all that links lead to. Each link must land, on its fragment too.
func cmdBrowse(ts *testscript.TestScript, _ bool, args []string) {
	links := regexp.MustCompile(`href="([^"]*)"`)
	fetched := map[string]string{}
	var fetch func(address *url.URL)
	fetch = func(address *url.URL) {
		text, known := fetched[address.Path]
		if !known {
			text = ts.ReadFile(filepath.Join(args[0], address.Path))
			fetched[address.Path] = text
			target := ts.MkAbs(filepath.Join(args[1], address.Path))
			ts.Check(os.MkdirAll(filepath.Dir(target), 0o755))
			ts.Check(os.WriteFile(target, []byte(text), 0o644))
		}
		if address.Fragment != "" && !strings.Contains(text, ` id="`+address.Fragment+`"`) {
			ts.Fatalf("%s leads nowhere", address)
		}
		if known || !strings.HasSuffix(address.Path, ".html") {
			return
		}
		for _, link := range links.FindAllStringSubmatch(text, -1) {
			next, err := address.Parse(html.UnescapeString(link[1]))
			ts.Check(err)
			if next.Scheme == "" {
				fetch(next)
			}
		}
	}
	fetch(&url.URL{Path: "/index.html"})
}

// unzip FILE DIR unpacks an archive.
func cmdUnzip(ts *testscript.TestScript, _ bool, args []string) {
	archive, err := zip.OpenReader(ts.MkAbs(args[0]))
	ts.Check(err)
	defer archive.Close()
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), archive))
}
