import "encoding/json"

run: _

title: "Continue"
releases: ["@continuedev/cli"]
tested: ["1.5.47"]
megabytes: 80

package: "@continuedev/cli@\(run.version)"
runtime: node: "24.23.0"
executables: ["dist/cn.js"]
provider:     "anthropic"
scriptedOnly: true
cost:         3

waits: true

// JSON is YAML too. Without an account the app has no default model.
files: "home/.continue/config.yaml": json.Marshal({
	name:    "study"
	version: "1.0.0"
	schema:  "v1"
	models: [{name: "model", provider: "anthropic", model: [if run.model != "" {run.model}, "claude-sonnet-4-6"][0], apiKey: run.key}]
	mcpServers: [for s in run.servers {
		name: s.name
		if s.transport == "stdio" {command: s.command, args: s.args}
		if s.transport == "http" {type: "streamable-http", url: s.url}
		if s.transport == "sse" {type: "sse", url: s.url}
		if s.env != _|_ {env: s.env}
		if s.headers != _|_ {requestOptions: headers: s.headers}
	}]
})

args: ["--config", "\(run.home)/.continue/config.yaml", "--auto", if run.resume {"--resume"}, "-p", "--", run.prompt]

idle: [{name: "Read", arguments: filepath: "idle-$N"}]

resumes: true

// Every request declares all tools.
way: forms: {}

workspace: {
	project: {instructions: "AGENTS.md", skills: ".continue/skills"}
	user: {instructions: ".continue/rules/rules.md", skills: ".continue/skills"}
	instructionFiles: [".continue/rules/**"]
	load: {name: "Skills", arguments: skill_name: "$NAME"}
	read: {name: "Read", arguments: filepath: "$PATH"}
}
