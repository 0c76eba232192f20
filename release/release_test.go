//go:build wide

// Package release tests what `make dist` builds.
package release

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// expect runs a shell command in a folder. It must exit with a status, and print a text.
func expect(t *testing.T, dir, command string, status int, text string) {
	t.Helper()
	shell := exec.CommandContext(t.Context(), "sh", "-c", command)
	shell.Dir = dir
	out, err := shell.CombinedOutput()
	if shell.ProcessState.ExitCode() != status || !strings.Contains(string(out), text) {
		t.Fatalf("%s: want status %d and %q, got %v:\n%s", command, status, text, err, out)
	}
}

func TestWideThePackagesAuditWithoutGo(t *testing.T) {
	dist, bin, project := t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "my café")
	t.Setenv("DIST", dist)
	expect(t, ".", `./build.sh "$DIST" v1.2.3 `+runtime.GOOS+"/"+runtime.GOARCH, 0, "dyetrace-1.2.3.tgz")
	expect(t, dist, "sha256sum -c SHA256SUMS && tar -xzf dyetrace_*.tar.gz && dyetrace_*/dyetrace version", 0, "dyetrace 1.2.3 ")
	expect(t, dist, "grep -A4 '==== cuelang.org/go' dyetrace_*/NOTICES", 0, "Apache License")

	for _, name := range []string{"sh", "node", "npm", "npx"} {
		path, err := exec.LookPath(name)
		if err == nil {
			err = os.Symlink(path, filepath.Join(bin, name))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Mkdir(project, 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	t.Setenv("DYETRACE_CACHE", t.TempDir())
	// --offline and --no keep npm from fetching packages of these names, which are not ours until they are published.
	const install, npx = "npm install --prefix . --offline --no-audit --no-fund ", "npx --no --offline -- dyetrace "
	expect(t, project, install+`"$DIST"/dyetrace-1.2.3.tgz && `+npx+"version", 2, "install dyetrace with its optional dependencies")
	expect(t, project, install+`"$DIST"/*.tgz && `+npx+"version", 0, "dyetrace 1.2.3 ")
	expect(t, project, `echo '[{"name": "a__b", "description": "Is dropped.", "inputSchema": {"type": "object"}}]' >tools.json &&
		npx --no -- dyetrace audit --recording tools.json --agent grok-build`, 1, "Lost: 1 tool")
}
