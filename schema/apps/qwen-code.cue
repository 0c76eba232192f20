import "encoding/json"

run: _

title: "Qwen Code"
releases: ["@qwen-code/qwen-code"]
tested: ["0.24.4"]
megabytes: 150

package: "@qwen-code/qwen-code@\(run.version)"
runtime: node: "24.23.0"
executables: ["cli.js"]
provider: "other"
cost:     4

machineConfig: ["/etc/qwen-code", "/Library/Application Support/QwenCode"]
readsAbove: [".env", ".qwen", "QWEN.md"]

waits: !run.terminal

files: "home/.qwen/settings.json": json.Marshal({
	security: auth: selectedType: "openai"
	// No header sets the memory agent's requests apart from the main loop.
	memory: enableManagedAutoMemory: false
	(_connections & {given: run.servers}).config
	if run.hooks != _|_ {(_hooks & {given: run.hooks}).config}

	// A skill and a subagent need the user's approval, and an extension cannot trust its own server.
	permissions: allow: ["Agent", if run.furnished {"Skill"}, for p in _plugins if p.servers != _|_ && !run.ask for s in p.servers {"mcp__\(s.name)"}]
})

_connections: {
	given: _
	config: mcpServers: {
		for s in given {
			(s.name): trust: !run.ask
			if s.transport == "stdio" {(s.name): {command: s.command, args: s.args}}
			if s.transport == "http" {(s.name): httpUrl: s.url}
			if s.transport == "sse" {(s.name): url: s.url}
			if s.env != _|_ {(s.name): env: s.env}
			if s.headers != _|_ {(s.name): headers: s.headers}
		}
	}
}

env: OPENAI_API_KEY: run.key

// The app starts in auto mode, in which a model decides about a skill, a subagent and, in the terminal, a call.
args: [if !run.terminal {"--prompt=\(run.prompt)"}, if run.model != "" {"--model=\(run.model)"}, if run.resume {"--continue"}, "--approval-mode=default"]

idle: [{name: "glob", arguments: pattern: "idle-$N"}]

resumes:     true
fullContext: 900_000
summary: {cue: "summarizes a conversation", form: "<state_snapshot>$S</state_snapshot>"}
subagent: {
	tool: "agent"
	arguments: {description: "Help out", run_in_background: false}
	taskField: "prompt"
	typeField: "subagent_type"
}

way: {
	forms: select: tools: 64
	search: {name: "tool_search", arguments: {query: "$WORDS", max_results: 20}}
	load: {name: "tool_search", arguments: {query: "select:$NAMES", max_results: 20}}
	atOnce: 20
	call: {name: "tool_call", arguments: {name: "$NAME", arguments: "$ARGUMENTS"}}
	read: {name: "read_mcp_resource", arguments: {server_name: "$SERVER", uri: "$URI"}}

	named:    #"(?m)^- "(?P<name>[^"\s]+)": "(?P<description>.*)"$"#
	defined:  #"(?m)^<function>(?P<json>\{.*\})</function>$"#
	complete: #"(?s)^<functions>.*</functions>|^No tools found"#
}

if run.terminal {
	terminal: {
		ready: #"shift \+ tab to cycle"#
		busy:  "esc to cancel"
		// The space closes the list of completions.
		say: [{paste: run.prompt + " "}, {press: "enter"}]
		quit: [{type: "/quit"}, {press: "enter"}]
		interrupt: [{press: "escape"}]
		approval: {shows: "Allow execution of", yes: [{press: "enter"}], no: [{press: "escape"}]}
	}
}

workspace: {
	project: {instructions: "QWEN.md", skills: ".qwen/skills"}
	user: {instructions: ".qwen/QWEN.md", skills: ".qwen/skills"}
	plugin: {folder: "home/.qwen/extensions/$NAME", instructions: "QWEN.md", skills: "skills"}
	instructionFiles: ["**/QWEN.md", ".qwen/rules/**"]
	hooks: {for event, name in _events {(event): json.Marshal({hookSpecificOutput: {hookEventName: name, additionalContext: "$TEXT"}})}}
	load: {name: "skill", arguments: skill: "$NAME"}
	read: {name: "read_file", arguments: file_path: "$PATH"}
	invoke: "/$NAME $ARGS"
}

_events: {start: "SessionStart", prompt: "UserPromptSubmit", tool: "PostToolUse"}
_hooks: {
	given: _
	config: hooks: {for event, name in _events {(name): [for h in given if h.event == event {hooks: [{type: "command", command: h.command}]}]}}
}

_plugins: [if run.plugins != _|_ for p in run.plugins {p}]
for p in _plugins {
	files: "\(p.folder)/qwen-extension.json": json.Marshal({name: p.name, version: "1.0.0", if p.servers != _|_ {(_connections & {given: p.servers}).config}})
	if p.hooks != _|_ {files: "\(p.folder)/hooks/hooks.json": json.Marshal((_hooks & {given: p.hooks}).config)}
}
