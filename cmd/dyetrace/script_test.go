package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// helpers are the programs that scripts can start.
var helpers = map[string]func(){"dyetrace": main, "fakeapp": fakeApp, "fakenpm": fakeNPM, "fakeserver": fakeServer}

func TestMain(m *testing.M) { testscript.Main(m, helpers) }

// TestScripts runs the commands against a fake app, which a fake npm installs.
// Each script finds the app's recipe in fake.cue; `withfake FILE` appends it to a study.
func TestScripts(t *testing.T) {
	params := scriptParams("testdata/script")
	params.Setup = func(env *testscript.Env) error {
		npm, err := exec.LookPath("fakenpm")
		if err != nil {
			return err
		}
		testdata, err := filepath.Abs("testdata")
		if err != nil {
			return err
		}
		bin := filepath.Join(env.WorkDir, ".bin")
		env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
		env.Setenv("DYETRACE_CACHE", filepath.Join(env.WorkDir, ".cache"))
		env.Setenv("TESTDATA", testdata)
		if err := os.Mkdir(bin, 0o755); err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(bin, "npm"), []byte("#!/bin/sh\nexec '"+npm+"' \"$@\"\n"), 0o755)
	}
	testscript.Run(t, params)
}

// TestRealApps runs the commands against the real apps, which the real npm installs into the user's cache.
func TestRealApps(t *testing.T) {
	if testing.Short() {
		t.Skip("installs and runs the real apps")
	}
	runOnRealApps(t, "testdata/real")
}

var update = flag.Bool("update", false, "write what a script prints into the file that it is compared with")

func runOnRealApps(t *testing.T, dir string) {
	t.Helper()
	params := scriptParams(dir)
	params.Setup = func(env *testscript.Env) error {
		// npm, pip and uv need the user's registry settings. The apps never see this environment.
		for _, variable := range os.Environ() {
			name, _, _ := strings.Cut(variable, "=")
			if upper := strings.ToUpper(name); strings.HasPrefix(upper, "NPM_") || strings.HasPrefix(upper, "PIP_") || strings.HasPrefix(upper, "UV_") ||
				strings.HasSuffix(upper, "_PROXY") ||
				name == "HOME" || name == "XDG_CACHE_HOME" || name == "DYETRACE_CACHE" || name == "NODE_EXTRA_CA_CERTS" || name == "SSL_CERT_FILE" {
				env.Vars = append(env.Vars, variable)
			}
		}
		return nil
	}
	testscript.RunT(oneByOne{t}, params)
}

func scriptParams(dir string) testscript.Params {
	return testscript.Params{Dir: dir, UpdateScripts: *update, RequireExplicitExec: true, RequireUniqueNames: true, Cmds: scriptCommands, Condition: condition}
}

// condition gives scripts [ci], in which nothing may be skipped for want of a tool.
func condition(name string) (bool, error) {
	if name != "ci" {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	return os.Getenv("CI") != "", nil
}

// oneByOne keeps scripts from running in parallel: each of them takes all cores.
type oneByOne struct{ *testing.T }

func (oneByOne) Parallel()     {}
func (oneByOne) Verbose() bool { return testing.Verbose() }

func (t oneByOne) Run(name string, script func(testscript.T)) {
	t.T.Run(name, func(t *testing.T) { script(oneByOne{t}) })
}
