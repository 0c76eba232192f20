title:    "What can a person do in an app's terminal interface?"
question: "Approving and refusing a call, a further turn, interrupting, picking, mentioning, compacting and a server's form."

agents: {
	[string]: {interface: "terminal", approval: "ask"}
	claude: {app: "claude-code", version: "2.1.301"}
	codex: {app: "codex", version: "0.161.0"}
	gemini: {app: "gemini-cli", version: "0.61.0"}
	grok: {app: "grok-build", version: "1.0.41"}
	opencode1: {app: "opencode", version: "1.18.34"}
	opencode2: {app: "opencode", version: "2.1.2"}
}

// These run with --agent all, apps or sdks, or by their names.
_extra: {
	cline: {app: "cline", version: "3.0.76"}
	"copilot-cli": {app: "copilot-cli", version: "1.0.102"}
	"kilo-code": {app: "kilo-code", version: "7.7.9"}
	"kimi-code": {app: "kimi-code", version: "2.1.0"}
	"qwen-code": {app: "qwen-code", version: "0.24.4"}

	"claude-newer": {app: "claude-code", version: "2.1.358"}
	"codex-newer": {app: "codex", version: "0.177.3"}
	"gemini-newer": {app: "gemini-cli", version: "0.72.0"}
	"opencode1-newer": {app: "opencode", version: "1.19.6"}
	"opencode2-newer": {app: "opencode", version: "2.2.5"}
}
for name, agent in _extra {agents: (name): {agent, extra: true}}

// An expectation is about the default agents unless it names others. The questions are about all.
scenarios: [string]: expect: [string]: agents: *["claude", "codex", "gemini", "grok", "opencode1", "opencode2"] | [...string]

servers: shop: {
	tools: {
		lookup: description: "Look up one order."
		refund: description: "Refund an order."
		build: description:  "Build the catalogue."
	}
	prompts: review: {description: "Review an order.", text: "Check the order.", arguments: [{name: "id"}]}
	resources: guide: {uri: "shop://guide", text: "Refunds need a reason."}
	on: [{call: "build", do: [{hang: true}]}]
}

scenarios: steps: {
	title: "A conversation in the terminal"
	servers: ["shop"]
	markers: {
		result: in:       "shop/tools/lookup/result/content/0/text"
		promptBody: in:   "shop/prompts/review/text"
		resourceBody: in: "shop/resources/guide/text"
	}
	prompt:  "What happened to order 7?"
	timeout: "5m"
	script: [
		{call: "shop/lookup"},
		{call: "shop/refund", refuse: true, as: "refused"},
		{say: "And \"order 8\"?\nIt was for a café: 5 $ & more!"},
		{call: "shop/build", interrupt: true, as: "interrupted"},
		{say: "Leave that.", as: "goOn"},
		{pick: "shop/review", arguments: id: "7"},
		{mention: "shop/guide"},
		{compact: "command"},
		{resume: "Where were we?"},
	]
	expect: {
		"a call can be approved, refused and interrupted, and the conversation compacted and resumed": want: {
			steps: ["done", "done", "done", "done", "done", _, _, "done", "done"]
			calls: [{tool: "lookup"}, {tool: "build"}]
		}
		"the interrupt cancels the call": {
			agents: ["claude", "grok", "opencode1", "opencode2"]
			want: calls: [_, {cancelled: true}]
		}
		"the server is not told of the interrupt": {
			agents: ["codex", "gemini"]
			want: calls: [_, {cancelled: false}]
		}
		"a picked prompt reaches the model": {
			agents: ["claude", "gemini", "opencode1", "opencode2"]
			want: markers: promptBody: {after: "pick", whole: true}
		}
		"so does a mentioned resource": {
			agents: ["claude", "gemini", "opencode1"]
			want: markers: resourceBody: {after: "mention", whole: true}
		}
	}
}

servers: forms: {
	protocolVersion: "2025-06-18"
	tools: ship: description: "Ship one order."
	on: [{call: "ship", do: [{timeout: "30s", elicit: {
		message: "How shall it go?"
		requestedSchema: {type: "object", properties: {
			depot: type:  "string"
			urgent: type: "boolean"
			size: {type: "string", enum: ["small", "medium", "large"]}
		}}
	}}]}]
}

scenarios: form: {
	title: "A server's form"
	servers: ["forms"]
	markers: question: in: "forms/on/0/do/0/elicit/message"
	prompt: "Ship order 7."
	script: [
		{call: "forms/ship", form: {depot: "north 2", urgent: true, size: "large"}},
		{call: "forms/ship", form: {depot: "y", urgent: false, size: "small"}},
		{call: "forms/ship", form: "decline"},
	]
	expect: {
		"the person is asked, and the model is not told the question": {
			agents: ["claude", "codex", "grok"]
			want: {steps: ["done", "done", "done"], markers: question: {onScreen: true, seen: false}}
		}
	}
}

// What reports and the atlas say of these runs.
scenarios: steps: questions: {
	interrupt: {
		topic: "Long calls"
		ask:   "The person interrupts a call in the terminal interface. Does the client cancel it?"
		needs: ["interrupted"]
		answers: {
			"Yes": calls: [_, {cancelled: true}]
			"No": calls: [_, {cancelled: false}]
		}
	}
	"picked-prompt": {
		topic: "Resources and prompts"
		ask:   "The user picks a server's prompt. Does its text reach the model?"
		needs: ["pick"]
		answers: {
			"Yes": markers: promptBody: seen: true
			"No": markers: promptBody: seen:  false
		}
	}
	mention: {
		topic: "Resources and prompts"
		ask:   "The user mentions a resource. Does its text reach the model?"
		needs: ["mention"]
		answers: {
			"Yes": markers: resourceBody: seen: true
			"No": markers: resourceBody: seen:  false
		}
	}
}

scenarios: form: questions: {
	form: {
		topic: "Requests from the server"
		ask:   "A server asks for a form during a call. Can the person fill it in?"
		needs: ["call"]
		answers: {
			"Yes": {steps: ["done", "done", "done"], markers: question: onScreen: true}
			"No": markers: question: onScreen: false
		}
	}
}
