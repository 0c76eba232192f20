package engine_test

import (
	"path/filepath"
	"testing"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/result"
)

func TestMain(m *testing.M) {
	engine.ServeHelper()
	m.Run()
}

// allAgents is a study's agents field for the tested release of every app.
const allAgents = `
agents: {
	claude: {app: "claude-code", version: "2.1.301"}
	codex: {app: "codex", version: "0.161.0"}
	gemini: {app: "gemini-cli", version: "0.61.0"}
	grok: {app: "grok-build", version: "1.0.41"}
	opencode1: {app: "opencode", version: "1.18.34"}
	opencode2: {app: "opencode", version: "2.1.2"}
}
`

func writeStudy(t testing.TB, source string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "study.cue")
	if err := resultsdir.WriteFile(path, []byte(source)); err != nil {
		t.Fatal(err)
	}
	return path
}

// runReal runs a study on the real apps, and returns its results and their folder.
func runReal(t testing.TB, path string, options engine.Options) (*result.Results, *engine.Stored) {
	t.Helper()
	if testing.Short() {
		t.Skip("installs and runs the real apps")
	}
	study, err := engine.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	options.Out = filepath.Join(t.TempDir(), "out")
	results, err := study.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	stored, err := engine.Open(options.Out)
	if err != nil {
		t.Fatal(err)
	}
	return results, stored
}
