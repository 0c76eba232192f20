import (
	"encoding/json"
	"list"
	"regexp"
	"strings"
)

run: _

title: "Claude Code"
releases: ["@anthropic-ai/claude-code"]
tested: ["2.1.358"]
byDefault: true
megabytes: 260

if run.release >= 2_001_113 {
	package: "@anthropic-ai/claude-code-\(run.os)-\(run.arch)@\(run.version)"
}
if run.release < 2_001_113 {
	package: "@anthropic-ai/claude-code@\(run.version)"
}
executables: ["claude", "cli.js"]
provider: "anthropic"
cost:     2

machineConfig: ["/etc/claude-code", "/Library/Application Support/ClaudeCode"]
readsAbove: [".claude", ".mcp.json", "CLAUDE.local.md", ".gitignore", ".ignore", ".rgignore"]
reservedNames: ["workspace"]

_connections: {
	given: _
	config: mcpServers: {
		for s in given {
			if s.transport == "stdio" {(s.name): {command: s.command, args: s.args}}
			if s.transport != "stdio" {(s.name): {type: s.transport, url: s.url}}
			if s.env != _|_ {(s.name): env: s.env}
			if s.headers != _|_ {(s.name): headers: s.headers}
		}
	}
}
_servers: (_connections & {given: run.servers}).config

// The characters that the app keeps in a tool's or a command's name.
_foreign: "[^A-Za-z0-9_-]"

_message: [
	if run.pick != _|_ {
		strings.Join([
			"/mcp__\(regexp.ReplaceAll(_foreign, run.pick.server, "_"))__\(run.pick.name)",
			for a in run.pick.arguments {a.value},
		], " ")
	},
	if run.mention != _|_ {"Look at @\(run.mention.server):\(run.mention.uri)"},
	run.prompt,
][0]

// --mcp-config makes the app wait for its servers; the user's own config does not.
waits:    run.wait && !run.terminal
patience: 2
if waits {files: "home/mcp.json": json.Marshal(_servers)}
if !waits || run.login != _|_ {files: "home/.claude.json": json.Marshal({_servers, if run.terminal {_onboarded}})}

env: ANTHROPIC_API_KEY: run.key

if run.login != _|_ {args: ["mcp", "login", "--", run.login]}
if run.login == _|_ && !run.terminal {args: _headless}
if run.login == _|_ && run.terminal {args: _interactive}

_allowed: [
	for name in list.Concat([[for s in run.servers {s.name}], _bundled]) if !run.ask {"--allowedTools=mcp__" + regexp.ReplaceAll(_foreign, name, "_")},
	if run.furnished {"--allowedTools=Skill,Read(~/**)"},
	for p in _plugins {"--plugin-dir=\(run.home)/plugins/\(p.name)"},
]

_headless: list.Concat([
	["-p"],

	// Without this mode a headless run also refuses whatever it would ask about.
	if run.release >= 2_000_044 {["--permission-mode", "dontAsk"]},
	_allowed,
	if run.wait {["--mcp-config=\(run.home)/mcp.json", if run.release >= 1_000_044 && len(_bundled) == 0 {"--strict-mcp-config"}]},
	if run.model != "" {["--model=\(run.model)"]},
	if run.resume {["--continue"]},

	// dontAsk refuses writes and searches, but runs commands that it takes for read-only and fetches
	// from hosts that it trusts. A rule with a pattern refuses those too, and leaves the tool in the request.
	if run.live {["--disallowedTools=Bash(**),WebFetch(domain:*)"]},
	if run.more {["--input-format=stream-json", "--output-format=stream-json", "--verbose"]},
	if !run.more {["--", _message]},
])

if run.more && !run.terminal {
	stdin: json.Marshal({type: "user", message: {role: "user", content: _message}}) + "\n"
	turnEnd: #""type":"result""#
	// With a standard input, Claude Code passes a server's form on to it. Without one it cancels the form, so that is the answer here too.
	answers: [{
		when: {type: "control_request", "request.subtype": "elicitation"}
		id:    "request_id"
		stdin: #"{"type":"control_response","response":{"subtype":"success","request_id":$ID,"response":{"action":"cancel"}}}"# + "\n"
	}]
}

main: "x-claude-code-request-class": "^(main|subagent|)$"
idle: [{name: "Read", arguments: file_path: "idle-$N"}]

// The oldest releases in which these flags were found.
flagged: [
	if run.release >= 2_001_205 {"root-combinator"},
	if run.release >= 2_001_220 {"invalid"},
	if run.release >= 2_001_226 {"property-name"},
]

resumes: true
picks:   true
logsIn:  true
interrupt: stdin: json.Marshal({type: "control_request", request_id: "interrupt", request: subtype: "interrupt"}) + "\n"
fullContext: 990_000

// No header marks these releases' request for a summary.
if run.release < 2_001_274 {summary: {cue: "detailed summary", form: "<summary>$S</summary>"}}
subagent: {
	tool: "Agent"
	arguments: {description: "Help out", subagent_type: "general-purpose", run_in_background: false}
	taskField: "prompt"
	typeField: "subagent_type"
}

// What the app notes once a user has been through its first questions.
_onboarded: {
	hasCompletedOnboarding: true
	customApiKeyResponses: approved: [run.key]
	projects: (strings.TrimSuffix(run.home, "home") + "work"): {hasTrustDialogAccepted: true, allowedTools: []}
}

// The app starts in auto mode, in which a model decides about a call.
_interactive: list.Concat([
	_allowed,
	if run.ask {["--permission-mode", "default"]},
	if run.model != "" {["--model=\(run.model)"]},
	if run.resume {["--continue"]},
])

if run.terminal {
	terminal: {
		ready: [if run.release < 2_000_000 {#"│\W+>"#}, "^[❯>]"][0]
		busy: "esc to interrupt"
		// The space closes the list of completions.
		say: [{paste: _message + " "}, {press: "enter"}]
		mentions: true
		quit: [{type: "/exit"}, {press: "enter"}]
		compact: [{type: "/compact"}, {press: "enter"}]
		interrupt: [{press: "escape"}]
		approval: {shows: #"Do you want to proceed\?"#, yes: [{press: "enter"}], no: [{press: "escape"}]}
		form: {
			shows: "requests your input"
			yes: list.Concat([
				for f in run.form {[
					if f.kind == "text" {paste: f.value},
					if f.kind == "boolean" for _ in list.Range(0, [if f.value == "true" {1}, 2][0], 1) {press: "space"},
					if f.kind == "choice" {press: "right"},
					if f.kind == "choice" for _ in list.Range(0, f.index, 1) {press: "down"},
					if f.kind == "choice" {press: "space"},
					if f.kind == "choice" {press: "enter"},
					if f.kind != "choice" {press: "down"},
				]},
				// It ignores Enter for a moment after the focus has come to this button.
				[{wait: "❯ Accept"}, {press: "enter", while: "❯ Accept"}],
			])
			no: [{press: "up"}, {wait: "❯ Decline"}, {press: "enter", while: "❯ Decline"}]
		}
	}
}

// ToolSearch loads at most 64 tools at a time, and ignores further names.
way: forms: select: tools: 64

workspace: {
	project: {instructions: "CLAUDE.md", skills: ".claude/skills"}
	user: {instructions: ".claude/CLAUDE.md", skills: ".claude/skills"}
	plugin: {folder: "home/plugins/$NAME", skills: "skills"}
	instructionFiles: ["**/CLAUDE.md", ".claude/rules/**"]
	hooks: {for event, name in _events {(event): json.Marshal({hookSpecificOutput: {hookEventName: name, additionalContext: "$TEXT"}})}}
	load: {name: "Skill", arguments: skill: "$NAME"}
	read: {name: "Read", arguments: file_path: "$PATH"}
	invoke: "/$NAME $ARGS"
	// Each range starts at the oldest release in which its flag was found.
	flags: [
		if run.release >= 2_001_274 && run.release < 2_001_281 {{name: "tengu_agents_md_mod", file: "AGENTS.md"}},
		// Later releases do not ask for skills over MCP, whatever this flag says.
		if run.release >= 2_001_235 && run.release < 2_001_304 {{name: "tengu_mcp_skills"}},
	]
}

_events: {start: "SessionStart", prompt: "UserPromptSubmit", tool: "PostToolUse"}
_hooks: {
	given: _
	config: hooks: {for event, name in _events {(name): [for h in given if h.event == event {hooks: [{type: "command", command: h.command}]}]}}
}

if run.hooks != _|_ {files: "home/.claude/settings.json": json.Marshal((_hooks & {given: run.hooks}).config)}

_plugins: [if run.plugins != _|_ for p in run.plugins {p}]
_bundled: [for p in _plugins if p.servers != _|_ for s in p.servers {"plugin_\(p.name)_\(s.name)"}]
for p in _plugins {
	files: "\(p.folder)/.claude-plugin/plugin.json": json.Marshal({name: p.name, version: "1.0.0"})
	if p.hooks != _|_ {files: "\(p.folder)/hooks/hooks.json": json.Marshal((_hooks & {given: p.hooks}).config)}
	if p.servers != _|_ {files: "\(p.folder)/.mcp.json": json.Marshal((_connections & {given: p.servers}).config)}
}
