import "encoding/json"

run: _

title: "LangChain for JavaScript"
releases: ["@langchain/mcp-adapters"]
tested: ["2.0.3"]
megabytes: 130

package: "@langchain/mcp-adapters@\(run.version)"
packages: ["langchain@1.6.7", "@langchain/core@1.5.1", "@langchain/langgraph@1.7.5", "@langchain/openai@1.8.5"]
if run.release < 1_000_000 {packagesByDate: ["@langchain/core@^0.3", "@langchain/langgraph@<1", "@langchain/openai@<1"]}
if run.release >= 1_000_000 {packagesByDate: ["langchain@^1", "@langchain/core@^1", "@langchain/langgraph@^1", "@langchain/openai@^1"]}
mcpLibraries: ["@modelcontextprotocol/sdk", "@modelcontextprotocol/client"]
runtime: node: "24.23.0"
program: name: [
	if run.release < 1_000_000 {"langchain-js@0.6.0.mts"},
	if run.release < 2_000_000 {"langchain-js@1.1.4.mts"},
	"langchain-js.mts",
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
