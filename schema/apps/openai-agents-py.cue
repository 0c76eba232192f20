import "encoding/json"

run: _

title: "OpenAI Agents SDK for Python"
releases: ["openai-agents"]
tested: ["0.30.0"]
megabytes: 100

package: "openai-agents==\(run.version)"
packages: ["mcp==2.4.1"]
packagesByDate: []
mcpLibraries: ["mcp"]
runtime: python: "3.11"
program: name: [
	if run.release <= 2_000 {"openai-agents-py@0.2.0.py"},
	"openai-agents-py.py",
][0]
provider: "openai"
cost:     1

options: useStructuredContent: "Give the model a result's structured part in place of its text (use_structured_content)."
if run.options.useStructuredContent != _|_ && run.release < 2_001 {
	cannotDrive: {because: "it does not have the option useStructuredContent yet", nearest: "0.2.1"}
}

transports: ["stdio", "http"]
waits:      true
noOwnTools: true

env: OPENAI_API_KEY: run.key
args: [json.Marshal({prompt: run.prompt, model: run.model, servers: run.servers, options: run.options})]

// Every request declares all tools.
way: forms: {}
