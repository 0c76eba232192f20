import "encoding/json"

run: _

title: "GitHub Copilot CLI"
releases: ["@github/copilot-\(run.os)-\(run.arch)"]
tested: ["1.0.102"]
megabytes: 190
if run.release <= 1_000_006 {cannotDrive: {because: "it needs a GitHub login", nearest: "1.0.11"}}

package: "\(releases[0])@\(run.version)"
executables: ["copilot"]
scriptedOnly: true
cost:         4

options: {
	forwardInstructions: "Add each server's instructions to the system prompt (--allow-all-mcp-server-instructions)."
	experimental:        "Turn on the app's experimental features (--experimental), such as the tool search of older releases."
	anthropic:           "Use a model of Anthropic's, on its Messages API, in place of Chat Completions."
}

readsAbove: [".agents", ".claude", ".github"]

waits: !run.terminal

files: "home/.copilot/mcp-config.json": json.Marshal((_connections & {given: run.servers}).config)

_connections: {
	given: _
	config: mcpServers: {
		for s in given {
			(s.name): tools: ["*"]
			if s.transport == "stdio" {(s.name): {type: "local", command: s.command, args: s.args}}
			if s.transport != "stdio" {(s.name): {type: s.transport, url: s.url}}
			if s.env != _|_ {(s.name): env: s.env}
			if s.headers != _|_ {(s.name): headers: s.headers}
		}
	}
}

// With a key of one's own the app needs no account, and has no default model.
provider: [if run.options.anthropic != _|_ {"anthropic"}, "openai"][0]
_provider: {
	openai: {url: "https://api.openai.com/v1", model: "gpt-5.5"}
	anthropic: {url: "https://api.anthropic.com", model: "claude-sonnet-4-6"}
}[provider]
env: {
	COPILOT_OFFLINE:           "true"
	COPILOT_PROVIDER_TYPE:     provider
	COPILOT_PROVIDER_BASE_URL: _provider.url
	COPILOT_PROVIDER_API_KEY:  run.key
	COPILOT_MODEL: [if run.model != "" {run.model}, _provider.model][0]
	SSL_CERT_FILE: run.ca
}

args: [
	if !run.terminal {"--prompt=\(run.prompt)"},
	"--no-auto-update",
	if !run.ask {"--allow-all-tools"},
	if run.options.forwardInstructions != _|_ {"--allow-all-mcp-server-instructions"},
	if run.options.experimental != _|_ {"--experimental"},
	if run.resume {"--continue"},
	if run.plugins != _|_ for p in run.plugins {"--plugin-dir=\(run.home)/plugins/\(p.name)"},
]

idle: [{name: "glob", arguments: pattern: "idle-$N"}]

resumes: true
subagent: {
	tool: "task"
	arguments: {name: "helper-$N", description: "Help out", agent_type: "general-purpose", mode: "sync"}
	taskField: "prompt"
	typeField: "agent_type"
}

// On the Messages API the app defers the tools of a large server. The provider shows those that a search refers to.
way: {
	forms: toolSearch: {}
	search: {name: "tool_search_tool", arguments: {pattern: "$PATTERN", limit: 25}}
	complete: "^No tools found"
	namedIn:  "Tools prefixed with `(?P<prefix>[^`\n]+)`:(?P<list>(?:\n- .+)+)"
	named:    #"\n- (?P<name>[^\s:]+)"#
}

if run.terminal {
	terminal: {
		ready: "/ commands"
		busy:  "esc (again to )?interrupt"
		// The space closes the list of completions.
		say: [{paste: run.prompt + " "}, {press: "enter"}]
		quit: [{type: "/exit"}, {press: "enter"}]
		interrupt: [{press: "escape"}, {press: "escape"}]
		approval: {shows: #"Do you want to use this tool\?"#, yes: [{press: "enter"}], no: [{press: "escape"}]}
		notices: [{shows: "Confirm folder trust", keys: [{press: "enter"}]}]
	}
}

workspace: {
	project: {instructions: ".github/copilot-instructions.md", skills: ".github/skills"}
	user: {instructions: ".copilot/copilot-instructions.md", skills: ".copilot/skills"}
	plugin: {folder: "home/plugins/$NAME", skills: "skills"}
	instructionFiles: [".github/instructions/**"]
	hooks: {for event, _ in _events {(event): #"{"additionalContext": "$TEXT"}"#}}
	load: {name: "skill", arguments: skill: "$NAME"}
	read: {name: "view", arguments: path: "$PATH"}
	// Headless, a command is plain text.
	if run.terminal {invoke: "/$NAME $ARGS"}
}

_events: {start: "sessionStart", prompt: "userPromptSubmitted", tool: "postToolUse"}
_hooks: {
	given: _
	config: {version: 1, hooks: {for event, name in _events {(name): [for h in given if h.event == event {type: "command", bash: h.command}]}}}
}

if run.hooks != _|_ {files: "home/.copilot/hooks/study.json": json.Marshal((_hooks & {given: run.hooks}).config)}

if run.plugins != _|_ for p in run.plugins {
	files: "\(p.folder)/plugin.json": json.Marshal({name: p.name, version: "1.0.0"})
	if p.hooks != _|_ {files: "\(p.folder)/hooks.json": json.Marshal((_hooks & {given: p.hooks}).config)}
	if p.servers != _|_ {files: "\(p.folder)/.mcp.json": json.Marshal((_connections & {given: p.servers}).config)}
}
