import "encoding/json"

run: _

title: "Cline"
releases: ["@cline/cli-\(run.os)-\(run.arch)"]
tested: ["3.0.76"]
megabytes: 160
if run.release < 3_000_000 {cannotDrive: {because: "it is another package, with another command line", nearest: "3.0.57"}}

package: "\(releases[0])@\(run.version)"
executables: ["bin/cline"]
provider:     "anthropic"
scriptedOnly: true
cost:         3

waits: true

files: "home/.cline/data/settings/cline_mcp_settings.json": json.Marshal({
	mcpServers: {
		for s in run.servers {
			if s.transport == "stdio" {(s.name): {command: s.command, args: s.args}}
			if s.transport == "http" {(s.name): {type: "streamableHttp", url: s.url}}
			if s.transport == "sse" {(s.name): {type: "sse", url: s.url}}
			if s.env != _|_ {(s.name): env: s.env}
			if s.headers != _|_ {(s.name): headers: s.headers}
		}
	}
})

// The app takes a single word for a command. It resumes a conversation only in a terminal.
args: [
	"--provider=anthropic", "--key=\(run.key)",
	if run.model != "" {"--model=\(run.model)"},
	if run.terminal {"--tui"},
	if run.terminal && run.ask {"--auto-approve=false"},
	if !run.terminal for word in ["--json", "--", [if run.prompt =~ #"\S\s+\S"# {run.prompt}, run.prompt + " ."][0]] {word},
]

idle: [{name: "read_files", arguments: files: [{path: "/idle-$N"}]}]
if !run.terminal {closing: {name: "submit_and_exit", arguments: {summary: "The work is done.", verified: true}}}

// Every request declares all tools.
way: forms: {}

if run.terminal {
	terminal: {
		ready: "^ *❯"
		busy:  "esc to cancel"
		// The space closes the list of completions.
		say: [{paste: run.prompt + " "}, {press: "enter"}]
		quit: [{type: "/quit"}, {press: "enter"}]
		interrupt: [{press: "escape"}]
		approval: {shows: #"Approve tool call\?"#, yes: [{type: "y"}], no: [{type: "n"}]}
		notices: [{shows: "any other key to close", keys: [{press: "escape"}]}]
	}
}

// Its plugins are programs.
workspace: {
	project: {instructions: "AGENTS.md", skills: ".cline/skills"}
	user: {instructions: ".agents/AGENTS.md", skills: ".cline/skills"}
	instructionFiles: [".clinerules", ".clinerules/**", ".cline/rules/**"]
	hooks: {for event, _ in _events {(event): #"{"contextModification": "$TEXT"}"#}}
	load: {name: "skills", arguments: skill: "$NAME"}
	read: {name: "read_files", arguments: files: [{path: "$PATH"}]}
}

// A hook is a script with its event's name, so an event has at most one for each ending that the app gives to a shell.
_events: {start: "TaskStart", prompt: "UserPromptSubmit", tool: "PostToolUse"}
if run.hooks != _|_ for event, name in _events for i, line in [for h in run.hooks if h.event == event {h.command}] {
	files: "home/.cline/hooks/\(name)\(["", ".sh", ".bash", ".zsh"][i])": "#!/bin/sh\n\(line)\n"
}
