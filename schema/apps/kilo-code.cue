import (
	"encoding/json"
	"list"
	"regexp"
	"strings"
)

run: _

title: "Kilo Code"
releases: ["@kilocode/cli-\(run.os)-\(run.arch)"]
tested: ["7.7.9"]
megabytes: 230
if run.release <= 7_000_033 {cannotDrive: {because: "it does not exit after its turn", nearest: "7.7.2"}}

package: "\(releases[0])@\(run.version)"
executables: ["bin/kilo"]
provider:     "anthropic"
scriptedOnly: true
cost:         10

// Without an account the app has no default model.
_model: [if run.model != "" {run.model}, "anthropic/claude-sonnet-4-6"][0]
models: {pattern: "^anthropic/", hint: #"write "anthropic/MODEL", since only that provider is set up"#}

machineConfig: ["/etc/kilo", "/Library/Application Support/kilo"]
readsAbove: [".agents", ".claude", ".kilo", ".kilocode", "kilo.json", "kilo.jsonc", "opencode.json", "opencode.jsonc", "CONTEXT.md"]

waits: true

_config: mcp: {
	for s in run.servers {
		if s.transport == "stdio" {(s.name): {type: "local", command: list.Concat([[s.command], s.args])}}
		if s.transport != "stdio" {(s.name): {type: "remote", url: s.url}}
		if s.env != _|_ {(s.name): environment: s.env}
		if s.headers != _|_ {(s.name): headers: s.headers}
	}
}

if run.ask for s in run.servers {_config: permission: (regexp.ReplaceAll("[^A-Za-z0-9_-]", s.name, "_") + "_*"): "ask"}

// The app expands {env:...} and {file:...} anywhere in its config's text.
files: "home/.config/kilo/kilo.json": regexp.ReplaceAll(#"\{(env|file):"#, json.Marshal(_config), #"\u007b$1:"#)

env: ANTHROPIC_API_KEY: run.key

// A space keeps a leading dash from being an option.
args: [
	if !run.terminal for word in ["run", if !run.ask {"--auto"}] {word},
	"--model=\(_model)",
	if run.resume {"--continue"},
	if !run.terminal && run.invoke != _|_ for word in list.Concat([["--command=\(run.invoke.name)", "--"], strings.Fields(run.invoke.args)]) {word},
	if !run.terminal && run.invoke == _|_ {regexp.ReplaceAll("^-", run.prompt, " -")},
]

idle: [{name: "glob", arguments: pattern: "idle-$N"}]

resumes:     true
fullContext: 990_000
subagent: {
	tool: "task"
	arguments: {description: "Help out", subagent_type: "general"}
	taskField: "prompt"
	typeField: "subagent_type"
}

// Every request declares all tools.
way: forms: {}

if run.terminal {
	terminal: {
		ready: "ctrl\\+p"
		busy:  "esc (again to )?interrupt"
		// The space closes the list of completions.
		say: [{paste: run.prompt + " "}, {press: "enter"}]
		quit: [{type: "/exit"}, {press: "enter"}]
		interrupt: [{press: "escape"}, {press: "escape"}]
		approval: {shows: "Permission required", yes: [{press: "enter"}], no: [{press: "escape"}, {wait: "Reject permission"}, {press: "enter"}]}
	}
}

// Its hooks and plugins are programs, which print no text.
workspace: {
	project: {instructions: "AGENTS.md", skills: ".kilo/skills"}
	user: {instructions: ".config/kilo/AGENTS.md", skills: ".config/kilo/skills"}
	instructionFiles: [".kilocode/rules/**", ".kilo/rules/**"]
	load: {name: "skill", arguments: name: "$NAME"}
	read: {name: "read", arguments: filePath: "$PATH"}
	invoke: "/$NAME $ARGS"
}

// To load a skill, the app lists the skill's other files with ripgrep, which it would download. This does only that.
if run.furnished {
	files: "home/.cache/kilo/bin/rg": """
		#!/bin/sh
		case "$*" in *--files*SKILL.md*) exec find . -type f ! -name SKILL.md ;; esac
		exit 2
		"""
}
