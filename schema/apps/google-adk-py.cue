import "encoding/json"

run: _

title: "Google ADK for Python"
releases: ["google-adk"]
tested: ["2.17.1"]
megabytes: 140

package: "google-adk[mcp]==\(run.version)"
packages: ["mcp==2.4.1"]
packagesByDate: []
mcpLibraries: ["mcp"]
runtime: python: "3.11"
program: name: [
	if run.release < 1_018_000 {"google-adk-py@1.17.0.py"},
	"google-adk-py.py",
][0]
provider: "google"
cost:     1

transports: ["stdio", "http"]
waits:      true
noOwnTools: true

// The SDK has no default model of its own.
_model: [if run.model != "" {run.model}, "gemini-3.8-flash"][0]

env: GEMINI_API_KEY: run.key
args: [json.Marshal({prompt: run.prompt, model: _model, servers: run.servers, options: run.options})]

// Every request declares all tools.
way: forms: {}
