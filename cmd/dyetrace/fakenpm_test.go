package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// fakeNPM knows one package, "fake", in versions 1.0.0 to 1.40.0. Those in
// $NPM_BROKEN cannot be installed, and $NPM_HASH changes every hash.
func fakeNPM() {
	args := os.Args[1:]
	last := args[len(args)-1]
	switch last {
	case "globalconfig":
		fmt.Println("/nonexistent/npmrc")
	case "dist-tags.latest":
		fmt.Println(`{"name": "fake", "dist-tags.latest": "1.40.0"}`)
	case "time":
		fmt.Println(`{"1.0.0": "2025-12-31T23:30:00-02:00"}`)
	case "versions":
		versions := []string{`"1.20.0-beta.1"`}
		for minor := range 41 {
			versions = append(versions, fmt.Sprintf(`"1.%d.0"`, minor))
		}
		fmt.Println(`{"name": "fake", "versions": [` + strings.Join(versions, ",") + "]}")
	default:
		version, known := strings.CutPrefix(last, "app@npm:fake@")
		if !known || !slices.Contains(args, "--ignore-scripts") || slices.Contains(strings.Fields(os.Getenv("NPM_BROKEN")), version) {
			fmt.Println(`{"error": {"code": "ETARGET", "summary": "No matching version at https://user:token@registry.test/fake"}}`)
			os.Exit(1)
		}
		installFake(args[slices.Index(args, "--prefix")+1], version)
	}
}

func installFake(root, version string) {
	app, err := exec.LookPath("fakeapp")
	must(err)
	must(os.MkdirAll(filepath.Join(root, "node_modules", "app"), 0o755))
	time.Sleep(100 * time.Millisecond) // long enough to be interrupted
	must(os.Symlink(app, filepath.Join(root, "node_modules", "app", "fakeapp")))
	lock := fmt.Sprintf(`{"packages": {"node_modules/app": {"resolved": "https://registry.test/fake.tgz", "integrity": "sha512-%s%s"}}}`, version, os.Getenv("NPM_HASH"))
	must(os.WriteFile(filepath.Join(root, "package-lock.json"), []byte(lock), 0o644))
}

func must(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
