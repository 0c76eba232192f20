import "encoding/json"

run: _

title: "Vercel AI SDK"
releases: ["ai"]
tested: ["7.1.5"]
megabytes: 40

package: "ai@\(run.version)"
packages: ["@ai-sdk/mcp@2.0.108", "@ai-sdk/openai@4.0.133", "zod@4.6.7"]
packagesByDate: [
	if run.release >= 7_000_000 {["@ai-sdk/mcp@^2", "@ai-sdk/openai@^4", "zod@^4"]},
	if run.release >= 6_000_000 {["@ai-sdk/mcp@^1", "@ai-sdk/openai@^3", "zod@^4"]},
	if run.release >= 5_000_079 {["@ai-sdk/mcp@<1", "@ai-sdk/openai@^2", "zod@^4"]},
	if run.release >= 5_000_000 {["@ai-sdk/openai@^2", "@modelcontextprotocol/sdk@^1", "zod@^3"]},
	["@ai-sdk/openai@^1", "@modelcontextprotocol/sdk@^1", "zod@^3"],
][0]
mcpLibraries: [if run.release >= 5_000_079 {"@ai-sdk/mcp"}, if run.release < 5_000_079 {"ai"}]
runtime: node: "24.23.0"
program: name: [
	if run.release < 5_000_000 {"vercel-ai@4.3.19.mts"},
	if run.release <= 5_000_078 {"vercel-ai@5.0.78.mts"},
	if run.release < 6_000_000 {"vercel-ai@5.0.118.mts"},
	"vercel-ai.mts",
][0]
provider: "openai"
cost:     1

options: chatCompletions: "Use Chat Completions, which more local model servers speak, in place of the Responses API."

transports: ["stdio", "http"]
waits:      true
noOwnTools: true

// The SDK has no default model of its own.
_model: [if run.model != "" {run.model}, "gpt-5.5"][0]

env: OPENAI_API_KEY: run.key
args: [json.Marshal({prompt: run.prompt, model: _model, servers: run.servers, options: run.options})]

// Every request declares all tools.
way: forms: {}
