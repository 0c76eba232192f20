import (
	"encoding/json"
	"strings"
)

run: _

title: "Mistral Vibe"
releases: ["mistral-vibe"]
tested: ["3.0.2"]
megabytes: 380

package: "mistral-vibe==\(run.version)"
runtime: python: "3.12"
executables: ["bin/vibe"]
provider: "other"
cost:     4

transports: ["stdio", "http"]
waits: true

// A JSON string or list of strings is TOML too.
files: "home/.vibe/config.toml": strings.Join([
	if run.model != "" {"active_model = \(json.Marshal(run.model))"},
	for s in run.servers {
		strings.Join([
			"[[mcp_servers]]",
			"name = \(json.Marshal(s.name))",
			if s.transport == "stdio" {"transport = \"stdio\"\ncommand = \(json.Marshal([s.command]))\nargs = \(json.Marshal(s.args))"},
			if s.transport == "http" {"transport = \"streamable-http\"\nurl = \(json.Marshal(s.url))"},
			if s.env != _|_ for name, value in s.env {"env.\(json.Marshal(name)) = \(json.Marshal(value))"},
			if s.headers != _|_ for name, value in s.headers {"headers.\(json.Marshal(name)) = \(json.Marshal(value))"},
		], "\n")
	},
	"",
], "\n")

readsAbove: [".vibe"]

env: MISTRAL_API_KEY: run.key

args: [
	"--prompt=\(run.prompt)",
	if run.release >= 2_009_000 {"--trust"},
	[if run.release >= 2_000_000 && run.release < 2_015_000 {"--agent=auto-approve"}, "--auto-approve"][0],
	if run.resume {"--continue"},
]

resumes:     true
fullContext: 990_000
summary: {cue: "handoff summary", form: "<summary>$S</summary>"}

// Before its code mode, every request declares all tools.
_codeMode: run.release >= 2_025_007
if !_codeMode {
	idle: [{name: "grep", arguments: pattern: "idle-$N"}]
	way: forms: {}
}
if _codeMode {
	idle: [{name: "run_typescript", arguments: code: "async function main() { return $N; }"}]
	remembersTools: true
	way:            _scripts
}

_scripts: {
	forms: {}
	search: {name: "search_tool_functions", arguments: {mode: "all_connector_capabilities", connectors: ["mcp_$SERVER"]}}
	load: {name: "search_tool_functions", arguments: {mode: "details", functions: "$NAMES"}}
	atOnce: 10
	call: {name: "run_typescript", arguments: code: "async function main() { return await tools.$NAME($ARGUMENTS); }"}

	named:    #"(?m)^\d+\. (?P<name>mcp_\w+\.\w+)$"#
	defined:  #"(?s)// function: (?P<name>\w+\.\w+)\n// tool: \S+\n\n(?P<declaration>declare namespace .*?\n(?:  /\*\*\n(?P<description>(?:   \*[^\n]*\n)*?)   \*/\n)?  function [^\n]*\n\})"#
	complete: #"^---\nmode: all_connector_capabilities\n"#
	server:   #"(?m)^- mcp_(?P<name>\w+)"#
}

workspace: {
	project: {instructions: "AGENTS.md", skills: ".vibe/skills"}
	user: {instructions: ".vibe/AGENTS.md", skills: ".vibe/skills"}
	hooks: tool: #"{"hook_specific_output": {"additional_context": "$TEXT"}}"#
	load: {name: "skill", arguments: name: "$NAME"}
	read: {name: "read_file", arguments: path: "$PATH"}
	invoke: "/$NAME $ARGS"
}

if run.hooks != _|_ {
	files: "home/.vibe/hooks.toml": strings.Join([
		for i, h in run.hooks {"[[hooks]]\nname = \"hook-\(i)\"\ntype = \"post_tool\"\ncommand = \(json.Marshal(h.command))\n"},
	], "")
}
