import "encoding/json"

run: _

title: "Strands Agents for JavaScript"
releases: ["@strands-agents/sdk"]
tested: ["1.19.0"]
megabytes: 80

package: "@strands-agents/sdk@\(run.version)"
packages: ["@modelcontextprotocol/sdk@1.32.3", "openai@6.49.0"]
packagesByDate: ["@modelcontextprotocol/sdk@^1", "openai@^6"]
mcpLibraries: ["@modelcontextprotocol/sdk", "@modelcontextprotocol/client"]
runtime: node: "24.23.0"
program: name: [
	if run.release < 1_000_000 {"strands-js@0.7.0.mts"},
	if run.version =~ "^1.0.0-" {"strands-js@1.0.0-rc.2.mts"},
	if run.release < 1_003_000 {"strands-js@1.1.0.mts"},
	"strands-js.mts",
][0]
provider: "openai"
cost:     1

transports: ["stdio", "http"]
waits:      true
noOwnTools: true

// The SDK has no default model of its own.
_model: [if run.model != "" {run.model}, "gpt-5.5"][0]

env: OPENAI_API_KEY: run.key
args: [json.Marshal({prompt: run.prompt, model: _model, servers: run.servers, options: run.options})]

// Every request declares all tools.
way: forms: {}
