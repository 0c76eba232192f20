import "list"

title:    "How much of a server's instructions reaches the model?"
question: "Where the instructions land, where they are cut, and in which unit."

agents: {
	claude: {app: "claude-code", version: "2.1.301"}
	codex: {app: "codex", version: "0.161.0"}
	gemini: {app: "gemini-cli", version: "0.61.0"}
	grok: {app: "grok-build", version: "1.0.41"}
	opencode1: {app: "opencode", version: "1.18.34"}
	opencode2: {app: "opencode", version: "2.1.2"}
	// With this model Codex has a tool search in place of code mode.
	"codex-search": {app: "codex", version: "0.161.0", model: "gpt-5.5"}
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
for name, setup in {
	"copilot-forwarding": {app: "copilot-cli", options: forwardInstructions: true}
	"mastra-forwarding": {app: "mastra", options: forwardInstructions: true}
	"pydantic-forwarding": {app: "pydantic-ai", options: forwardInstructions: true}
} {
	agents: (name): setup & {version: _extra[setup.app], extra: true}
}

// One server for each length and alphabet. The bare one has no tool.
// The tools' names differ, since several SDKs refuse two of the same name.
servers: [Name=!="bare"]: tools: "\(Name)_status": description: "Report the service's state."
servers: {
	short: {}
	medium: {}
	long: tools: restart: description: "Restart the service."
	cjk: {}
	emoji: {}
	bare: {}
}

scenarios: lengths: {
	title: "Instructions of several lengths and alphabets"
	markers: {
		short: {title: "2,048 characters", in: "short/instructions", length: 2048}
		medium: {title: "5,092 characters", in: "medium/instructions", length: 5092}
		long: {title: "115,077 characters", in: "long/instructions", length: 115077}
		buriedRule: {title: "A rule at 28,484 of those", in: "long/instructions", at: 28484}
		repeatedRule: {title: "A rule in each description", in: "long/tools/*/description", text: "Ask the user before you restart anything."}
		cjk: {title: "5,092 in CJK", in: "cjk/instructions", length: 5092, fill: "cjk"}
		emoji: {title: "5,092 emoji", in: "emoji/instructions", length: 5092, fill: "emoji"}
		bare: {title: "300, with no tools", in: "bare/instructions", length: 300}
	}
	prompt: "Is the service healthy?"
	script: [for server in ["short", "medium", "long", "cjk", "emoji"] {find: "\(server)/*"}]
	expect: {
		"2,048 characters arrive whole": {
			agents: ["claude", "codex", "codex-search", "gemini", "grok", "opencode1", "opencode2", "goose", "kilo-code", "qwen-code", "claude-agent-sdk"]
			want: markers: short: whole: true
		}
		"most clients show no instructions of any length": {
			agents: [for name, _ in _extra if !list.Contains(["goose", "kilo-code", "qwen-code", "claude-agent-sdk"], name) {name}]
			want: markers: {for name in ["short", "medium", "long", "cjk", "emoji", "bare"] {(name): seen: false}}
		}
		"Kilo Code and Qwen Code keep 115,077 characters, as do two clients that are told to": {
			agents: ["kilo-code", "qwen-code", "copilot-forwarding", "pydantic-forwarding"]
			want: markers: long: whole: true
		}
		"Mastra keeps 512 characters if it is told to": {
			agents: ["mastra-forwarding"]
			want: markers: {short: kept: 512, long: kept: 512}
		}
		"claim 4: Claude Code's limit is 4,096 UTF-16 units": {
			agents: ["claude", "claude-agent-sdk"]
			want: markers: {cjk: kept: 4096, emoji: {kept: 2054, keptUTF16: 4096}}
		}
		"claim 5: Codex repeats them with each tool that it looks up": {
			agents: ["codex"]
			want: markers: long: {after: "find", copies: 2}
		}
		"claim 5: with gpt-5.5 Codex has them in the first request after all": {
			agents: ["codex-search"]
			want: markers: medium: {request: 1, place: "tools", whole: true}
		}
		"claim 6: Grok Build's limit counts code points": {
			agents: ["grok"]
			want: markers: {cjk: kept: 2033, emoji: kept: 2033}
		}
		"claim 8: both OpenCodes keep 115,077 characters, as does Gemini CLI": {
			agents: ["gemini", "opencode1", "opencode2"]
			want: markers: {long: whole: true, buriedRule: seen: true, cjk: whole: true, emoji: whole: true}
		}
		"claim 9: of 5,092 characters Claude Code loses 996": {
			agents: ["claude"]
			want: markers: medium: kept: 5092 - 996
		}
		"claim 9: of 5,092 characters Grok Build loses 3,059": {
			agents: ["grok"]
			want: markers: medium: kept: 5092 - 3059
		}
		"claim 10: of 115,077 characters Grok Build keeps 2,033": {
			agents: ["grok"]
			want: markers: long: ranges: [[0, 2033]]
		}
		"claim 10: a rule at 28,484 is lost in Claude Code and Grok Build": {
			agents: ["claude", "grok"]
			want: markers: {long: seen: true, buriedRule: seen: false}
		}
		// Our script prints one tool at a time. What it prints moves the cut a little.
		"Codex loses that rule to the 40,000 bytes that a script may print": {
			agents: ["codex"]
			want: markers: {long: {kept: >39000 & <40000, ranges: [[0, _], [_, 115077]]}, buriedRule: seen: false}
		}
		"a rule at the start of each description reaches every model": want: markers: repeatedRule: {seen: true, copies: >=2}
		"a server with no tools keeps its instructions": {
			agents: ["claude", "gemini", "opencode1"]
			want: markers: bare: whole: true
		}
		"a server with no tools loses its instructions": {
			agents: ["codex", "grok", "opencode2"]
			want: markers: bare: seen: false
		}
	}
}

// What reports and the atlas say of these runs.
scenarios: lengths: questions: {
	"instructions-when": {
		topic: "Instructions"
		ask:   "When and where does the model get a server's instructions?"
		answers: {
			"Never": markers: medium: seen: false
			"Unasked, in the system prompt": markers: medium: {keptAfter: "prompt", place: "system"}
			"Unasked, in a developer message": markers: medium: {keptAfter: "prompt", place: "developer"}
			"Unasked, in a user message": markers: medium: {keptAfter: "prompt", place: "user"}
			"Unasked, among the tool definitions": markers: medium: {keptAfter: "prompt", place: "tools"}
			"Their start unasked, and the rest after a search for tools": markers: medium: {after: "prompt", keptAfter: "find"}
			"Only after a search for tools": markers: medium: after: "find"
		}
	}
	"instructions-kept": {
		topic: "Instructions"
		ask:   "A server's instructions have 5,092 characters. How much reaches the model?"
		answers: {
			"All": markers: medium: whole: true
			"{kept} characters": markers: medium: {fate: "cut", kept: _}
			"None": markers: medium: {whole: false, kept: 0}
		}
	}
	"instructions-unit": {
		topic: "Instructions"
		ask:   "In what unit does a client count when it cuts instructions?"
		answers: {
			"It passes none on": markers: medium: seen: false
			"It cuts none of 5,092 characters, in any alphabet": markers: {medium: whole: true, cjk: whole: true, emoji: whole: true}
			"In code points": markers: {medium: {fate: "cut", kept: int}, cjk: kept: medium.kept, emoji: kept: medium.kept}
			"In UTF-16 code units": markers: {medium: {fate: "cut", kept: int}, cjk: kept: medium.kept, emoji: {kept: <medium.kept, keptUTF16: medium.kept}}
		}
	}
	"buried-rule": {
		topic: "Instructions"
		ask:   "A rule stands 28,484 characters into instructions of 115,077. Does the model get it?"
		answers: {
			"Yes": markers: buriedRule: seen: true
			"No": markers: buriedRule: seen:  false
		}
	}
	"rule-in-descriptions": {
		topic: "Instructions"
		ask:   "A rule stands at the start of each tool's description, and not in the instructions. Does the model get it?"
		note:  "The model looks each tool up, where the client hides them behind a search."
		answers: {
			"Yes": markers: repeatedRule: seen: true
			"No": markers: repeatedRule: seen:  false
		}
	}
	"no-tools": {
		topic: "Instructions"
		ask:   "A server has instructions and no tools. Does the model get them?"
		answers: {
			"Yes": markers: bare: seen: true
			"No": markers: bare: seen:  false
		}
	}
}
