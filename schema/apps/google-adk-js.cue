import "encoding/json"

run: _

title: "Google ADK for JavaScript"
releases: ["@google/adk"]
tested: ["2.0.0"]
megabytes: 170
if run.release == 2_002 {cannotDrive: {because: "it fails to import one of its own dependencies", nearest: "0.2.3"}}

package: "@google/adk@\(run.version)"
packages: ["@modelcontextprotocol/sdk@1.32.3"]
packagesByDate: ["@modelcontextprotocol/sdk@^1"]
mcpLibraries: ["@modelcontextprotocol/sdk", "@modelcontextprotocol/client"]
runtime: node: "24.23.0"
program: name: [
	if run.release < 4_000 {"google-adk-js@0.3.0.mts"},
	"google-adk-js.mts",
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
