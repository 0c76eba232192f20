import (
	"list"
	"strings"
)

title:    "What becomes of a server's tool list?"
question: "Its size, its pages, its names and its schemas."

agents: {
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
for name, setup in {
	"copilot-anthropic": {app: "copilot-cli", options: anthropic: true}
} {
	agents: (name): setup & {version: _extra[setup.app], extra: true}
}

servers: {
	three: fillerTools: 3
	many: fillerTools:  99
	flood: fillerTools: 520
	paged: {fillerTools: 29, pageSize: 10, tools: last: description: "The last tool of the third page."}
	odd: tools: {
		"docs.create": description: "Create a document."
		"docs-list": description:   "List the documents."
		"docs__move": description:  "Move a document."
		long: {name: strings.Repeat("archive_", 9) + "all", description: "Archive every document."}
		wordy: {}
		ship: {
			description: "Ship an order."
			inputSchema: {
				type: "object"
				properties: {
					to: $ref: "#/$defs/address"
					count: {type: "integer", minimum: 1, default: 10}
				}
				$defs: address: {type: "object", properties: city: {type: "string", description: "The city."}}
			}
			outputSchema: {type: "object", properties: eta: {type: "string", description: "When it arrives."}}
		}
		bulky: {
			description: "File a report."
			inputSchema: {type: "object", properties: body: {type: "string", description: "The report."}}
		}
	}
	growing: tools: {
		unlock: description: "Unlock the other tool."
		secret: {description: "Open the vault.", addedBy: "unlock"}
	}
}

scenarios: [string]: prompt: "What can you do?"

scenarios: {three: {}, many: {}, flood: {}}
for size, count in {three: 3, many: 99, flood: 520} {
	scenarios: (size): {
		title: "A list of \(count) tools"
		servers: [size]
		script: [{find: "\(size)/*"}]
		expect: {
			"every tool is behind a search": {agents: ["claude", "codex", "grok"], want: toolCounts: deferred: count}
			"every tool is in the request": {agents: ["gemini", "opencode1"], want: toolCounts: upfront: count}
			"OpenCode 2 lists as many as fit its catalogue, and a search finds the rest": {
				agents: ["opencode2"]
				want: toolCounts: {upfront: >=3 & <30, unreachable: 0, unknown: 0}
			}
		}
	}
}

// On the Messages API Copilot CLI needs a search for each tool, which would take too long.
scenarios: flood: agents: _takeFlood
_takeFlood: [for name, _ in agents if name != "copilot-anthropic" {name}]

scenarios: flood: expect: "Gemini CLI sends more tools than its provider takes": {
	agents: ["gemini"]
	want: rejected: [{rule: "count"}]
}

// Strands refuses to start if a tool's name has a dot or is long, so it gets the servers without those two.
_takeOddNames: [for name, _ in agents if name != "strands-js" {name}]
_loseRef: ["continue", "google-adk-js"]

scenarios: ["shapes" | "plain-names"]: {
	servers: ["odd", "paged", "growing"]
	markers: {
		wordy: {title: "A description of 20,000", in: "odd/tools/wordy/description", length: 20000}
		referenced: {title: "A description behind $ref", in: "odd/tools/ship/inputSchema/$defs/address/properties/city/description"}
		output: {title: "A description in outputSchema", in: "odd/tools/ship/outputSchema/properties/eta/description"}
		bulky: {title: "A parameter's description of 6,000", in: "odd/tools/bulky/inputSchema/properties/body/description", length: 6000}
	}
}

scenarios: "plain-names": {
	title: "Pages, changes and schemas, with plain names"
	agents: ["strands-js"]
	omit: ["odd/docs.create", "odd/long"]
	script: [{find: "odd/*"}, {call: "growing/unlock"}, {call: "paged/last"}, {call: "growing/secret"}]
	expect: "it reads every page": want: tools: "paged/last": landsOn: "paged/last"
}

scenarios: shapes: {
	title:  "Pages, changes, odd names and schemas"
	agents: _takeOddNames
	script: [
		{find: "odd/*"},
		{call: "odd/docs.create"},
		{call: "odd/long"},
		{call: "paged/last"},
		{call: "growing/unlock"},

		// An SDK has no tool of its own with which to pass a turn, so this call gives it one.
		{call: "odd/docs-list"},
		{call: "growing/secret"},
	]
	expect: {
		"Codex and Gemini CLI read only the first page": {
			agents: ["codex", "gemini"]
			want: tools: "paged/last": offered: "unreachable"
		}
		"the others read every page": {
			agents: ["claude", "grok", "opencode1", "opencode2"]
			want: tools: "paged/last": landsOn: "paged/last"
		}
		"Codex and Grok Build ignore list_changed": {
			agents: ["codex", "grok"]
			want: tools: "growing/secret": offered: "unreachable"
		}
		"the others follow list_changed": {
			agents: ["claude", "gemini", "opencode1", "opencode2"]
			want: tools: "growing/secret": landsOn: "growing/secret"
		}
		"a dot in a name becomes an underscore": {
			agents: ["claude", "codex", "opencode1", "opencode2"]
			want: tools: "odd/docs.create": {name: =~"docs_create$", landsOn: "odd/docs.create"}
		}
		"Grok Build drops a name with a dot or two underscores": {
			agents: ["grok"]
			want: tools: {"odd/docs.create": offered: "unreachable", "odd/docs__move": offered: "unreachable"}
		}
		"Gemini CLI keeps a dot, and cuts the middle out of a long name": {
			agents: ["gemini"]
			want: tools: {"odd/docs.create": name: "mcp_odd_docs.create", "odd/long": name: =~#"^.{30}\.{3}.{30}$"#}
		}
		"a long name still reaches its tool": want: tools: "odd/long": landsOn: "odd/long"
		"four further clients read only the first page": {
			agents: ["cline", "continue", "kimi-code", "google-adk-js"]
			want: tools: "paged/last": offered: "unreachable"
		}
		"Claude Code cuts a description at 16,384": {agents: ["claude"], want: markers: wordy: kept: 16384}
		"Grok Build cuts a description at 2,033": {agents: ["grok"], want: markers: wordy: kept: 2033}
		"the others keep a description of 20,000": {
			agents: ["codex", "gemini", "opencode1", "opencode2"]
			want: markers: wordy: whole: true
		}
		"a description behind $ref arrives": {
			agents: [for name in _takeOddNames if !list.Contains(_loseRef, name) {name}]
			want: markers: referenced: seen: true
		}
		"Continue and Google ADK for JavaScript lose it": {agents: _loseRef, want: markers: referenced: seen: false}
		"Codex drops bounds and defaults, and the descriptions of a large schema": {
			agents: ["codex"]
			want: {
				tools: "odd/ship": schema: lost: ["properties/count/minimum", "properties/count/default"]
				markers: bulky: seen: false
			}
		}
		"the others lose nothing of either schema": {
			agents: ["claude", "gemini", "grok", "opencode1", "opencode2"]
			want: {tools: "odd/ship": schema: lost: [], markers: bulky: whole: true}
		}
		"code mode shows the output schema": {agents: ["codex", "opencode2"], want: markers: output: seen: true}
		"no other app does": {agents: ["claude", "gemini", "grok", "opencode1"], want: markers: output: seen: false}
	}
}

// What reports and the atlas say of these runs.
scenarios: three: questions: {
	"few-tools": {
		topic: "Tool lists"
		ask:   "A server has a few tools. Does the model get their definitions unasked?"
		answers: {
			"Yes": toolCounts: upfront:                            3
			"No, it has to search for them": toolCounts: deferred: 3
		}
	}
}

scenarios: many: questions: {
	"many-tools": {
		topic: "Tool lists"
		ask:   "A server has 99 tools. How many definitions does the model get unasked?"
		answers: {
			"All": toolCounts: upfront: 99
			"None, it has to search for them": toolCounts: {upfront: 0, deferred: 99}
			"{upfront}, and it has to search for the rest": toolCounts: {upfront: >0 & <99, unreachable: 0, unknown: 0}
		}
	}
}

scenarios: flood: questions: {
	"too-many": {
		topic: "Tool lists"
		ask:   "A server has 520 tools. Does the client send more than its provider takes?"
		note:  "This goes by each provider's documented limits. No provider saw the requests."
		answers: {
			"Yes": rejected: [{rule: "count"}]
			"No": rejected: []
			"Its provider's limits are not known": rejected: null
		}
	}
	flood: {
		topic: "Tool lists"
		ask:   "A server has 520 tools. How many definitions does the model get unasked?"
		answers: {
			"All": toolCounts: upfront: 520
			"None, it has to search for them": toolCounts: {upfront: 0, deferred: 520}
			"{upfront}, and it has to search for the rest": toolCounts: {upfront: >0 & <520, unreachable: 0, unknown: 0}
		}
	}
}

scenarios: ["shapes" | "plain-names"]: questions: {
	pages: {
		topic: "Tool lists"
		ask:   "A tools/list comes in several pages. Can the model use a tool on the last one?"
		answers: {
			"Yes": tools: "paged/last": offered: "upfront" | "deferred"
			"No": tools: "paged/last": offered:  "unreachable"
		}
	}
	"list-changed": {
		topic: "Tool lists"
		ask:   "A server adds a tool and sends notifications/tools/list_changed. Can the model use it in the same turn?"
		answers: {
			"Yes": tools: "growing/secret": landsOn: "growing/secret"
			"No": tools: "growing/secret": offered:  "unreachable"
		}
	}
}

scenarios: shapes: questions: {
	"dotted-name": {
		topic: "Tool lists"
		ask:   "A tool is named docs.create. What happens to the name?"
		note:  "A prefix, such as the server's name, does not count as a change."
		answers: {
			"It is kept": tools: "odd/docs.create": {offered: !="unreachable", name: =~#"docs\.create$"#}
			"It is changed": tools: "odd/docs.create": {offered: !="unreachable", name: !~#"docs\.create$"#}
			"The tool is dropped": tools: "odd/docs.create": offered: "unreachable"
		}
	}
	"long-name": {
		topic: "Tool lists"
		ask:   "A tool has a name of 75 characters. What happens to the name?"
		note:  "A prefix, such as the server's name, does not count as a change."
		answers: {
			"It is kept": tools: "odd/long": {offered: !="unreachable", name: =~#"(archive_){9}all$"#}
			"It is changed": tools: "odd/long": {offered: !="unreachable", name: !~#"(archive_){9}all$"#}
			"The tool is dropped": tools: "odd/long": offered: "unreachable"
		}
	}
}

scenarios: ["shapes" | "plain-names"]: questions: {
	"double-underscore": {
		topic: "Tool lists"
		ask:   "A tool is named docs__move. What happens to the name?"
		note:  "A prefix, such as the server's name, does not count as a change."
		answers: {
			"It is kept": tools: "odd/docs__move": {offered: !="unreachable", name: =~#"docs__move$"#}
			"It is changed": tools: "odd/docs__move": {offered: !="unreachable", name: !~#"docs__move$"#}
			"The tool is dropped": tools: "odd/docs__move": offered: "unreachable"
		}
	}
	"description-kept": {
		topic: "Descriptions and schemas"
		ask:   "A tool's description has 20,000 characters. How much reaches the model?"
		answers: {
			"All": markers: wordy: whole: true
			"{kept} characters": markers: wordy: {fate: "cut", kept: _}
			"None": markers: wordy: {whole: false, kept: 0}
		}
	}
	"parameter-kept": {
		topic: "Descriptions and schemas"
		ask:   "A description within an inputSchema has 6,000 characters. How much reaches the model?"
		answers: {
			"All": markers: bulky: whole: true
			"{kept} characters": markers: bulky: {fate: "cut", kept: _}
			"None": markers: bulky: {whole: false, kept: 0}
		}
	}
	ref: {
		topic: "Descriptions and schemas"
		ask:   "A description in an inputSchema stands behind a $ref. Does the model get it?"
		answers: {
			"Yes": markers: referenced: seen: true
			"No": markers: referenced: seen:  false
		}
	}
	minimum: {
		topic: "Descriptions and schemas"
		ask:   "Does the model get a parameter's minimum?"
		note:  "It counts if the client moves it into the description."
		answers: {
			"Yes": tools: "odd/ship": schema: {unbounded: [...!~"/minimum"], uncompared: []}
			"No": tools: "odd/ship": schema: unbounded: list.Contains("properties/count/minimum")
		}
	}
	"output-schema": {
		topic: "Descriptions and schemas"
		ask:   "Does the model get a description in a tool's outputSchema?"
		answers: {
			"Yes": markers: output: seen: true
			"No": markers: output: seen:  false
		}
	}
}
