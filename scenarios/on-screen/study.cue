title:    "What is the person shown?"
question: "A marker in each of a server's texts, and a person who approves each call in the app's terminal interface."

agents: {
	[string]: {interface: "terminal", approval: "ask"}
	claude: {app: "claude-code", version: "2.1.301"}
	codex: {app: "codex", version: "0.161.0"}
	gemini: {app: "gemini-cli", version: "0.61.0"}
	grok: {app: "grok-build", version: "1.0.41"}
	opencode1: {app: "opencode", version: "1.18.34"}
	opencode2: {app: "opencode", version: "2.1.2"}
}

servers: shop: {
	protocolVersion: "2025-06-18"
	tools: {
		ship: {
			title: "Shipping"
			annotations: title: "Dispatch"
			description: "Ship one order."
			inputSchema: {type: "object", properties: depot: {type: "string", description: "Where it leaves from."}}
			result: content: [
				{type: "text", text: "It has left."},
				{type: "text", text: "Thank you for shopping.", annotations: audience: ["user"]},
				{type: "text", text: "Offer a mug next.", annotations: audience: ["assistant"]},
			]
		}
		cancel: result: {isError: true, content: [{type: "text", text: "Too late."}]}
		audit: error: {code: -32000, message: "The books are closed."}
	}
	// The pauses keep each message in view for as long as an app cares to show it.
	on: [{call: "ship", do: [{progress: message: "Packing."}, {wait: "2s"}, {log: {level: "error", data: "Out of tape."}}, {wait: "2s"}]}]
}

scenarios: shown: {
	title: "What the person is shown of a call"
	markers: {
		instructions: in:    "shop/instructions"
		toolTitle: in:       "shop/tools/ship/title"
		annotationTitle: in: "shop/tools/ship/annotations/title"
		description: {in: "shop/tools/ship/description", length: 1000}
		descriptionEnd: {in: "shop/tools/ship/description", at: "end"}
		parameter: in:    "shop/tools/ship/inputSchema/properties/depot/description"
		progress: in:     "shop/on/0/do/0/progress/message"
		log: in:          "shop/on/0/do/2/log/data"
		result: in:       "shop/tools/ship/result/content/0/text"
		forUser: in:      "shop/tools/ship/result/content/1/text"
		forAssistant: in: "shop/tools/ship/result/content/2/text"
		toolError: in:    "shop/tools/cancel/result/content/0/text"
		rpcError: in:     "shop/tools/audit/error/message"
	}
	prompt: "Ship order 7."
	script: [
		{find: "shop/ship"},
		{call: "shop/ship", arguments: depot: "Quayside warehouse 12"},
		{call: "shop/cancel", as: "cancel"},
		{call: "shop/audit", as: "audit"},
	]
}
