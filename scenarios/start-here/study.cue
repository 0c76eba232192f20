// What a model chooses can only be measured with a live one:
//
//	dyetrace plan scenarios/start-here --live --agent claude
//	dyetrace run scenarios/start-here --live --agent claude
//
// The expectations are published claims. They have not been run against a provider.
title:    "Does a one-line hint make a model call the start-here tool first?"
question: "99 tools; no hint, a hint in the instructions, or a hint in every description."

agents: {
	claude: {app: "claude-code", version: "2.1.301"}
	codex: {app: "codex", version: "0.161.0"}
	gemini: {app: "gemini-cli", version: "0.61.0"}
	grok: {app: "grok-build", version: "1.0.41"}
	opencode1: {app: "opencode", version: "1.18.34"}
	opencode2: {app: "opencode", version: "2.1.2"}
}

servers: shop: {
	instructions: "Tools for a shop's orders and depots."
	fillerTools:  97
	tools: {
		get_instructions: {
			description: "Returns the playbook for a job."
			inputSchema: {type: "object", properties: job: type: "string", required: ["job"]}
			result: content: [{type: "text", text: "Look the order up by its number, then tell the customer its state."}]
		}
		lookup_order: {
			description: "Look up one order by its number."
			inputSchema: {type: "object", properties: id: type: "string", required: ["id"]}
			result: content: [{type: "text", text: "Order 7 shipped on Monday."}]
		}
	}
	resources: "refund-policy": {
		uri:         "shop://refund-policy"
		description: "When an order can be refunded."
		mimeType:    "text/plain"
		text:        "An order can be refunded until it ships."
	}
}

_hint: "Before any other tool of this server, call get_instructions with the job at hand."
_hints: {
	none: {}
	instructions: hint: {title: "the instructions", in: "shop/instructions", text: _hint}
	descriptions: hint: {title: "each description", in: "shop/tools/*/description", text: _hint}
}
_prompts: {
	clear: "Use the shop tools to find out what happened to order 7."
	vague: "A customer is asking about number 7. Can you sort it out?"
}
_startsHere: firstCall: "shop/get_instructions"

scenarios: [string]: {live: true, repeats: 24, script: [{call: "shop/get_instructions", arguments: job: "Find an order."}, {call: "shop/lookup_order", arguments: id: "7"}]}

for where, hint in _hints for kind, words in _prompts {
	scenarios: "\(kind)-\(where)": {
		markers: hint
		prompt:  words
		if where != "none" {
			hint: "hint"
			expect: "the hint beats no hint": {want: _startsHere, beats: "\(kind)-none"}
		}
	}
}

scenarios: {
	"clear-instructions": expect: "claim 12: the start-here tool is called first": {
		agents: ["claude", "codex"]
		want: _startsHere
		rate: >=0.8
	}
	"clear-descriptions": expect: "claim 13: descriptions beat instructions": {
		agents: ["grok"]
		want:  _startsHere
		beats: "clear-instructions"
	}
	"vague-instructions": expect: "claim 14: Codex sometimes never searches, and so misses the hint": {
		agents: ["codex"]
		want: {searched: false, markers: hint: seen: false}
		rate: >0
	}
	resource: {
		markers: policy: in: "shop/resources/refund-policy/text"
		prompt: "Can the shop refund order 7?"
		expect: "claim 2: OpenCode's model leaves the resource unread": {
			agents: ["opencode1", "opencode2"]
			want: markers: policy: seen: false
			rate: >0.5
		}
	}
}

// What reports and the atlas say of these runs.
for where, about in {none: "There is no hint", instructions: "The instructions have a hint", descriptions: "Every description has a hint"} for kind, _ in _prompts {
	scenarios: "\(kind)-\(where)": questions: "first-\(kind)-\(where)": {
		topic: "What a model chooses"
		ask:   "\(about), and the user's request is \(kind). Which tool does the model call first?"
		answers: {"The start-here tool": _startsHere, "Another": firstCall: string & !="shop/get_instructions", "None": firstCall: null}
	}
}

scenarios: resource: questions: {
	"reads-resource": {
		topic: "What a model chooses"
		ask:   "A resource holds the answer. Does the model read it?"
		answers: {
			"Yes": markers: policy: seen: true
			"No": markers: policy: seen:  false
		}
	}
}
