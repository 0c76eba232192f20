package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
)

// pypiSource is an app on PyPI. Its release is a virtual environment, which uv fills from wheels alone.
type pypiSource struct{ app *recipe.Recipe }

// venvPython is the interpreter within a virtual environment.
const venvPython = "bin/python"

// uv runs the user's uv, with the user's index settings, and returns its output.
func uv(ctx context.Context, input string, args ...string) (string, error) {
	command := installer(ctx, "uv", append([]string{"--quiet", "--color=never"}, args...)...)
	command.Stdin = strings.NewReader(input)
	output, err := command.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("uv is not on PATH; dyetrace installs Python packages with it (`pip install uv` gets it)")
	} else if exit, exited := errors.AsType[*exec.ExitError](err); exited && ctx.Err() == nil {
		return "", fmt.Errorf("uv: %s", withoutAddresses(strings.Join(strings.Fields(string(exit.Stderr)), " ")))
	}
	return string(output), cmp.Or(ctx.Err(), err)
}

// pyLock is the part of a pylock.toml that says what is to be installed.
type pyLock struct {
	Packages []struct {
		Name, Version string
		Wheels        []struct {
			Hashes   struct{ SHA256 string }
			Uploaded time.Time `toml:"upload-time"`
		}
	}
}

// resolve chooses versions, and returns the lock file with what it says.
func (s pypiSource) resolve(ctx context.Context, requirements []string, flags ...string) (text string, lock pyLock, err error) {
	// A fixed platform gives the same wheels on every machine of its kind, whatever its C library.
	platform := map[string]string{"x64": "x86_64", "arm64": "aarch64"}[recipe.Arch] +
		map[string]string{"linux": "-manylinux_2_28", "darwin": "-apple-darwin"}[runtime.GOOS]
	text, err = uv(ctx, strings.Join(requirements, "\n"), append([]string{
		"pip", "compile", "-", "--format=pylock.toml", "--only-binary=:all:", "--python-version", s.app.Runtime.Python, "--python-platform", platform,
	}, flags...)...)
	if err != nil {
		return "", lock, err
	}
	return text, lock, toml.Unmarshal([]byte(text), &lock)
}

func (s pypiSource) Fetch(ctx context.Context, dir string, order Order) (Fetched, error) {
	if _, err := uv(ctx, "", "venv", "--no-project", "--relocatable", "--allow-existing", "--python", s.app.Runtime.Python, dir); err != nil {
		return Fetched{}, fmt.Errorf("it needs Python %s, on PATH or from `uv python install`: %w", s.app.Runtime.Python, err)
	}
	// Both files are removed again, since the lock holds download addresses.
	constraints, lockPath, python := filepath.Join(dir, "constraints.txt"), filepath.Join(dir, "pylock.toml"), filepath.Join(dir, venvPython)
	if err := writeConstraints(constraints, pinsOf(s.app), order.Dependencies); err != nil {
		return Fetched{}, err
	}
	flags := []string{"--constraints", constraints, "--python", python}
	if order.Day != "" {
		flags = append(flags, "--exclude-newer", order.cutoff())
	}
	text, lock, err := s.resolve(ctx, append([]string{s.app.Package}, order.Companions...), flags...)
	if err != nil {
		return Fetched{}, err
	}
	if err := os.WriteFile(lockPath, []byte(text), 0o600); err != nil {
		return Fetched{}, err
	}
	// uv's own compiling would start the environment, and with it any .pth file among the packages.
	_, err = uv(ctx, "", "pip", "install", "--python", python, "--only-binary=:all:", "--require-hashes", "--link-mode=copy", "--no-compile-bytecode", "-r", lockPath)
	if err != nil {
		return Fetched{}, err
	}
	// A release is read-only when it runs, so it is compiled now. A file that does not compile fails only if it is imported.
	_ = installer(ctx, python, "-I", "-S", "-m", "compileall", "-qq", "-j0", "--invalidation-mode=unchecked-hash", filepath.Join(dir, "lib")).Run()
	fetched, err := lock.fetched(s.app.NameIn(s.app.Package))
	return fetched, errors.Join(err, ctx.Err(), os.Remove(constraints), os.Remove(lockPath))
}

// writeConstraints writes pins and recorded versions as constraints, which can only choose among the packages that the app asks for.
func writeConstraints(path string, pins map[string]string, recorded Dependencies) error {
	exact := regexp.MustCompile(`^\w[\w.-]*@\d[\w.+!]*$`)
	var lines strings.Builder
	for name, version := range pins {
		lines.WriteString(name + "==" + version + "\n")
	}
	for pin := range recorded {
		if !exact.MatchString(pin) {
			return fmt.Errorf("the recorded dependency %q is not a name and an exact version", pin)
		}
		lines.WriteString(strings.Replace(pin, "@", "==", 1) + "\n")
	}
	return os.WriteFile(path, []byte(lines.String()), 0o600)
}

// fetched gives each package the hash of its wheel, or of each wheel if several fit the platform.
func (l pyLock) fetched(name string) (Fetched, error) {
	fetched := Fetched{Dependencies: Dependencies{}}
	for _, p := range l.Packages {
		var hashes []string
		for _, wheel := range p.Wheels {
			hashes = append(hashes, "sha256:"+wheel.Hashes.SHA256)
		}
		slices.Sort(hashes)
		if p.Name == name {
			fetched.Integrity = strings.Join(hashes, " ")
		} else {
			fetched.Dependencies[p.Name+"@"+p.Version] = strings.Join(hashes, " ")
		}
	}
	if fetched.Integrity == "" {
		return fetched, errors.New("uv recorded no hash")
	}
	return fetched, nil
}
