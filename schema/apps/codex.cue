import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"list"
	"strings"
)

run: _

title: "Codex"
releases: ["@openai/codex"]
tested: ["0.177.3"]
byDefault: true
megabytes: 430
if run.release < 2_000 {cannotDrive: {because: "it has no headless mode that reports the end of a turn", nearest: "0.8.0"}}

if run.release >= 99_000 {package: "@openai/codex@\(run.version)-\(run.os)-\(run.arch)"}
if run.release < 99_000 {package: "@openai/codex@\(run.version)"}

_cpu: {x64: "x86_64", arm64: "aarch64"}[run.arch]
_target: _cpu + {linux: "-unknown-linux-musl", darwin: "-apple-darwin"}[run.os]
executables: ["vendor/\(_target)/bin/codex", "vendor/\(_target)/codex/codex", "bin/codex-\(_target)"]
provider: "openai"
cost:     0.5

options: agentPlugins: "Give each plugin a manifest in the Agent Plugins format too."

machineConfig: ["/etc/codex"]
readsAbove: [".agents", ".codex", ".codex-plugin", ".claude-plugin", ".cursor-plugin", "AGENTS.override.md"]
schemaBytes: 5000

waits:    run.wait
patience: 1

// A JSON string or list of strings is TOML too.
files: "home/.codex/config.toml": strings.Join([
	"features.plugins = \(len(_plugins) > 0)",
	"analytics.enabled = false",
	// It would leave the conversation with the provider, and send only what is new.
	if run.release < 28_000 {"disable_response_storage = true"},
	// Its background server keeps a socket in /tmp.
	if run.terminal && run.shared {"features.daemon_auto_start = false"},
	if run.live {"features.shell_tool = false\nfeatures.image_generation = false\nweb_search = \"disabled\""},
	for s in run.servers {
		strings.Join([
			"[mcp_servers.\(json.Marshal(s.name))]",
			if s.transport == "stdio" {"command = \(json.Marshal(s.command))\nargs = \(json.Marshal(s.args))"},
			if s.transport != "stdio" {"url = \(json.Marshal(s.url))"},
			"required = \(run.wait)",
			if !run.ask {#"default_tools_approval_mode = "approve""#},
			if s.env != _|_ for name, value in s.env {"env.\(json.Marshal(name)) = \(json.Marshal(value))"},
			if s.headers != _|_ for name, value in s.headers {"http_headers.\(json.Marshal(name)) = \(json.Marshal(value))"},
		], "\n")
	},
	for p in _plugins {"[plugins.\"\(p.name)@study\"]\nenabled = true"},
	for entry in _reviewed {entry},
	if run.terminal || run.furnished {"[projects.\(json.Marshal(strings.TrimSuffix(run.home, "home")+"work"))]\ntrust_level = \"trusted\""},
	"",
], "\n")

env: {
	CODEX_API_KEY:        run.key
	CODEX_CA_CERTIFICATE: run.ca
	if run.release < 117_000 {
		OPENAI_API_KEY: run.key
		SSL_CERT_FILE:  run.ca
	}
}

if run.login != _|_ {args: ["mcp", "login", "--", run.login]}
if run.login == _|_ && !run.terminal {args: _headless}
if run.login == _|_ && run.terminal {args: [if run.model != "" {"--model=\(run.model)"}, if run.resume for word in ["resume", "--last"] {word}]}

// exec runs read-only unless told otherwise, which keeps apply_patch from writing.
_headless: list.Concat([
	["exec", "--skip-git-repo-check", "--json"],
	if run.model != "" {["--model=\(run.model)"]},
	if run.resume {["resume", "--last"]},
	["--", run.prompt],
])

// Some releases linger for two seconds after this.
turnEnd: #""type":"turn.completed""#

// In the terminal the request for a title has tools too.
_title: [if run.terminal {#"|"thread_source":"thread_title""#}, ""][0]
side: "x-codex-turn-metadata": #""request_kind":"(compaction|memory|prewarm)"# + _title
idle: [{name: "update_plan", arguments: plan: [{step: "Wait $N", status: "pending"}]}]

resumes: true
logsIn:  true
interrupt: signal: true
fullContext: 990_000
subagent: {
	tool: "spawn_agent"
	arguments: {task_name: "helper_$N", fork_turns: "none"}
	taskField: "message"
}

if run.terminal {
	files: "home/.codex/auth.json": json.Marshal({auth_mode: "apikey", OPENAI_API_KEY: run.key})
	terminal: {
		ready: #"^›"#
		busy:  "esc to interrupt"
		// The space closes the list of completions.
		say: [{paste: run.prompt + " "}, {press: "enter"}]
		quit: [{type: "/quit"}, {press: "enter"}]
		compact: [{type: "/compact"}, {press: "enter"}]
		interrupt: [{press: "escape"}]
		approval: {shows: #"Allow the .* MCP server"#, yes: [{press: "enter"}], no: [{press: "escape"}]}
		// It asks for one field at a time, in the order of their names.
		form: {
			shows: "enter to submit (answer|all)"
			yes: list.Concat([for f in list.Sort(run.form, {x: _, y: _, less: x.name < y.name}) {[
				if f.kind == "text" {paste: f.value},
				if f.kind == "boolean" && f.value == "false" {press: "down"},
				if f.kind == "choice" for _ in list.Range(0, f.index, 1) {press: "down"},
				{press: "enter"},
			]}])
			no: [{press: "escape"}]
		}
	}
}

// The model decides between code mode and tool_search. A script may print 40,000 bytes.
way: forms: {exec: bytes: 30_000, toolSearch: {}}

workspace: {
	project: {instructions: "AGENTS.md", skills: ".agents/skills"}
	user: {instructions: ".codex/AGENTS.md", skills: ".agents/skills"}
	plugin: {folder: "home/.codex/plugins/cache/study/$NAME/local", skills: "skills"}
	instructionFiles: ["**/AGENTS.override.md"]
	hooks: {for event, name in _events {(event): json.Marshal({hookSpecificOutput: {hookEventName: name, additionalContext: "$TEXT"}})}}
	// The model has no tool for skills or files but its shell, which a live one is denied.
	if !run.live {load: read}
	read: {name: "exec_command", arguments: cmd: "cat $QUOTED"}
	invoke: "$$NAME $ARGS"
}

_events: {start: "SessionStart", prompt: "UserPromptSubmit", tool: "PostToolUse"}
_hooks: {
	given: _
	config: hooks: {for event, name in _events {(name): [for h in given if h.event == event {hooks: [{type: "command", command: h.command}]}]}}
}

if run.hooks != _|_ {files: "home/.codex/hooks.json": json.Marshal((_hooks & {given: run.hooks}).config)}

_plugins: [if run.plugins != _|_ for p in run.plugins {p}]
for p in _plugins {
	files: "\(p.folder)/.codex-plugin/plugin.json": json.Marshal({name: p.name, version: "1.0.0"})
	if run.options.agentPlugins != _|_ {
		files: "\(p.folder)/plugin.json": json.Marshal({"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", name: p.name, version: "1.0.0"})
	}
	if p.hooks != _|_ {files: "\(p.folder)/hooks/hooks.json": json.Marshal((_hooks & {given: p.hooks}).config)}
	if p.servers != _|_ {
		files: "\(p.folder)/.mcp.json": json.Marshal({
			mcpServers: {
				for s in p.servers {
					(s.name): {required: run.wait, if !run.ask {default_tools_approval_mode: "approve"}}
					if s.transport == "stdio" {(s.name): {command: s.command, args: s.args}}
					if s.transport != "stdio" {(s.name): url: s.url}
					if s.env != _|_ {(s.name): env: s.env}
					if s.headers != _|_ {(s.name): http_headers: s.headers}
				}
			}
		})
	}
}

// The app runs a hook only once its user has reviewed it, which leaves the hook's hash in the config.
_hookFiles: {
	if run.hooks != _|_ {"\(run.home)/.codex/hooks.json": run.hooks}
	for p in _plugins if p.hooks != _|_ {"\(p.name)@study:hooks/hooks.json": p.hooks}
}
_reviewed: [
	for file, given in _hookFiles
	for event, name in {start: "session_start", prompt: "user_prompt_submit", tool: "post_tool_use"}
	for i, line in [for h in given if h.event == event {h.command}] {
		let hash = sha256.Sum256(json.Marshal({event_name: name, hooks: [{async: false, command: line, timeout: 600, type: "command"}]}))
		"[hooks.state.\(json.Marshal("\(file):\(name):\(i):0"))]\ntrusted_hash = \"sha256:\(hex.Encode(hash))\""
	},
]
