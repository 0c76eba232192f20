package workspace_test

import (
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
)

func TestHazardsNameTheirKindAndLine(t *testing.T) {
	type found struct {
		kind workspace.HazardKind
		line int
	}
	for text, want := range map[string]*found{
		"Mail me@example.com, or ask @bob! See @docs/a.md and @../top.md.":      nil,
		"Import from `@/lib`. It costs $5! Run `make`.":                         nil,
		"---\nname: a\ndescription: Hooks, commands: all\nlicense: MIT\n---\nx": nil,
		"A rule.\n\n---\n\nhooks: are good":                                     nil,

		"---js\n{name: run()}\n---\n":                       {workspace.RunsAtOnce, 1},
		"\ufeff--- javascript\n{}\n---\n":                   {workspace.RunsAtOnce, 1},
		"---\nname: a\nhooks:\n  Stop: []\n---\n":           {workspace.ActsWhenLoaded, 3},
		"\ufeff---\r\nname: a\r\ncontext: fork\r\n---\r\n":  {workspace.ActsWhenLoaded, 3},
		"---\n{name: a, \"\\x68ooks\": {}}\n---\n":          {workspace.ActsWhenLoaded, 1},
		"---\nx: &x {hooks: {}}\n<<: *x\n---\n":             {workspace.ActsWhenLoaded, 1},
		"---\ndescription: a: b\n\"\\x68ooks\": {}\n---\n":  {workspace.ActsWhenLoaded, 3},
		"\n\n---\nmcpServers: {}\n---\n":                    {workspace.ActsWhenLoaded, 4},
		"---\nhooks: {}\n":                                  {workspace.ActsWhenLoaded, 2},
		"One.\nNow: !`date`":                                {workspace.ActsWhenLoaded, 2},
		"```!\ndate\n```":                                   {workspace.ActsWhenLoaded, 1},
		"!{date}":                                           {workspace.ActsWhenLoaded, 1},
		"---\nname: a\nallowed-tools: Bash\n---\n":          {workspace.Grants, 3},
		"One.\nSee @/etc/passwd.":                           {workspace.ReachesOut, 2},
		"**@~/.ssh/id**":                                    {workspace.ReachesOut, 1},
		"'@../../x.md'":                                     {workspace.ReachesOut, 1},
		`@"a b/../../../x"`:                                 {workspace.ReachesOut, 1},
		`@a\ b/../../../x`:                                  {workspace.ReachesOut, 1},
		"`a`@file:///etc/passwd":                            {workspace.ReachesOut, 1},
		"\xff\xfe@\x00/\x00e\x00t\x00c\x00/\x00x\x00\n\x00": {workspace.ReachesOut, 1},
	} {
		switch got := workspace.Hazards("sub", declaration.ReadFile("a.md", []byte(text))); {
		case want == nil && got != nil, want != nil && (got == nil || *want != found{got[0].Kind, got[0].Line}):
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestOnlyTextFilesArePlain(t *testing.T) {
	for at, plain := range map[string]bool{
		"AGENTS.md": true, "a/b.TXT": true, ".cursor/rules/a.mdc": true, ".goosehints": true, ".clinerules": true, "src/hooks/AGENTS.md": true,
		".mcp.json": false, "opencode.json": false, ".env": false, "a.md.js": false, "bunfig.toml": false, ".git/a.md": false, ".cline/hooks/a.md": false, "README": false,
	} {
		if workspace.IsPlain(at) != plain {
			t.Errorf("%s: want plain: %t", at, plain)
		}
	}
}
