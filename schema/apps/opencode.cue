import (
	"encoding/json"
	"list"
	"regexp"
	"strings"
)

run: _

title: "OpenCode"
releases: ["opencode-\(run.os)-\(run.arch)", "@opencode/cli-\(run.os)-\(run.arch)"]
tested: ["1.19.6", "2.2.5"]
byDefault: true
megabytes: 190
if run.release <= 1_000_098 {cannotDrive: {because: "it downloads its model provider when it starts", nearest: "1.0.142"}}

_v2: run.release >= 2_000_000

if !_v2 {
	package: "\(releases[0])@\(run.version)"
	cost:    6
}
if _v2 {
	package: "\(releases[1])@\(run.version)"
	cost:    3
}
executables: ["bin/opencode"]

// The app has no default model of its own. The model's prefix picks the provider.
// Each release needs one that it knows, even if Anthropic has retired that.
_model: [
	if run.model != "" {run.model},
	if !_v2 && run.release >= 1_019_006 {"anthropic/claude-sonnet-5-5"},
	if run.release >= 1_014_034 {"anthropic/claude-sonnet-4-6"},
	"anthropic/claude-sonnet-4-5",
][0]
provider: strings.Split(_model, "/")[0]
models: {
	pattern: "^(anthropic|openai|xai|google)/"
	hint:    #"OpenCode takes "provider/model", where the provider is anthropic, openai, xai or google"#
}

machineConfig: ["/etc/opencode", "/Library/Application Support/opencode"]
readsAbove: [".agents", ".claude", ".opencode", "opencode.json", "opencode.jsonc", "CONTEXT.md", ".gitignore", ".ignore", ".jj"]
reservedNames: ["opencode"]

if _v2 {schemaDepth: 8}
ownServer: _v2

waits: !_v2

_config: {
	if run.terminal {model: _model}
	mcp: {
		for s in run.servers {
			if s.transport == "stdio" {(s.name): {type: "local", command: list.Concat([[s.command], s.args])}}
			if s.transport != "stdio" {(s.name): {type: "remote", url: s.url}}
			if s.env != _|_ {(s.name): environment: s.env}
			if s.headers != _|_ {(s.name): headers: s.headers}
		}
	}

	// A headless run rejects every "ask". "deny" would take the tools out of the request.
	if run.live {
		permission: {bash: "ask", edit: "ask", webfetch: "ask", websearch: "ask", codesearch: "ask"}
		experimental: continue_loop_on_deny: true
	}
	if run.ask for s in run.servers {permission: (regexp.ReplaceAll("[^A-Za-z0-9_-]", s.name, "_") + "_*"): "ask"}
}

// The app expands {env:...} and {file:...} anywhere in its config's text.
files: "home/.config/opencode/opencode.json": regexp.ReplaceAll(#"\{(env|file):"#, json.Marshal(_config), #"\u007b$1:"#)

env: {
	anthropic: ANTHROPIC_API_KEY:         run.key
	openai: OPENAI_API_KEY:               run.key
	xai: XAI_API_KEY:                     run.key
	google: GOOGLE_GENERATIVE_AI_API_KEY: run.key
}[provider]

// These releases end if they cannot download their login plugins.
if run.release < 1_001_000 {env: OPENCODE_DISABLE_DEFAULT_PLUGINS: "true"}

// The app quotes an argument that holds a space, and crashes on one that looks like a number.
_quoted: {
	value: string
	out: [if strings.Contains(value, " ") {value}, "\"\(value)\""][0]
}

if run.login != _|_ {args: ["mcp", "auth", run.login]}
if run.login == _|_ && !run.terminal {args: _headless}
if run.login == _|_ && run.terminal {args: [if run.resume {"--continue"}]}

_headless: list.Concat([
	["run", "--model=\(_model)"],
	if _v2 {["--standalone"]},
	if run.resume {["--continue"]},
	if run.pick != _|_ {["--command=\(run.pick.server):\(run.pick.name)", "--", for a in run.pick.arguments {(_quoted & {value: a.value}).out}]},
	if run.invoke != _|_ {["--command=\(run.invoke.name)", "--", for word in strings.Fields(run.invoke.args) {[if word =~ "^[-+.0-9]" {(_quoted & {value: word}).out}, word][0]}]},

	// OpenCode 2 says twice what follows "--", so a space keeps a leading dash from being an option.
	if run.pick == _|_ && run.invoke == _|_ {[regexp.ReplaceAll("^-", run.prompt, " -")]},
])

idle: [{name: "todowrite", arguments: todos: [{content: "Wait $N", status: "completed", priority: "low"}]}]

resumes: true
picks:   !_v2 || run.terminal
logsIn:  true
interrupt: signal: true
fullContext: 990_000
if _v2 {summary: {cue: "<template>", form: "## Objective\n- $S"}}
if !_v2 {subagent: {tool: "task", typeField: "subagent_type"}}
if _v2 {subagent: {tool: "subagent", typeField: "agent"}}
subagent: {
	typeField: _
	arguments: {description: "Help out", (typeField): "general"}
	taskField: "prompt"
}

_typed: [
	if run.pick != _|_ {strings.Join(["/\(run.pick.server):\(run.pick.name)", for a in run.pick.arguments {json.Marshal(a.value)}], " ")},
	run.prompt,
][0]

if run.terminal {
	terminal: {
		ready: "ctrl\\+p"
		busy:  "esc (again to )?interrupt"
		// The space closes the list of completions.
		if run.mention == _|_ {say: [{paste: _typed + " "}, {press: "enter"}]}

		// A resource is attached only when it is chosen from that list.
		if run.mention != _|_ {say: [{type: "Look at @"}, {paste: run.mention.name}, {wait: #"^\W*\#(regexp.QuoteMeta(run.mention.name))\b"#}, {press: "tab"}, {press: "enter"}]}

		// In the sandbox, OpenCode 2's list only says that it could not search files.
		mentions: !_v2
		quit: [{type: "/exit"}, {press: "enter"}]
		compact: [{type: "/compact"}, {press: "enter"}]
		interrupt: [{press: "escape"}, {press: "escape"}]
		approval: {shows: "Permission required", yes: [{press: "enter"}], no: [{press: "escape"}]}
	}
}

// OpenCode 1 declares all tools. In the code mode of OpenCode 2 a script may return 51,200 bytes and 2,000 lines.
way: forms: execute: bytes: 35_000

// Its hooks and plugins are programs, which print no text.
workspace: {
	project: {instructions: "AGENTS.md", skills: ".opencode/skills"}
	user: {instructions: ".config/opencode/AGENTS.md", skills: ".config/opencode/skills"}
	instructionFiles: ["**/CONTEXT.md"]
	if !_v2 {load: {name: "skill", arguments: name: "$NAME"}}
	if _v2 {load: {name: "skill", arguments: id: "$NAME"}}
	if !_v2 {read: {name: "read", arguments: filePath: "$PATH"}}
	if _v2 {read: {name: "read", arguments: path: "$PATH"}}
	if !_v2 {invoke: "/$NAME $ARGS"}
}

// To load a skill, the app lists the skill's other files with ripgrep, which it would download. This does only that.
if run.furnished {
	files: "home/.cache/opencode/bin/rg": """
		#!/bin/sh
		case "$*" in *--files*SKILL.md*) exec find . -type f ! -name SKILL.md ;; esac
		exit 2
		"""
}
