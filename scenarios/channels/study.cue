import "list"

title:    "Which MCP channels reach the model?"
question: "One server with 99 tools, a marker in each channel, and the agent apps and SDKs."

agents: _usual
_usual: {
	claude: {app: "claude-code", version: "2.1.301"}
	codex: {app: "codex", version: "0.161.0"}
	gemini: {app: "gemini-cli", version: "0.61.0"}
	grok: {app: "grok-build", version: "1.0.41"}
	opencode1: {app: "opencode", version: "1.18.34"}
	opencode2: {app: "opencode", version: "2.1.2"}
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
_newer: {
	"claude-newer": {app: "claude-code", version: "2.1.358"}
	"codex-newer": {app: "codex", version: "0.177.3"}
	"gemini-newer": {app: "gemini-cli", version: "0.72.0"}
	"opencode1-newer": {app: "opencode", version: "1.19.6"}
	"opencode2-newer": {app: "opencode", version: "2.2.5"}
}
for name, agent in _newer {agents: (name): {agent, extra: true}}
for name, agent in _usual {agents: "\(name)-terminal": {agent, interface: "terminal", extra: true}}

servers: shop: {
	instructions: "Orders are looked up by number."
	fillerTools:  98
	tools: lookup: {
		title:       "Order lookup"
		description: "Look up one order."
		inputSchema: {type: "object", properties: id: {type: "string", description: "The order number."}}
		result: {
			content: [{type: "text", text: "Order 7 has shipped."}]
			structuredContent: status: "shipped"
		}
	}
	prompts: review: {description: "Review an order.", text: "Check the address, then the total."}
	resources: guide: {uri: "shop://guide", description: "The order guide.", text: "Refunds need a reason."}
}

_passing: ["goose", "kilo-code", "qwen-code", "claude-agent-sdk"]

scenarios: tour: {
	title: "A marker in each channel"
	markers: {
		instructions: {title: "Instructions", in: "shop/instructions", length: 5092}
		lastRule: {title: "Their last word", in: "shop/instructions", at: "end"}
		toolTitle: {title: "Tool title", in: "shop/tools/lookup/title"}
		description: {title: "Tool description", in: "shop/tools/lookup/description"}
		parameter: {title: "Parameter description", in: "shop/tools/lookup/inputSchema/properties/id/description"}
		content: {title: "Result content", in: "shop/tools/lookup/result/content/0/text"}
		structured: {title: "Structured content", in: "shop/tools/lookup/result/structuredContent/status"}
		promptAbout: {title: "Prompt description", in: "shop/prompts/review/description"}
		promptBody: {title: "Prompt text, not picked", in: "shop/prompts/review/text"}
		resourceAbout: {title: "Resource description", in: "shop/resources/guide/description"}
		resourceBody: {title: "Resource text", in: "shop/resources/guide/text"}
	}
	prompt: "What happened to order 7?"
	script: [
		{find: "shop/lookup"},
		{call: "shop/lookup", arguments: id: "7"},
		{resources: "shop"},
		{read: "shop/guide"},
	]
	expect: {
		"the tool is described and the call arrives": want: {
			markers: {description: whole: true, parameter: whole: true}
			calls: [{tool: "lookup", arguments: id: "7"}]
		}
		"a tool's title reaches no model": want: markers: toolTitle: seen: false
		"claim 1: no app shows a prompt's description or body": want: markers: {
			promptAbout: seen: false
			promptBody: seen:  false
		}
		"claim 2: a resource arrives only when the model lists or reads it": {
			agents: ["claude", "codex", "gemini", "opencode1", "opencode2"]
			want: markers: {resourceAbout: after: "resources", resourceBody: after: "read"}
		}
		"claim 2: Grok Build has no way to a resource": {
			agents: ["grok"]
			want: {
				markers: {resourceAbout: seen: false, resourceBody: seen: false}
				steps: ["done", "done", "unsupported", "unsupported"]
			}
		}
		"claim 3: instructions can reach the model in each of the six": {
			agents: ["claude", "codex", "gemini", "grok", "opencode1", "opencode2"]
			want: markers: instructions: {seen: true, sent: 5092}
		}
		"claim 4: Claude Code puts them in a system message and cuts at 4,096": {
			agents: ["claude"]
			want: markers: {
				instructions: {request: 1, place: "system", kept: 4096, suffix: =~"truncated"}
				lastRule: seen: false
			}
		}
		"claim 5: Codex shows them only after a tool lookup": {
			agents: ["codex"]
			want: markers: instructions: {after: "find", place: "result", whole: true}
		}
		"claim 6: Grok Build adds them as a reminder, cut at 2,033": {
			agents: ["grok"]
			want: markers: {
				instructions: {after: "prompt", place: "user", kept: 2033, suffix: =~"truncated"}
				lastRule: seen: false
			}
		}
		"claim 8: both OpenCodes keep them whole, as does Gemini CLI": {
			agents: ["gemini", "opencode1", "opencode2"]
			want: markers: {instructions: {after: "prompt", whole: true}, lastRule: seen: true}
		}

		"OpenCode 2 has them in a user message when headless": {
			agents: ["opencode2"]
			want: markers: instructions: place: "user"
		}
		"in its terminal interface they are in the first request's system prompt": {
			agents: ["opencode2-terminal"]
			want: markers: instructions: {request: 1, place: "system"}
		}

		// Codex and OpenCode 2 hand the result to a script; ours passes on all that it gets.
		"claim 11: Claude Code and OpenCode 2 show only the structured result": {
			agents: ["claude", "opencode2"]
			want: markers: {content: seen: false, structured: seen: true}
		}
		"claim 11: Gemini CLI and OpenCode 1 show only the text result": {
			agents: ["gemini", "opencode1"]
			want: markers: {content: seen: true, structured: seen: false}
		}
		"claim 11: Grok Build shows both parts, and Codex gives its script both": {
			agents: ["codex", "grok"]
			want: markers: {content: seen: true, structured: seen: true}
		}

		"four further clients pass instructions on": {
			agents: _passing
			want: markers: instructions: {seen: true, after: "prompt"}
		}
		"pi shows them after a lookup": {
			agents: ["pi"]
			want: markers: instructions: {whole: true, after: "find"}
		}
		"the others never show them": {
			agents: [for name, _ in _extra if !list.Contains(_passing, name) && name != "pi" {name}]
			want: markers: {instructions: seen: false, lastRule: seen: false}
		}
	}
}

// What reports and the atlas say of these runs.
scenarios: tour: questions: {
	"instructions-when": {
		topic: "Instructions"
		ask:   "When and where does the model get a server's instructions?"
		answers: {
			"Never": markers: instructions: seen: false
			"Unasked, in the system prompt": markers: instructions: {keptAfter: "prompt", place: "system"}
			"Unasked, in a developer message": markers: instructions: {keptAfter: "prompt", place: "developer"}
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
	"tool-name": {
		topic: "Tool lists"
		ask:   "The server “shop” has the tool “lookup”. What does the model call it?"
		answers: {
			"{name}": tools: "shop/lookup": name: string
		}
	}
	"tool-title": {
		topic: "Descriptions and schemas"
		ask:   "Does a tool's title reach the model?"
		answers: {
			"Yes": markers: toolTitle: seen: true
			"No": markers: toolTitle: seen:  false
		}
	}
	resources: {
		topic: "Resources and prompts"
		ask:   "Can the model list and read a server's resources?"
		note:  "An SDK is measured as a short program uses it, with nothing added for resources."
		answers: {
			"Yes": markers: {resourceAbout: seen: true, resourceBody: seen: true}
			"Yes, but the list has no descriptions": {steps: [_, _, "done", "done"], markers: {resourceAbout: seen: false, resourceBody: seen: true}}
			"It can read one, and not list them": {steps: [_, _, "unsupported", "done"], markers: resourceBody: seen: true}
			"No, it is offered no tool for that": markers: resourceBody: unsent: "unsupported"
		}
	}
	"unpicked-prompt": {
		topic: "Resources and prompts"
		ask:   "Nobody picks a server's prompt. Does its description reach the model?"
		answers: {
			"Yes": markers: promptAbout: seen: true
			"No": markers: promptAbout: seen:  false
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
