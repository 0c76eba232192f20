import "encoding/json"

run: _

title: "Claude Agent SDK for JavaScript"
releases: ["@anthropic-ai/claude-agent-sdk"]
tested: ["0.3.358"]
megabytes: 390

package: "@anthropic-ai/claude-agent-sdk@\(run.version)"
// The SDK brings its own Claude Code, in which the library is built.
mcpLibraries: ["@anthropic-ai/claude-agent-sdk"]
runtime: node: "24.23.0"
program: name: [
	if run.release <= 1_076 {"claude-agent-sdk@0.1.76.mts"},
	"claude-agent-sdk.mts",
][0]
provider:     "anthropic"
cost:         2
scriptedOnly: true

// It runs Claude Code, whose remote flags decide these.
flagged: ["root-combinator", "invalid", "property-name"]

transports: ["stdio", "http"]
waits: true

// The SDK starts a Claude Code of its own.
machineConfig: ["/etc/claude-code", "/Library/Application Support/ClaudeCode"]
readsAbove: [".claude", ".mcp.json", "CLAUDE.local.md", ".gitignore", ".ignore", ".rgignore"]
reservedNames: ["workspace"]
main: "x-claude-code-request-class": "^(main|subagent|)$"

env: ANTHROPIC_API_KEY: run.key
args: [json.Marshal({prompt: run.prompt, model: run.model, servers: run.servers, options: run.options})]

// The SDK runs Claude Code, whose ToolSearch loads at most 64 tools at a time.
way: forms: select: tools: 64

// With no settingSources, the SDK reads what Claude Code does.
workspace: {
	project: {instructions: "CLAUDE.md", skills: ".claude/skills"}
	user: {instructions: ".claude/CLAUDE.md", skills: ".claude/skills"}
	hooks: {for event, name in _events {(event): json.Marshal({hookSpecificOutput: {hookEventName: name, additionalContext: "$TEXT"}})}}
	load: {name: "Skill", arguments: skill: "$NAME"}
	read: {name: "Read", arguments: file_path: "$PATH"}
	flags: [if run.release >= 3_235 && run.release < 3_304 {{name: "tengu_mcp_skills"}}]
}

_events: {start: "SessionStart", prompt: "UserPromptSubmit", tool: "PostToolUse"}
if run.furnished {
	files: "home/.claude/settings.json": json.Marshal({
		permissions: allow: ["Skill", "Read(~/**)"]
		if run.hooks != _|_ for event, name in _events {hooks: (name): [for h in run.hooks if h.event == event {hooks: [{type: "command", command: h.command}]}]}
	})
}
