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
	expect: {
		"instructions and a parameter's description reach the model, and never the person": want: markers: {
			instructions: {seen: true, onScreen: false}
			parameter: {seen: true, onScreen: false}
		}
		"so does the end of a long description": want: markers: descriptionEnd: {seen: true, onScreen: false}
		"the person sees the arguments when approving": want: person: arguments: [string]: atApproval: >0
		"only Claude Code shows a title, and the start of the description": {
			agents: ["claude"]
			want: markers: {annotationTitle: onScreen: true, description: screen: {atApproval: >0, whole: false}}
		}
		"the others show neither": {
			agents: ["codex", "gemini", "grok", "opencode1", "opencode2"]
			want: markers: {annotationTitle: onScreen: false, description: onScreen: false}
		}
		"a result for the user alone goes to the model too": want: markers: forUser: seen: true
		"Codex and Gemini CLI show a result, whoever it is for": {
			agents: ["codex", "gemini"]
			want: markers: {forUser: onScreen: true, forAssistant: onScreen: true}
		}
		"the others do not even show the one for the user": {
			agents: ["claude", "grok", "opencode1", "opencode2"]
			want: markers: forUser: onScreen: false
		}
	}
}
