package study_test

import (
	"regexp"
	"testing"
)

// furnished is good with a workspace, in eleven lines.
const furnished = good + `workspaces: repo: {instructions: "Be kind.", skills: refunds: description: "Refund.", files: "a/b.md": "B."}` + "\n"

func TestBadWorkspacesNameTheLineAndCause(t *testing.T) {
	for line, cause := range map[string]string{
		`workspaces: shop: {}`:                                                                        `a server has this name too`,
		`workspaces: "a b": {}`:                                                                       `a workspace's name takes`,
		`workspaces: w: skills: "a b": {}`:                                                            `a skill's name takes`,
		`workspaces: w: skills: "../a": {}`:                                                           `must stay within its folder`,
		`workspaces: w: skills: a: {text: "x", body: "y"}`:                                            `text is the whole file`,
		`workspaces: w: skills: a: files: "../x.md": "x"`:                                             `must stay within its folder`,
		`workspaces: w: files: "/etc/x.md": "x"`:                                                      `must stay within its folder`,
		`workspaces: w: hooks: stop: "x"`:                                                             `unknown field`,
		`workspaces: w: fillerSkills: 1000000`:                                                        `limit of 2000 files`,
		`workspaces: w: servers: ["shop"]`:                                                            `only a workspace with scope`,
		`workspaces: w: {scope: "plugin", servers: ["shp"]}`:                                          `no server "shp"`,
		`workspaces: repo: links: "c.md": "../c.md"`:                                                  `none of the workspace's files`,
		`workspaces: repo: links: "c.md": "/etc/passwd"`:                                              `none of the workspace's files`,
		`workspaces: repo: links: {"c.md": "a/b.md", "d.md": "c.md"}`:                                 `none of the workspace's files`,
		`workspaces: repo: links: a: "a/b.md"`:                                                        `at this path or below it`,
		`workspaces: w: instructions: "x", scenarios: s: workspaces: ["repo", "w"]`:                   `repo/instructions and w/instructions would be the same file`,
		`scenarios: t: {servers: [], workspaces: []}`:                                                 `a server or a workspace`,
		`scenarios: s: workspaces: ["rep"]`:                                                           `no workspace "rep"; did you mean`,
		`scenarios: s: script: [{skill: "repo/refund"}]`:                                              `no skill "repo/refund"; did you mean "repo/refunds"`,
		`scenarios: s: script: [{read: "repo/a/b.md"}]`:                                               `no file "repo/a/b.md"; did you mean "repo/files/a/b.md"`,
		`scenarios: s: script: [{skill: "repo/refunds", args: "x"}]`:                                  `only \[invoke\] takes`,
		`scenarios: s: markers: n: in: "repo/hooks/start"`:                                            `names no string`,
		`scenarios: s: expect: e: want: skills: "repo/x": listed: "named"`:                            `no named skill "repo/x"`,
		`workspaces: w: skills: a: text: "x", scenarios: s: markers: n: in: "w/skills/a/description"`: `has to stay as it was saved`,
	} {
		_, err := load(furnished + line + "\n")
		if err == nil || !regexp.MustCompile(`^s\.cue:12:\d+: .*`+cause).MatchString(err.Error()) {
			t.Errorf("%s\n\tgot %v\n\twant line 12: %s", line, err, cause)
		}
	}
}

func TestOnlyWhatIsMoreThanTextNeedsTrustAndIsNamedByItsLine(t *testing.T) {
	for line, needed := range map[string]bool{
		`workspaces: w: {scope: "user", hooks: start: "!$(id) @/etc/passwd", skills: a: frontmatter: license: "MIT"}`: false,
		`workspaces: repo: {files: "a/c.md": "@../d.md", links: {"CLAUDE.md": "a/b.md", ".claude/rules": "a"}}`:       false,
		`scenarios: s: script: [{invoke: "repo/refunds", args: "7 late"}]`:                                            false,
		`workspaces: w: files: ".mcp.json": "{}"`:                                                                     true,
		`workspaces: w: files: "AGENTS.md": "@../x.md"`:                                                               true,
		`workspaces: w: skills: a: files: "run.sh": "x"`:                                                              true,
		`workspaces: w: skills: a: frontmatter: hooks: {}`:                                                            true,
		`workspaces: w: skills: a: frontmatter: "x: 1\nhooks": {}`:                                                    true,
		"workspaces: repo: skills: refunds: body: \"!`id`\"":                                                          true,
		`workspaces: repo: links: ".mcp.json": "a/b.md"`:                                                              true,
		`workspaces: repo: links: ".cline/hooks": "a"`:                                                                true,
		`scenarios: t: markers: n: {in: "repo/instructions", text: "@/etc/passwd"}`:                                   true,
		`scenarios: s: script: [{invoke: "repo/refunds", args: "@/etc/passwd"}]`:                                      true,
		"servers: shop: skills: a: body: \"!`id`\", scenarios: s: script: [{skill: \"shop/a\"}]":                      true,
	} {
		loaded, err := load(furnished + line)
		if err != nil || (len(loaded.Untrusted) > 0) != needed || needed && loaded.Untrusted[0].Line != 12 {
			t.Errorf("%s: error %v; want trust needed at line 12: %v", line, err, needed)
		}
	}
}
