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
	mcpServers: {
		for s in run.servers {
			// Without trust the server's tools are left out of the request.
			(s.name): trust: !run.ask
			if s.transport == "stdio" {(s.name): {command: s.command, args: s.args}}
			if s.transport != "stdio" {(s.name): {type: s.transport, url: s.url}}
			if s.env != _|_ {(s.name): env: s.env}
			if s.headers != _|_ {(s.name): headers: s.headers}
		}
	}
})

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
