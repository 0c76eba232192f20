import "encoding/json"

run: _

title: "OpenAI Agents SDK for JavaScript"
releases: ["@openai/agents"]
tested: ["0.20.0"]
megabytes: 90

package: "@openai/agents@\(run.version)"
packages: ["zod@4.6.7"]
packagesByDate: [if run.release < 2_000 {"zod@>=3.25.40 <=3.25.67"}, if run.release >= 2_000 {"zod@^4"}]
mcpLibraries: ["@modelcontextprotocol/sdk", "@modelcontextprotocol/client"]
runtime: node: "24.23.0"
program: name: [
	if run.release <= 17 {"openai-agents-js@0.0.17.mts"},
	"openai-agents-js.mts",
][0]
provider: "openai"
cost:     1

options: chatCompletions:      "Use Chat Completions, which more local model servers speak, in place of the Responses API."
options: useStructuredContent: "Give the model a result's structured part in place of its text."
if run.options.useStructuredContent != _|_ && run.release < 11_007 {
	cannotDrive: {because: "it does not have the option useStructuredContent yet", nearest: "0.11.7"}
}

transports: ["stdio", "http"]
waits:      true
noOwnTools: true

env: OPENAI_API_KEY: run.key
args: [json.Marshal({prompt: run.prompt, model: run.model, servers: run.servers, options: run.options})]

// Every request declares all tools.
way: forms: {}
