import (
	"encoding/json"
	"strings"
)

run: _

title: "Mistral Vibe"
releases: ["mistral-vibe"]
tested: ["3.0.2"]
megabytes: 380

package: "mistral-vibe==\(run.version)"
runtime: python: "3.12"
executables: ["bin/vibe"]
provider: "other"
cost:     4

transports: ["stdio", "http"]
waits: true

// A JSON string or list of strings is TOML too.
files: "home/.vibe/config.toml": strings.Join([
	if run.model != "" {"active_model = \(json.Marshal(run.model))"},
	for s in run.servers {
		strings.Join([
			"[[mcp_servers]]",
			"name = \(json.Marshal(s.name))",
			if s.transport == "stdio" {"transport = \"stdio\"\ncommand = \(json.Marshal([s.command]))\nargs = \(json.Marshal(s.args))"},
			if s.transport == "http" {"transport = \"streamable-http\"\nurl = \(json.Marshal(s.url))"},
			if s.env != _|_ for name, value in s.env {"env.\(json.Marshal(name)) = \(json.Marshal(value))"},
			if s.headers != _|_ for name, value in s.headers {"headers.\(json.Marshal(name)) = \(json.Marshal(value))"},
		], "\n")
	},
	"",
], "\n")

env: MISTRAL_API_KEY: run.key

args: ["--prompt=\(run.prompt)", "--trust", "--auto-approve", if run.resume {"--continue"}]

resumes: true
