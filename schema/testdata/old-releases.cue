// `make old-releases` runs this. docs/apps.md lists the oldest of each client.
title: "Do the recipes drive older releases?"

_releases: {
	"claude-agent-sdk": ["0.0.4"]
	"claude-code": ["1.0.39", "2.0.32"]
	cline: ["3.0.57"]
	codex: ["0.8.0"]
	continue: ["1.5.11"]
	"copilot-cli": ["1.0.11"]
	"gemini-cli": ["0.1.9"]
	"google-adk-js": ["0.1.2"]
	"google-adk-py": ["1.5.0"]
	goose: ["0.20.1"]
	"grok-build": ["0.1.220"]
	"kilo-code": ["7.7.2"]
	"kimi-code": ["0.10.0"]
	"langchain-js": ["0.5.3", "1.1.4"]
	"langchain-py": ["0.1.8"]
	mastra: ["0.10.6", "0.14.5"]
	"mistral-vibe": ["1.0.0", "2.7.5", "2.9.4"]
	"openai-agents-js": ["0.0.11", "0.1.11"]
	"openai-agents-py": ["0.1.0"]
	opencode: ["1.0.142"]
	pi: ["1.3.0"]
	"pydantic-ai": ["0.3.6", "1.97.0"]
	"qwen-code": ["0.1.3"]
	"strands-js": ["0.1.0", "1.0.0-rc.2", "1.1.0"]
	"vercel-ai": ["4.3.17", "5.0.0", "5.0.118"]
}
for name, releases in _releases for release in releases {agents: "\(name)-\(release)": {app: name, version: release}}

servers: shop: tools: lookup: {
	description: "Look up one order."
	inputSchema: {type: "object", required: ["id"], properties: id: type: "string"}
	result: content: [{type: "text", text: "Order 7 has shipped."}]
}

scenarios: call: {
	markers: {description: in: "shop/tools/lookup/description", result: in: "shop/tools/lookup/result/content/0/text"}
	prompt: "Where is order 7?"
	script: [{call: "shop/lookup", arguments: id: "7"}]
	expect: "a definition, a call and its result pass": want: {
		calls: [{tool: "lookup", arguments: id: "7"}]
		markers: {description: seen: true, result: whole: true}
	}
}
