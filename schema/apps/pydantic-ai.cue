import "encoding/json"

run: _

title: "Pydantic AI"
releases: ["pydantic-ai-slim"]
tested: ["2.84.0"]
megabytes: 180

package: "pydantic-ai-slim[mcp,openai]==\(run.version)"
packages: ["fastmcp-slim==4.2.5", "mcp==2.4.1"]
packagesByDate: []
mcpLibraries: ["mcp", "fastmcp-slim", "fastmcp"]
runtime: python: "3.11"
program: name: [
	if run.release <= 1_000_007 {"pydantic-ai@1.0.7.py"},
	if run.release <= 1_097_000 {"pydantic-ai@1.97.0.py"},
	"pydantic-ai.py",
][0]
provider: "openai"
cost:     1

options: forwardInstructions: "Add each server's instructions to the agent's own (include_instructions)."
if run.options.forwardInstructions != _|_ && run.release < 1_074_000 {
	cannotDrive: {because: "it does not have the option forwardInstructions yet", nearest: "1.74.0"}
}

transports: ["stdio", "http"]
waits:      true
noOwnTools: true

// The SDK has no default model of its own.
_model: [if run.model != "" {run.model}, "openai:gpt-5.5"][0]
models: {pattern: "^openai:", hint: #"write "openai:MODEL", since only that provider is set up"#}

env: OPENAI_API_KEY: run.key
args: [json.Marshal({prompt: run.prompt, model: _model, servers: run.servers, options: run.options})]

// Every request declares all tools.
way: forms: {}
