import (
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

machineConfig: ["/etc/codex"]
readsAbove: [".agents", ".codex", ".codex-plugin", ".claude-plugin", ".cursor-plugin", "AGENTS.override.md"]
schemaBytes: 5000

waits:    run.wait
patience: 1

// A JSON string or list of strings is TOML too.
files: "home/.codex/config.toml": strings.Join([
	"features.plugins = false",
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
	if run.terminal {"[projects.\(json.Marshal(strings.TrimSuffix(run.home, "home")+"work"))]\ntrust_level = \"trusted\""},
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
