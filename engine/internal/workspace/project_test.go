package workspace_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
)

var patterns = workspace.Patterns{"**/AGENTS.md", "**/CLAUDE.md", "GEMINI.md", ".claude/rules/**"}

// project writes files into a folder with a secret beside it. A text that starts with "-> " makes a link.
func project(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "mon projet é")
	files["../secret.md"] = "secret"
	for at, text := range files {
		at = filepath.Join(dir, at)
		err := os.MkdirAll(filepath.Dir(at), 0o755)
		if target, isLink := strings.CutPrefix(text, "-> "); isLink && err == nil {
			err = os.Symlink(strings.ReplaceAll(target, "$DIR", dir), at)
		} else if err == nil {
			err = os.WriteFile(at, []byte(text), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestASnapshotHasOnlyWhatAppsReadAndNothingFromOutside(t *testing.T) {
	const saved = "\ufeff# Rules\r\nSee @docs/a.md, @.mcp.json, @../secret.md, @out.md and @nobody.\r\n"
	dir := project(t, map[string]string{
		"AGENTS.md": saved, "CLAUDE.md": "-> $DIR/AGENTS.md", "GEMINI.md": "-> ../secret.md", "out.md": "-> ../secret.md",
		"docs/a.md": "See @b.md.", "docs/b.md": "Back to @a.md.", "docs/other.md": "no", ".mcp.json": "{}", "README.md": "no",
		"api/AGENTS.md": "-> ../.mcp.json", "web/AGENTS.md": "-> nowhere.md",
		".agents/skills/a/SKILL.md": "a", ".agents/skills/a/run.sh": "no", ".agents/skills/code/SKILL.md": "---js\n{}\n---\n", ".agents/skills/up": "-> ../..",
		".claude/skills": "-> ../.agents/skills", ".claude/rules": "-> ../rules", "rules/r.md": "r", ".claude/settings.json": "{}",
		"node_modules/x/AGENTS.md": "no", "env/pyvenv.cfg": "", "env/AGENTS.md": "no", "other/.git": "", "other/AGENTS.md": "no", "loop": "-> .",
	})
	if err := syscall.Mkfifo(filepath.Join(dir, "docs", "AGENTS.md"), 0o644); err != nil {
		t.Fatal(err)
	}
	snapshot, err := workspace.ReadProject(dir, patterns)
	if err != nil {
		t.Fatal(err)
	}
	var leftOut []string
	for _, file := range snapshot.LeftOut {
		leftOut = append(leftOut, file.Path)
	}
	slices.Sort(leftOut)
	if diff := cmp.Diff([]any{
		[]string{".agents/skills/a/SKILL.md", "AGENTS.md", "docs/a.md", "docs/b.md", "rules/r.md"},
		map[string]string{"CLAUDE.md": "AGENTS.md", ".claude/skills": ".agents/skills", ".claude/rules": "rules"},
		[]string{".agents/skills/code/SKILL.md", ".agents/skills/up", ".mcp.json", "GEMINI.md", "api/AGENTS.md", "docs/AGENTS.md", "out.md", "web/AGENTS.md"},
		saved,
	}, []any{slices.Sorted(maps.Keys(snapshot.Files)), snapshot.Links, leftOut, string(snapshot.Files["AGENTS.md"])}); diff != "" {
		t.Error(diff)
	}
}

func TestAProjectPastALimitOrWithNothingIsRefused(t *testing.T) {
	many := map[string]string{}
	for i := range limits.ProjectFiles + 1 {
		many[fmt.Sprintf("%d/AGENTS.md", i)] = "a"
	}
	for cause, files := range map[string]map[string]string{
		"limit of 500 files":                  many,
		"AGENTS.md passes the limit of 1 MiB": {"AGENTS.md": strings.Repeat("a", limits.ProjectFileBytes+1)},
		"has no instruction file":             {"README.md": "a"},
		"leads out of the project":            {"AGENTS.md": "-> ../secret.md"},
	} {
		if _, err := workspace.ReadProject(project(t, files), patterns); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
