import (
	"encoding/json"
	"list"
	"strings"
)

run: _

title: "Grok Build"
releases: ["@xai-official/grok-\(run.os)-\(run.arch)"]
tested: ["1.0.41"]
byDefault: true
megabytes: 160

package: "\(releases[0])@\(run.version)"
executables: ["bin/grok.br", "bin/grok"]
provider: "xai"
cost:     0.5

machineConfig: ["/etc/grok", "/etc/claude-code"]
litter: [{in: "/tmp/sessions", namedLike: "home/.grok/sessions/*/*"}]

patience: 2

// A JSON string or list of strings is TOML too.
files: "home/.grok/config.toml": strings.Join([
	for s in run.servers {
		strings.Join([
			"[mcp_servers.\(json.Marshal(s.name))]",
			if s.transport == "stdio" {"command = \(json.Marshal(s.command))\nargs = \(json.Marshal(s.args))"},
			if s.transport != "stdio" {"url = \(json.Marshal(s.url))"},
			if s.transport == "sse" {#"type = "sse""#},
			if s.env != _|_ for name, value in s.env {"env.\(json.Marshal(name)) = \(json.Marshal(value))"},
			if s.headers != _|_ for name, value in s.headers {"headers.\(json.Marshal(name)) = \(json.Marshal(value))"},
		], "\n")
	},
	if run.plugins != _|_ {"[plugins]\nenabled = \(json.Marshal([for p in run.plugins {p.name}]))"},
	"",
], "\n")

env: {
	XAI_API_KEY:          run.key
	GROK_EXTRA_CA_BUNDLE: run.ca
	if run.release < 1_000_000 {SSL_CERT_FILE: run.ca}
	if run.live {GROK_BACKEND_SEARCH: "0"}
}

// A call that is not allowed ends a headless run. Task is the rule for subagents.
args: list.Concat([
	[if !run.terminal {"--single=\(run.prompt)"}, if !run.ask {"--allow=MCPTool(*)"}, "--allow=Task"],
	if run.model != "" {["--model=\(run.model)"]},
	if run.resume {["--continue"]},
	// It reads nothing of a project until the folder is trusted.
	if run.furnished {["--trust"]},
	if run.live {["--deny=Bash", "--deny=Edit", "--deny=Write", "--deny=WebFetch", "--disable-web-search"]},
])

// The turn summary repeats all tools and history, but has no turn number.
main: "x-grok-turn-idx": "."

resumes: true
interrupt: signal: true
fullContext: 490_000
subagent: {
	tool: "spawn_subagent"
	arguments: {description: "Help out", background: false}
	taskField: "prompt"
}

if run.terminal {
	terminal: {
		ready: "❯"
		busy:  #"\[stop\]"#
		say: [{paste: run.prompt + " "}, {press: "enter"}]
		quit: [{type: "/quit"}, {press: "enter"}]
		compact: [{type: "/compact"}, {press: "enter"}]
		interrupt: [{press: "ctrl+c"}]
		// The first option, which Enter would take, approves everything from then on.
		approval: {shows: #"\(.\) No, reject"#, yes: [{type: "3"}], no: [{press: "ctrl+c"}]}
		form: {
			shows: "requests your input"
			yes: list.Concat([
				for f in run.form {[
					if f.kind == "text" {press: "enter"},
					if f.kind == "text" {paste: f.value},
					if f.kind == "text" {press: "escape"},
					if f.kind == "boolean" && f.value == "true" {press: "space"},
					if f.kind == "choice" for _ in list.Range(0, f.index+1, 1) {press: "space"},
					{press: "tab"},
				]},
				[{type: "y"}],
			])
			// Its shortcut for this would be text in a text field.
			no: [{press: "tab", while: #"\(○\) Decline"#}, {press: "enter"}]
		}
	}
}

// search_tool takes a limit of at most 255.
way: forms: searchAndUse: tools: 255

workspace: {
	project: {instructions: "AGENTS.md", skills: ".grok/skills"}
	user: {instructions: ".grok/AGENTS.md", skills: ".grok/skills"}
	// It lists a plugin's hooks, and runs none of them.
	plugin: {folder: "home/.grok/plugins/$NAME", skills: "skills", lacks: ["hooks"]}
	instructionFiles: [".grok/rules/**"]
	hooks: {for event, name in _events {(event): json.Marshal({hookSpecificOutput: {hookEventName: name, additionalContext: "$TEXT"}})}}
	load: read
	read: {name: "read_file", arguments: target_file: "$PATH"}
	invoke: "/$NAME $ARGS"
}

_events: {start: "SessionStart", prompt: "UserPromptSubmit", tool: "PostToolUse"}
if run.hooks != _|_ {
	files: "home/.grok/hooks/study.json": json.Marshal({
		hooks: {for event, name in _events {(name): [for h in run.hooks if h.event == event {hooks: [{type: "command", command: h.command}]}]}}
	})
}

if run.plugins != _|_ for p in run.plugins {
	files: "\(p.folder)/plugin.json": json.Marshal({name: p.name, version: "1.0.0"})
	if p.servers != _|_ {
		files: "\(p.folder)/.mcp.json": json.Marshal({
			mcpServers: {
				for s in p.servers {
					if s.transport == "stdio" {(s.name): {command: s.command, args: s.args}}
					if s.transport != "stdio" {(s.name): {type: s.transport, url: s.url}}
					if s.env != _|_ {(s.name): env: s.env}
					if s.headers != _|_ {(s.name): headers: s.headers}
				}
			}
		})
	}
}
