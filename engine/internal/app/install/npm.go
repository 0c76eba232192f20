package install

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// An app's package is installed under one alias, and so in one folder. An SDK keeps the name that its program imports.
const (
	alias     = "app"
	appFolder = "node_modules/" + alias
)

// npmSource is an app on npm.
type npmSource struct {
	app *recipe.Recipe
	// node runs npm, which prefers the versions that fit its own Node.js. If it is nil, the user's does.
	node *Installed
}

// globalConfig is the path of the npmrc that the user's own npm reads for the whole machine.
var globalConfig = sync.OnceValues(func() (string, error) {
	output, err := installer(context.Background(), "npm", "config", "get", "globalconfig").Output()
	return strings.TrimSpace(string(output)), err
})

// npm runs the user's npm, with the user's registry settings, and returns its JSON output.
func (s npmSource) npm(ctx context.Context, args ...string) (jsondoc.Doc, error) {
	// npm looks for the global npmrc under its prefix, which --prefix and a pinned Node.js both move.
	npmrc, err := globalConfig()
	var output []byte
	if err == nil {
		command := installer(ctx, "npm", append([]string{"--json", "--no-update-notifier", "--globalconfig=" + npmrc}, args...)...)
		if s.node != nil {
			command.Env = append(os.Environ(), "PATH="+filepath.Dir(s.node.Path())+string(os.PathListSeparator)+os.Getenv("PATH"))
		}
		output, err = command.Output()
	}
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("npm is not on PATH; dyetrace installs apps with it (it comes with Node.js)")
	case exited && ctx.Err() == nil:
		failure := jsondoc.Doc(output).Get("error")
		cause := cmp.Or(strings.TrimSpace(failure.Get("code").Str+" "+failure.Get("summary").Str), strings.TrimSpace(string(exit.Stderr)), exit.Error())
		return "", fmt.Errorf("npm: %s", withoutAddresses(cause))
	}
	return jsondoc.Doc(output), cmp.Or(ctx.Err(), err)
}

func (s npmSource) Fetch(ctx context.Context, dir string, order Order) (Fetched, error) {
	// For a folder behind a symbolic link, npm would key its lock file by paths that lead there and back.
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return Fetched{}, err
	}
	rules, err := overrides(s.app.Settings.Pins, order.Dependencies)
	if err != nil {
		return Fetched{}, err
	}
	if err := os.WriteFile(filepath.Join(dir, "package.json"), []byte(`{"overrides":`+rules+`}`), 0o644); err != nil {
		return Fetched{}, err
	}
	flags := []string{"--include=optional"}
	if s.app.OmitOptional {
		flags = []string{"--omit=optional"}
	}
	if order.Day != "" {
		flags = append(flags, "--before="+order.cutoff())
	}
	root, pkg := appFolder, alias+"@npm:"+s.app.Package
	if s.app.Program != nil {
		root, pkg = "node_modules/"+s.app.NameIn(s.app.Package), s.app.Package
	}
	_, err = s.npm(ctx, slices.Concat([]string{
		"install", "--prefix", dir, "--global=false", "--package-lock", "--save", "--save-exact",
		"--ignore-scripts", "--no-audit", "--no-fund", "--engine-strict=false",
	}, flags, order.Companions, []string{pkg})...)
	if err != nil {
		return Fetched{}, err
	}
	lock, err := takeLockFile(dir)
	if err == nil && len(order.Dependencies)+len(s.app.Settings.Pins) > 0 {
		err = lock.checkAliases()
	}
	if err != nil {
		return Fetched{}, err
	}
	fetched, err := lock.fetched(root, s.app.OmitOptional)
	if err != nil {
		return fetched, err
	}
	fetched.Integrity, err = s.hashLike(ctx, order.Integrity, s.app.Package, fetched.Integrity)
	for dependency, hash := range fetched.Dependencies {
		if err == nil {
			fetched.Dependencies[dependency], err = s.hashLike(ctx, order.Dependencies[dependency], dependency, hash)
		}
	}
	return fetched, err
}

// hashLike gives a package's hash in SHA-512 or, if the recorded one is, in SHA-1. Where the registry
// gave the other kind, npm hashes the archive, which must also have the hash that it was installed by.
func (s npmSource) hashLike(ctx context.Context, recorded, pkg, installed string) (string, error) {
	if Comparable(recorded, installed) {
		return installed, nil
	}
	packed, err := s.npm(ctx, "pack", "--dry-run", "--ignore-scripts", "--", pkg)
	if err != nil {
		return "", err
	}
	sum, err := hex.DecodeString(packed.Get("0.shasum").Str)
	known, other := packed.Get("0.integrity").Str, "sha1-"+base64.StdEncoding.EncodeToString(sum)
	if isSHA1(installed) {
		known, other = other, known
	}
	if err != nil || known != installed {
		return "", fmt.Errorf("the archive of %s does not have the hash %s, by which it was installed", pkg, installed)
	}
	return other, nil
}

// takeLockFile reads npm's lock file and removes both of its copies, because they hold download addresses.
func takeLockFile(dir string) (lock lockFile, err error) {
	path := filepath.Join(dir, "package-lock.json")
	data, err := os.ReadFile(path)
	if err != nil {
		return lock, err
	}
	err = jsondoc.Decode(data, &lock)
	return lock, errors.Join(err, os.Remove(path), os.RemoveAll(filepath.Join(dir, "node_modules", ".package-lock.json")))
}
