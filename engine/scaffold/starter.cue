title:    "Do long instructions reach the model?"
question: "One server with 3,000 characters of instructions, in two apps."

agents: {
	claude: {app: "claude-code", version: "2.1.301"}
	grok: {app: "grok-build", version: "1.0.41"}
}

// A server is MCP's own JSON, sent as written.
servers: shop: {
	instructions: "Orders are looked up by number."
	tools: lookup: description: "Look up one order."
}

scenarios: long: {
	// A marker puts a unique word into one of the server's strings.
	markers: {
		opening: {in: "shop/instructions", length: 3000}
		closing: {in: "shop/instructions", at: "end"}
		description: in: "shop/tools/lookup/description"
	}
	prompt: "What happened to order 7?"
	// What the scripted model does, whichever way each app offers it.
	script: [{call: "shop/lookup"}]

	// A want is any CUE constraint on what a run observed.
	expect: {
		"the start and the description arrive": want: markers: {
			opening: seen:     true
			description: seen: true
		}
		"Claude Code keeps the end": {
			agents: ["claude"]
			want: markers: closing: seen: true
		}
		"Grok Build loses it": {
			agents: ["grok"]
			want: markers: closing: {seen: false, kept: <2048}
		}
	}

	// Reports print a question with each app's answer. Exactly one answer must hold for each run.
	questions: kept: {
		ask: "How much of 3,000 characters of instructions reaches the model?"
		answers: {
			"All": markers: opening: whole: true
			"{kept} characters": markers: opening: {fate: "cut", kept: _}
			"None": markers: opening: kept: 0
		}
	}
}
