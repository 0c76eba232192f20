import "encoding/json"

run: _

title: "Mastra"
releases: ["@mastra/mcp"]
tested: ["2.11.0"]
megabytes: 180

package: "@mastra/mcp@\(run.version)"
packages: ["@mastra/core@1.85.0", "zod@4.6.7"]
packagesByDate: [
	if run.release < 13_003 {["@mastra/core@<1", "@ai-sdk/openai@^1", "zod@^3"]},
	if run.release < 1_000_000 {["@mastra/core@<1", "@ai-sdk/openai@^2", "zod@^3"]},
	["@mastra/core@^1", "zod@^4"],
][0]
mcpLibraries: ["@modelcontextprotocol/sdk", "@modelcontextprotocol/client"]
runtime: node: "24.23.0"
program: name: [
	if run.release < 1_000_000 {"mastra@0.14.5.mts"},
	"mastra.mts",
][0]
provider: "openai"
cost:     1

options: forwardInstructions: "Add each server's instructions to the agent's own."
if run.options.forwardInstructions != _|_ && run.release < 1_009_000 {
	cannotDrive: {because: "it does not have the option forwardInstructions yet", nearest: "1.9.1"}
}

transports: ["stdio", "http"]
waits:      true
noOwnTools: true

// The SDK has no default model of its own.
_model: [if run.model != "" {run.model}, "openai/gpt-5.5"][0]
models: {pattern: "^openai/", hint: #"write "openai/MODEL", since only that provider is set up"#}

env: OPENAI_API_KEY: run.key
args: [json.Marshal({prompt: run.prompt, model: _model, servers: run.servers, options: run.options})]

// Every request declares all tools.
way: forms: {}
