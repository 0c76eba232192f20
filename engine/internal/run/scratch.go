package run

import (
	"crypto/rand"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/kballard/go-shellquote"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/server/oauth"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// scratch is the path of a run's own folder, which holds the app's home and working folder.
type scratch string

func (s scratch) home() string        { return string(s) + "/home" }
func (s scratch) work() string        { return string(s) + "/work" }
func (s scratch) temporary() string   { return string(s) + "/tmp" }
func (s scratch) certificate() string { return string(s) + "/ca.pem" }

// newScratch makes a run's folder in a place. Its name has a fixed length, because apps put it into their requests.
func newScratch(place string, ca []byte) (scratch, error) {
	s := scratch(filepath.Join(place, "dyetrace-"+strings.ToLower(rand.Text()[:10])))
	if err := os.Mkdir(string(s), 0o700); err != nil {
		return "", err
	}
	var err error
	for _, dir := range []string{s.home(), s.work(), s.temporary()} {
		err = errors.Join(err, os.Mkdir(dir, 0o700))
	}
	return s, errors.Join(err, os.WriteFile(s.certificate(), ca, 0o600))
}

// writeBrowser writes the program that opens a login page for the user, and returns its path.
func (s scratch) writeBrowser(engine string) (string, error) {
	path := string(s) + "/browser"
	// It returns at once, as a browser does, since some apps listen for the callback only then.
	text := "#!/bin/sh\n" + shellquote.Join(engine, oauth.BrowserCommand) + ` "$1" >/dev/null 2>&1 &` + "\n"
	return path, os.WriteFile(path, []byte(text), 0o700)
}

// program is the path of a recipe's own program, or "" if it has none.
func (s scratch) program(own *recipe.Program) string {
	if own == nil {
		return ""
	}
	// Python would import a file that is named after a package in that package's place.
	return string(s) + "/program/main" + filepath.Ext(own.Name)
}

// writeProgram puts a recipe's own program where Node.js finds the release's packages beside it.
func (s scratch) writeProgram(own *recipe.Program, release string) error {
	if own == nil {
		return nil
	}
	dir := filepath.Dir(s.program(own))
	return errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700), os.WriteFile(s.program(own), []byte(own.Text), 0o600),
		os.Symlink(filepath.Join(release, "node_modules"), filepath.Join(dir, "node_modules")))
}

// sweep removes the empty folders that an unsealed app has made outside its scratch folder.
func (s scratch) sweep(litter []recipe.Litter) {
	for _, place := range litter {
		namesakes, _ := filepath.Glob(filepath.Join(string(s), place.NamedLike)) // a bad pattern matches nothing
		for _, namesake := range namesakes {
			// Rmdir leaves a folder that holds anything, and a file.
			_ = syscall.Rmdir(filepath.Join(place.In, filepath.Base(namesake)))
		}
		_ = syscall.Rmdir(place.In)
	}
}

const systemPath = "/usr/bin:/bin"

// environment is built from nothing. Later layers override earlier ones.
func (s scratch) environment(proxy string, layers ...map[string]string) (env []string) {
	variables := map[string]string{
		"HOME": s.home(), "TMPDIR": s.temporary(), "PATH": systemPath,
		"HTTPS_PROXY": "http://" + proxy, "NO_PROXY": "127.0.0.1,localhost", "NODE_EXTRA_CA_CERTS": s.certificate(),
	}
	for _, layer := range layers {
		maps.Copy(variables, layer)
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		env = append(env, name+"="+variables[name])
	}
	return env
}

// write writes the recipe's files and the agent's own. A script of the recipe's can be run.
func (s scratch) write(fromRecipe, fromAgent map[string]string) error {
	root, err := os.OpenRoot(string(s))
	if err != nil {
		return err
	}
	defer root.Close()
	files := map[string]string{}
	maps.Copy(files, fromRecipe)
	for path, content := range fromAgent {
		switch base, shared := files[path]; {
		case !shared:
			files[path] = content
		case filepath.Ext(path) == ".json":
			files[path] = string(jsondoc.Doc(base).Merge(jsondoc.Doc(content)))
		default:
			// Before the recipe's text, so that top-level TOML keys stay at the top level.
			files[path] = content + "\n" + base
		}
	}
	for path, content := range files {
		mode := os.FileMode(0o600)
		if strings.HasPrefix(fromRecipe[path], "#!") {
			mode = 0o700
		}
		err = errors.Join(err, root.MkdirAll(filepath.Dir(path), 0o700), root.WriteFile(path, []byte(content), mode))
	}
	return err
}
