title:    "What survives as a conversation goes on?"
question: "A subagent, a resumed session, compaction and a picked prompt."

agents: {
	claude: {app: "claude-code", version: "2.1.301"}
	codex: {app: "codex", version: "0.161.0"}
	gemini: {app: "gemini-cli", version: "0.61.0"}
	grok: {app: "grok-build", version: "1.0.41"}
	opencode1: {app: "opencode", version: "1.18.34"}
	opencode2: {app: "opencode", version: "2.1.2"}
}

servers: shop: {
	instructions: "Orders are looked up by number."
	tools: {
		lookup: description: "Look up one order."
		refund: description: "Refund an order."
	}
	prompts: review: {description: "Review an order.", text: "Check the order.", arguments: [{name: "id"}]}
}

scenarios: session: {
	title: "A subagent, resuming, compaction and a prompt"
	markers: {
		instructions: in: "shop/instructions"
		description: in:  "shop/tools/lookup/description"
		result: in:       "shop/tools/lookup/result/content/0/text"
		refund: in:       "shop/tools/refund/result/content/0/text"
		promptBody: in:   "shop/prompts/review/text"
	}
	prompt:  "What happened to order 7?"
	timeout: "4m"
	script: [
		{find: "shop/lookup"},
		{call: "shop/lookup"},
		{subagent: [{call: "shop/refund", as: "delegated"}]},
		{resume: "Where were we?"},
		// Gemini CLI compacts only earlier turns, so this comes in the second.
		{compact: true},
		{call: "shop/refund", as: "again"},
		{pick: "shop/review", arguments: id: "7"},
	]
	expect: {
		"every app starts a subagent, resumes, compacts and goes on": want: {
			steps: ["done", "done", "done", "done", "done", "done", _]
			subagents: subagent: steps: ["done"]
		}
		"a subagent's result stays out of its parent, and the parent's out of it": want: {
			markers: refund: during: subagent: false
			subagents: subagent: markers: {refund: seen: true, result: seen: false}
		}
		"a subagent has the instructions from its first request": {
			agents: ["gemini", "grok", "opencode1", "opencode2"]
			want: subagents: subagent: markers: instructions: request: 1
		}
		"a subagent gets them only after its first step": {
			agents: ["claude", "codex"]
			want: subagents: subagent: markers: instructions: {seen: true, during: prompt: false}
		}
		"resuming keeps the instructions, the description and the result": want: markers: {
			instructions: during: resume: true
			description: during: resume:  true
			result: during: resume:       true
		}
		"Gemini CLI resumes with each result at least twice": {agents: ["gemini"], want: markers: result: copies: >=2}
		"compaction drops the result": want: markers: result: during: compact: false
		"compaction keeps the instructions": {
			agents: ["claude", "gemini", "grok", "opencode1", "opencode2"]
			want: markers: instructions: during: compact: true
		}
		"Codex loses them until its next lookup": {
			agents: ["codex"]
			want: markers: instructions: during: {compact: false, again: true}
		}
		"compaction drops a description that a search had found": {
			agents: ["claude", "codex", "grok"]
			want: markers: description: during: compact: false
		}
		"claim 1: a prompt's body arrives only when the user picks it": {
			agents: ["claude", "gemini", "opencode1"]
			want: markers: promptBody: {after: "pick", place: "user"}
		}
		"the others have no headless way to pick a prompt": {
			agents: ["codex", "grok", "opencode2"]
			want: {steps: [_, _, _, _, _, _, "unsupported"], markers: promptBody: seen: false}
		}
	}
}
