import (
	"encoding/json"
	"strings"
)

run: _

title: "Kimi Code"
releases: ["@moonshot-ai/kimi-code"]
tested: ["2.1.0"]
megabytes: 120

package: "@moonshot-ai/kimi-code@\(run.version)"
runtime: node: "24.23.0"
executables: ["dist/main.mjs"]
provider: "other"
cost:     3

waits: !run.terminal

// Without an account the app has no default model. A JSON string is TOML too.
files: "home/.kimi-code/config.toml": """
	default_model = "model"
	[providers.moonshot]
	type = "kimi"
	base_url = "https://api.moonshot.ai/v1"
	api_key = "\(run.key)"
	[models.model]
	provider = "moonshot"
	model = \(json.Marshal([if run.model != "" {run.model}, "kimi-k2.5"][0]))
	max_context_size = 262144
	capabilities = ["image_in"]
	""" + strings.Join(_hooks, "")

files: "home/.kimi-code/mcp.json": json.Marshal((_connections & {given: run.servers}).config)

_connections: {
	given: _
	config: mcpServers: {
		for s in given {
			if s.transport == "stdio" {(s.name): {command: s.command, args: s.args}}
			if s.transport != "stdio" {(s.name): {transport: s.transport, url: s.url}}
			if s.env != _|_ {(s.name): env: s.env}
			if s.headers != _|_ {(s.name): headers: s.headers}
		}
	}
}

if !run.terminal {args: ["--prompt=\(run.prompt)", if run.resume {"--session=\(run.conversation)"}]}
if run.terminal {args: [if !run.ask {"--yolo"}, if run.resume {"--continue"}]}

idle: [{name: "Glob", arguments: pattern: "idle-$N"}]

resumes:     true
fullContext: 250_000
summary: {cue: "handoff summary", form: "$S"}
subagent: {
	tool: "Agent"
	arguments: description: "Help out"
	taskField: "prompt"
	typeField: "subagent_type"
}
if !run.terminal {conversation: #"(?m)^To resume this session: kimi \S+ (\S+)$"#}

// Every request declares all tools.
way: forms: {}

if run.terminal {
	terminal: {
		ready: "│ >"
		// The space closes the list of completions.
		say: [{paste: run.prompt + " "}, {press: "enter"}]
		quit: [{type: "/exit"}, {press: "enter"}]
		interrupt: [{press: "escape"}]
		approval: {shows: "Approve for this session", yes: [{type: "1"}], no: [{type: "3"}]}
		notices: [{shows: #"Trust this folder\?"#, keys: [{press: "enter"}]}]
	}
}

workspace: {
	project: {instructions: "AGENTS.md", skills: ".kimi-code/skills"}
	user: {instructions: ".kimi-code/AGENTS.md", skills: ".kimi-code/skills"}
	plugin: {folder: "home/plugins/$NAME", skills: "skills"}
	hooks: {for event, _ in _events {(event): "$TEXT"}}
	load: {name: "Skill", arguments: skill: "$NAME"}
	read: {name: "Read", arguments: path: "$PATH"}
	// Headless, a command is plain text.
	if run.terminal {invoke: "/skill:$NAME $ARGS"}
}

_events: {start: "SessionStart", prompt: "UserPromptSubmit", tool: "PostToolUse"}
_hooks: [if run.hooks != _|_ for h in run.hooks {"\n[[hooks]]\nevent = \"\(_events[h.event])\"\ncommand = \(json.Marshal(h.command))"}]

if run.plugins != _|_ {
	files: "home/.kimi-code/plugins/installed.json": json.Marshal({
		version: 1
		plugins: [for p in run.plugins {id: p.name, root: "\(run.home)/plugins/\(p.name)", source: "local-path", enabled: true}]
	})
	for p in run.plugins {
		files: "\(p.folder)/kimi.plugin.json": json.Marshal({
			name:   p.name
			skills: "./skills/"
			if p.hooks != _|_ {hooks: [for h in p.hooks {event: _events[h.event], command: h.command}]}

			// A plugin may name only a command on the PATH.
			if p.servers != _|_ {
				(_connections & {given: [for s in p.servers {
					for name, value in s if name != "command" && name != "args" {(name): value}
					command: "env"
					args: [s.command, for word in s.args {word}]
				}]}).config
			}
		})
	}
}
