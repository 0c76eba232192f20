import (
	"encoding/json"
	"list"
	"strings"
)

run: _

title: "Gemini CLI"
releases: ["@google/gemini-cli"]
tested: ["0.72.0"]
byDefault: true
megabytes: 100

package: "@google/gemini-cli@\(run.version)"
executables: ["bundle/gemini.js", "dist/index.js"]
provider: "google"
cost:     4

// They are a pseudo-terminal for its shell tool, and a keychain.
omitOptional: true

machineConfig: ["/etc/gemini-cli", "/Library/Application Support/GeminiCli"]
readsAbove: [".env", ".gemini", "GEMINI.md"]

waits: !run.terminal

// Headless, the app offers no shell at first, but leaving plan mode approves every tool. A rule
// with a pattern refuses a tool in every mode, and leaves it in the request.
if run.live {
	files: "home/.gemini/policies/live.toml": """
		[[rule]]
		toolName = ["enter_plan_mode", "run_shell_command", "write_file", "replace", "save_memory", "web_fetch", "google_web_search"]
		argsPattern = "."
		decision = "deny"
		priority = 999
		"""
}

files: "home/.gemini/settings.json": json.Marshal({
	security: auth: selectedType: "gemini-api-key"
	(_connections & {given: run.servers}).config
	if run.hooks != _|_ {(_hooks & {given: run.hooks}).config}
})

_connections: {
	given: _
	config: mcpServers: {
		for s in given {
			// Without trust the server's tools are left out of the request.
			(s.name): trust: !run.ask
			if s.transport == "stdio" {(s.name): {command: s.command, args: s.args}}
			if s.transport != "stdio" {(s.name): {type: s.transport, url: s.url}}
			if s.env != _|_ {(s.name): env: s.env}
			if s.headers != _|_ {(s.name): headers: s.headers}
		}
	}
}

env: {
	GEMINI_API_KEY:             run.key
	GEMINI_CLI_TRUST_WORKSPACE: "true"
	// The app would start itself again only to enlarge its heap.
	GEMINI_CLI_NO_RELAUNCH: "true"
}

_message: [
	if run.pick != _|_ {
		strings.Join(["/\(run.pick.name)", for a in run.pick.arguments {"--\(a.name)=\(json.Marshal(a.value))"}], " ")
	},
	if run.mention != _|_ {"Look at @\(run.mention.server):\(run.mention.uri)"},
	run.prompt,
][0]

args: list.Concat([
	if !run.terminal {["--prompt=\(_message)"]},
	if run.model != "" {["--model=\(run.model)"]},
	if run.resume {["--resume=latest"]},
])

// The model router wants a score.
sideReply: json.Marshal({complexity_reasoning: "scripted", complexity_score: 1})
idle: [{name: "glob", arguments: pattern: "idle-$N"}]

resumes: true
picks:   true
interrupt: signal: true
fullContext: 900_000
subagent: {
	tool: "invoke_agent"
	arguments: agent_name: "generalist"
	taskField: "prompt"
	typeField: "agent_name"
}

if run.terminal {
	terminal: {
		ready: "Type your message"
		busy:  "esc to cancel"
		// The space closes the list of completions.
		say: [{paste: _message + " "}, {press: "enter"}]
		mentions: true
		quit: [{type: "/quit"}, {press: "enter"}]
		compact: [{type: "/compress"}, {press: "enter"}]
		interrupt: [{press: "escape"}]
		approval: {shows: #"Allow execution of"#, yes: [{press: "enter"}], no: [{press: "escape"}]}
	}
}

// Every request declares all tools.
way: forms: {}

workspace: {
	project: {instructions: "GEMINI.md", skills: ".gemini/skills"}
	user: {instructions: ".gemini/GEMINI.md", skills: ".gemini/skills"}
	plugin: {folder: "home/.gemini/extensions/$NAME", instructions: "GEMINI.md", skills: "skills"}
	instructionFiles: ["**/GEMINI.md"]
	hooks: {for event, name in _events {(event): json.Marshal({hookSpecificOutput: {hookEventName: name, additionalContext: "$TEXT"}})}}
	load: {name: "activate_skill", arguments: name: "$NAME"}
	read: {name: "read_file", arguments: file_path: "$PATH"}
	// Headless, a command is plain text.
	if run.terminal {invoke: "/$NAME $ARGS"}
}

// Loading a skill needs the user's approval, without which a headless run has no tool for it.
if run.furnished {
	files: "home/.gemini/policies/skills.toml": """
		[[rule]]
		toolName = "activate_skill"
		decision = "allow"
		priority = 100
		"""
}

_events: {start: "SessionStart", prompt: "BeforeAgent", tool: "AfterTool"}
_hooks: {
	given: _
	config: hooks: {for event, name in _events {(name): [for h in given if h.event == event {hooks: [{type: "command", command: h.command}]}]}}
}

if run.plugins != _|_ for p in run.plugins {
	files: "\(p.folder)/gemini-extension.json": json.Marshal({name: p.name, version: "1.0.0", if p.servers != _|_ {(_connections & {given: p.servers}).config}})
	if p.hooks != _|_ {files: "\(p.folder)/hooks/hooks.json": json.Marshal((_hooks & {given: p.hooks}).config)}

	// An extension cannot trust its own server.
	if p.servers != _|_ && !run.ask {
		files: "home/.gemini/policies/plugin-\(p.name).toml": strings.Join([
			for s in p.servers {"[[rule]]\nmcpName = \(json.Marshal(s.name))\ntoolName = \"*\"\ndecision = \"allow\"\npriority = 100\n"},
		], "")
	}
}
