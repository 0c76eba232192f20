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
program: name:   "openai-agents-py.py"
provider: "openai"
cost:     1

options: useStructuredContent: "Give the model a result's structured part in place of its text (use_structured_content)."

transports: ["stdio", "http"]
waits:      true
noOwnTools: true

env: OPENAI_API_KEY: run.key
args: [json.Marshal({prompt: run.prompt, model: run.model, servers: run.servers, options: run.options})]

// Every request declares all tools.
way: forms: {}
