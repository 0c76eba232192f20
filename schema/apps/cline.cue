import "encoding/json"

run: _

title: "Cline"
releases: ["@cline/cli-\(run.os)-\(run.arch)"]
tested: ["3.0.76"]
megabytes: 160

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

args: [
	"--provider=anthropic", "--key=\(run.key)", "--json",
	if run.model != "" {"--model=\(run.model)"},
	if run.resume {"--id=\(run.conversation)"},
	"--", run.prompt,
]

closing: {name: "submit_and_exit", arguments: {summary: "The work is done.", verified: true}}
conversation: #""sessionId":"([^"]+)""#
resumes:      true
