package assess

import (
	"strings"
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/workspace"
)

func TestNoSkillIsLoadedUnderANameThatCouldRunACommand(t *testing.T) {
	skill := func(name, body string) []byte {
		return []byte("---\nname: " + name + "\ndescription: About it.\n---\n" + body)
	}
	const command = "Now: !`git status`"
	for name, c := range map[string]struct {
		other string
		text  []byte
		links map[string]string
		loads bool
	}{
		"another name":             {".claude/skills/status/SKILL.md", skill("status", command), nil, true},
		"a plain twin":             {".claude/skills/deploy/SKILL.md", skill("deploy", "Tag it."), nil, true},
		"a twin by its folder":     {".claude/skills/deploy/SKILL.md", skill("status", command), nil, false},
		"a twin by its name":       {".claude/skills/status/SKILL.md", skill("Deploy", command), nil, false},
		"a twin through a link":    {"status/SKILL.md", skill("status", command), map[string]string{".claude/skills/deploy": "status"}, false},
		"an imported command file": {".claude/commands/deploy.md", []byte(command), nil, false},
	} {
		files := map[string][]byte{".agents/skills/deploy/SKILL.md": skill("deploy", "Tag it."), c.other: c.text}
		steps := strings.Join(Plan{Project: &workspace.Snapshot{Files: files, Links: c.links}}.loads(nil)[0], "")
		if strings.Contains(steps, ".agents/skills/deploy") != c.loads || strings.Contains(steps, "status") {
			t.Errorf("with %s the steps are %q", name, steps)
		}
	}
}
