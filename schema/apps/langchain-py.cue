import "encoding/json"

run: _

title: "LangChain for Python"
releases: ["langchain-mcp-adapters"]
tested: ["0.3.2"]
megabytes: 160

package: "langchain-mcp-adapters==\(run.version)"
packages: ["langchain==1.7.1", "langchain-openai==1.8.11", "mcp==1.30.0"]
packagesByDate: ["langchain", "langchain-openai", "langgraph"]
mcpLibraries: ["mcp"]
runtime: python: "3.11"
program: name: [
	if run.release <= 1_011 {"langchain-py@0.1.11.py"},
	"langchain-py.py",
][0]
provider: "openai"
cost:     1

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
