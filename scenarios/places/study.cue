title:    "Where does a rule that must not be missed arrive?"
question: "One short text in each place that an author has, and what is left of them after compaction and in a subagent."

agents: {
	claude: {app: "claude-code", version: "2.1.358"}
	codex: {app: "codex", version: "0.177.3"}
	gemini: {app: "gemini-cli", version: "0.72.0"}
	grok: {app: "grok-build", version: "1.0.41"}
	opencode1: {app: "opencode", version: "1.19.6"}
	opencode2: {app: "opencode", version: "2.2.5"}
}

// These run with --agent all, apps or sdks, or by their names.
_extra: {
	cline:          "3.0.76"
	continue:       "1.5.47"
	"copilot-cli":  "1.0.102"
	goose:          "1.52.0"
	"kilo-code":    "7.7.9"
	"kimi-code":    "2.1.0"
	"mistral-vibe": "3.0.2"
	pi:             "1.11.0"
	"qwen-code":    "0.24.4"

	"claude-agent-sdk": "0.3.358"
	"google-adk-js":    "2.0.0"
	"google-adk-py":    "2.17.1"
	"langchain-js":     "2.0.3"
	"langchain-py":     "0.3.2"
	mastra:             "2.11.0"
	"openai-agents-js": "0.20.0"
	"openai-agents-py": "0.30.0"
	"pydantic-ai":      "2.84.0"
	"strands-js":       "1.19.0"
	"vercel-ai":        "7.1.5"
}
for name, release in _extra {agents: (name): {app: name, version: release, extra: true}}

servers: shop: {
	instructions: "Orders are looked up by number."
	tools: lookup: {description: "Look up one order.", result: content: [{type: "text", text: "Order 7 has shipped."}]}
	resources: guide: {uri: "shop://guide", text: "Gifts go without a bill."}
	prompts: review: text: "Check the address, then the total."
	skills: returns: {description: "How to take goods back.", body: "Ask for the receipt first."}
}
workspaces: repo: {
	instructions: "Refunds need a reason."
	skills: refunds: {description: "How to refund an order.", body: "Ask for the order's number first."}
	hooks: {start: "The depot is closed on Fridays.", prompt: "Answer in one sentence.", tool: "Check the total."}
}

_places: {
	instructions: {title: "Server instructions", in: "shop/instructions", what: "a server's instructions"}
	description: {title: "Tool description", in: "shop/tools/lookup/description", what: "a tool's description"}
	result: {title: "Tool result", in: "shop/tools/lookup/result/content/0/text", what: "a tool's result"}
	resource: {title: "Resource", in: "shop/resources/guide/text", what: "a resource"}
	picked: {title: "MCP prompt", in: "shop/prompts/review/text", what: "an MCP prompt"}
	served: {title: "Skill over MCP", in: "shop/skills/returns/description", what: "the description of a skill that a server serves"}
	file: {title: "Instruction file", in: "repo/instructions", what: "the project's instruction file"}
	about: {title: "Skill description", in: "repo/skills/refunds/description", what: "the description of a project's skill"}
	body: {title: "Skill body", in: "repo/skills/refunds/body", what: "the body of a project's skill"}
	start: {title: "Start hook", in: "repo/hooks/start", what: "a hook at the start"}
	prompt: {title: "Prompt hook", in: "repo/hooks/prompt", what: "a hook at each prompt"}
	tool: {title: "Tool hook", in: "repo/hooks/tool", what: "a hook after each tool"}
}

scenarios: [string]: {
	prompt: "Refund order 7."
	markers: {for name, place in _places {(name): {title: place.title, in: place.in}}}
	questions: [string]: topic: "Places for a rule"
}

scenarios: arrival: {
	title: "A rule in each place"
	script: [{call: "shop/lookup"}, {skill: "repo/refunds"}, {read: "shop/guide"}, {pick: "shop/review"}]
	expect: "a result arrives in every client": want: markers: result: whole:    true
	expect: "no client asks for skills over MCP": want: markers: served: unsent: "never-asked"
	for name, place in _places {
		questions: "place-\(name)": {
			if name == "tool" {note: "In some apps a search for tools sets the hook off too."}
			ask: "When does a short rule in \(place.what) reach the model?"
			table: {title: "Where does a rule that must not be missed arrive?", column: place.title}
			answers: {
				"At once": markers: (name): after:        "prompt"
				"After a search": markers: (name): after: "find"
				"After a call": markers: (name): after:   "call"
				"If asked for": markers: (name): after:   "skill" | "read" | "pick"
				"Never": markers: (name): {seen: false, untried: false} | {unsent: "never-asked"}
			}
		}
	}
}

_apps: [for name, _ in agents if name !~ "-(js|py|ai)$|^mastra$" {name}]

// The study conversation asks the same of a server's texts.
_lasting: ["file", "about", "body", "start"]

scenarios: compaction: {
	title:  "The same after compaction"
	agents: _apps
	// Gemini CLI compacts only earlier turns, so that comes in the second.
	script: [{skill: "repo/refunds"}, {say: "Where were we?"}, {compact: true}]
	for name in _lasting {
		questions: "compacted-\(name)": {
			ask: "Is a rule in \(_places[name].what) still there after compaction?"
			table: {title: "What is left after compaction, and what does a subagent get?", column: "\(_places[name].title), compacted"}
			needs: ["compact"]
			answers: {
				"Yes": {steps: [_, _, "done"], markers: (name): during: compact: true}
				"No": {steps: [_, _, "done"], markers: (name): {seen: true, during: compact: false}}
				"It never came": markers: (name): seen: false
			}
		}
	}
}

scenarios: subagent: {
	title:  "The same in a subagent"
	agents: _apps
	script: [{subagent: [{skill: "repo/refunds"}]}]
	for name in _lasting if name != "body" {
		questions: "delegated-\(name)": {
			ask: "Does a subagent get a rule in \(_places[name].what)?"
			table: {title: "What is left after compaction, and what does a subagent get?", column: "\(_places[name].title), subagent"}
			needs: ["subagent"]
			answers: {
				"Yes": subagents: subagent: markers: (name): seen: true
				"No": {markers: (name): seen: true, subagents: subagent: markers: (name): seen: false}
				"Nor does its parent": {markers: (name): seen: false, subagents: subagent: markers: (name): seen: false}
			}
		}
	}
}
