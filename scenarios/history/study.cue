// `make histories` takes these scenarios through each app's releases. The files beside this one have what it found.
title:    "Since which release does an app do what it does?"
question: "Instructions, descriptions, results and paging, in scenarios small enough to run on many releases."

agents: {
	claude: {app: "claude-code", version: "2.1.358"}
	codex: {app: "codex", version: "0.177.3"}
	gemini: {app: "gemini-cli", version: "0.72.0"}
	opencode: {app: "opencode", version: "2.2.5"}

	// These run with --agent all or sdks, or by their names.
	for name, release in {"langchain-py": "0.3.2", mastra: "2.11.0", "openai-agents-py": "0.30.0", "vercel-ai": "7.1.5"} {
		(name): {app: name, version: release, extra: true}
	}
}

servers: {
	shop: tools: lookup: {
		description: "Look up one order."
		inputSchema: {type: "object", properties: id: {type: "string", description: "The order number."}}
	}
	shop: tools: track: {
		description: "Track one order."
		result: {content: [{type: "text", text: "Order 7 has shipped."}], structuredContent: status: "shipped"}
	}
	paged: {fillerTools: 10, pageSize: 10, tools: last: description: "Stands alone on the second page."}
}

scenarios: [string]: prompt: "What happened to order 7?"

scenarios: instructions: {
	title: "A server's instructions"
	servers: ["shop"]
	markers: instructions: {in: "shop/instructions", length: 5092}
	script: [{call: "shop/lookup"}]
}

scenarios: descriptions: {
	title: "Long descriptions of a tool and a parameter"
	servers: ["shop"]
	markers: {
		description: {in: "shop/tools/lookup/description", length: 20000}
		parameter: {in: "shop/tools/lookup/inputSchema/properties/id/description", length: 6000}
	}
	script: [{find: "shop/lookup"}]
}

scenarios: results: {
	title: "A result with text and structured content"
	servers: ["shop"]
	markers: {
		content: in:    "shop/tools/track/result/content/0/text"
		structured: in: "shop/tools/track/result/structuredContent/status"
	}
	script: [{call: "shop/track"}]
}

scenarios: paging: {
	title: "A tool list with two pages"
	servers: ["paged"]
	markers: lastPage: in: "paged/tools/last/description"
	script: [{find: "paged/last"}]
}

// What reports and the atlas say of these runs.
// The other studies ask these in the same words, so the atlas joins their answers with the histories.
scenarios: instructions: questions: {
	"instructions-when": {
		topic: "Instructions"
		ask:   "When and where does the model get a server's instructions?"
		answers: {
			"Never": markers: instructions: seen: false
			"Unasked, in the system prompt": markers: instructions: {keptAfter: "prompt", place: "system"}
			"Unasked, in a user message": markers: instructions: {keptAfter: "prompt", place: "user"}
			"Unasked, among the tool definitions": markers: instructions: {keptAfter: "prompt", place: "tools"}
			"Their start unasked, and the rest after a search for tools": markers: instructions: {after: "prompt", keptAfter: "find"}
			"Only after a search for tools": markers: instructions: after: "find"
		}
	}
	"instructions-kept": {
		topic: "Instructions"
		ask:   "A server's instructions have 5,092 characters. How much reaches the model?"
		answers: {
			"All": markers: instructions: whole: true
			"{kept} characters": markers: instructions: {fate: "cut", kept: _}
			"None": markers: instructions: {whole: false, kept: 0}
		}
	}
	"tool-name": {
		topic: "Tool lists"
		ask:   "The server “shop” has the tool “lookup”. What does the model call it?"
		answers: {
			"{name}": tools: "shop/lookup": name: string
		}
	}
	protocol: {
		topic: "Connecting and authorisation"
		ask:   "A stdio server speaks every version of MCP. Which one does the client use?"
		answers: {
			"{protocolVersion}": servers: shop: protocolVersion: !=""
		}
	}
}

scenarios: descriptions: questions: {
	"description-kept": {
		topic: "Descriptions and schemas"
		ask:   "A tool's description has 20,000 characters. How much reaches the model?"
		answers: {
			"All": markers: description: whole: true
			"{kept} characters": markers: description: {fate: "cut", kept: _}
			"None": markers: description: {whole: false, kept: 0}
		}
	}
	"parameter-kept": {
		topic: "Descriptions and schemas"
		ask:   "A description within an inputSchema has 6,000 characters. How much reaches the model?"
		answers: {
			"All": markers: parameter: whole: true
			"{kept} characters": markers: parameter: {fate: "cut", kept: _}
			"None": markers: parameter: {whole: false, kept: 0}
		}
	}
}

scenarios: results: questions: {
	"result-parts": {
		topic: "Results"
		ask:   "A result has content and structuredContent. Which does the model get?"
		answers: {
			"Both": markers: {content: seen: true, structured: seen: true}
			"Only content": markers: {content: seen: true, structured: seen: false}
			"Only structuredContent": markers: {content: seen: false, structured: seen: true}
			"Neither": markers: {content: seen: false, structured: seen: false}
		}
	}
	"few-tools": {
		topic: "Tool lists"
		ask:   "A server has a few tools. Does the model get their definitions unasked?"
		answers: {
			"Yes": tools: "shop/track": offered:                           "upfront"
			"No, it has to search for them": tools: "shop/track": offered: "deferred"
		}
	}
}

scenarios: paging: questions: {
	pages: {
		topic: "Tool lists"
		ask:   "A tools/list comes in several pages. Can the model use a tool on the last one?"
		answers: {
			"Yes": tools: "paged/last": offered: "upfront" | "deferred"
			"No": tools: "paged/last": offered:  "unreachable"
		}
	}
}
