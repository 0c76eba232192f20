// `make histories` takes these scenarios through each app's releases. The files beside this one have what it found.
title:    "Since which release does an app do what it does?"
question: "Instructions, descriptions, results and paging, in scenarios small enough to run on many releases."

agents: {
	claude: {app: "claude-code", version: "2.1.301"}
	codex: {app: "codex", version: "0.161.0"}
	gemini: {app: "gemini-cli", version: "0.61.0"}
	opencode: {app: "opencode", version: "1.18.34"}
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
