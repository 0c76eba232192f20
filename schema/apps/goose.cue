import "encoding/json"

run: _

title: "goose"
releases: ["@aaif/goose-binary-\(run.os)-\(run.arch)"]
tested: ["1.52.0"]
megabytes: 290

package: "\(releases[0])@\(run.version)"
executables: ["bin/goose"]
provider:     "anthropic"
scriptedOnly: true
cost:         1

machineConfig: ["/etc/goose"]
readsAbove: [".agents", ".claude", ".goose", ".goosehints"]

transports: ["stdio", "http"]
waits: true

// JSON is YAML too. The app has no default model.
files: "home/.config/goose/config.yaml": json.Marshal({
	GOOSE_PROVIDER: "anthropic"
	GOOSE_MODEL: [if run.model != "" {run.model}, "claude-sonnet-4-6"][0]
	extensions: {
		for s in run.servers {
			(s.name): {name: s.name, description: "", enabled: true}
			if s.transport == "stdio" {(s.name): {type: "stdio", cmd: s.command, args: s.args}}
			if s.transport == "http" {(s.name): {type: "streamable_http", uri: s.url}}
			if s.env != _|_ {(s.name): envs: s.env}
			if s.headers != _|_ {(s.name): headers: s.headers}
		}
	}
})

env: {
	ANTHROPIC_API_KEY:     run.key
	GOOSE_DISABLE_KEYRING: "1"
	SSL_CERT_FILE:         run.ca
}

args: ["run", "--text=\(run.prompt)", if run.resume {"--resume"}]

idle: [{name: "tree", arguments: path: "idle-$N"}]

resumes:              true
fullContext:          990_000
compactsBetweenTurns: true
subagent: {
	tool: "delegate"
	arguments: {}
	taskField: "instructions"
}

// Every request declares all tools.
way: {
	forms: {}
	resources: {name: "extensionmanager__list_resources", arguments: extension_name: "$SERVER"}
	read: {name: "extensionmanager__read_resource", arguments: {extension_name: "$SERVER", uri: "$URI"}}
}

workspace: {
	project: {instructions: "AGENTS.md", skills: ".agents/skills"}
	user: {instructions: ".config/goose/AGENTS.md", skills: ".agents/skills"}
	plugin: {folder: "home/.agents/plugins/$NAME", skills: "skills", lacks: ["servers"]}
	instructionFiles: ["**/.goosehints"]
	hooks: {for event, name in _events {(event): json.Marshal({hookSpecificOutput: {hookEventName: name, additionalContext: "$TEXT"}})}}
	load: {name: "load_skill", arguments: name: "$NAME"}
	read: {name: "shell", arguments: command: "cat $QUOTED"}
	invoke: "/$NAME $ARGS"
}

// Only a plugin can have hooks, so the user's own are in one too.
_events: {start: "SessionStart", prompt: "UserPromptSubmit", tool: "PostToolUse"}
for p in [if run.hooks != _|_ {{name: "own-hooks", folder: "home/.agents/plugins/own-hooks", hooks: run.hooks}}, if run.plugins != _|_ for p in run.plugins {p}] {
	files: "\(p.folder)/plugin.json": json.Marshal({name: p.name, version: "1.0.0"})
	if p.hooks != _|_ {
		files: "\(p.folder)/hooks/hooks.json": json.Marshal({
			hooks: {for event, name in _events {(name): [for h in p.hooks if h.event == event {hooks: [{type: "command", command: h.command}]}]}}
		})
	}
}
