import "list"

title:    "Do public bug reports about further clients and SDKs reproduce?"
question: "Thirteen reports, each on the release that it names with the packages of that day, and most on a later one too."

// Each report is one block, which can be copied into a study of its own with what stands above the first.
// Where a report names no release, the newest on its date stands in.
// An expectation states what happens, and its name says whether that is the reported fault.
scenarios: [string]: {prompt: "What happened to order 7?", questions: [string]: topic: "Public bug reports"}

// A black PNG of 4 kB.
#Picture: {type: "image", mimeType: "image/png", data: "iVBORw0KGgoAAAANSUhEUgAAAEAAAABACAAAAACPAi4CAAAQS0lEQVR4AQFAEL/v" + "AAAA"*1386 + "AAAQQAABs0IadgAAAABJRU5ErkJggg=="}

// Report: Cline 14421
agents: "cline-3.0.64": {app: "cline", version: "3.0.64"}
agents: "cline-3.0.76": {app: "cline", version: "3.0.76"}
servers: camera: tools: snap: {description: "Take a picture.", result: content: [#Picture]}
scenarios: "cline-picture": {
	title:  "Reported: a picture arrives as base64 text"
	source: "https://github.com/cline/cline/issues/14421"
	agents: ["cline-3.0.64", "cline-3.0.76"]
	servers: ["camera"]
	script: [{call: "camera/snap"}]
	expect: "reproduces in both": want: media: [string]: {seen: false, asText: true}
	questions: "report-cline-picture": {
		ask: "Does Cline give the model a result's picture as base64 text?"
		answers: {Yes: media: [string]: {seen: false, asText: true}, No: media: [string]: seen: true}
	}
}

// Report: Vercel AI SDK 19240
agents: "ai-mcp-2.0.34": {app: "vercel-ai", version: "7.0.73", pins: "@ai-sdk/mcp": "2.0.34"}
agents: "ai-7.1.5": {app: "vercel-ai", version: "7.1.5"}
servers: paged: {pageSize: 1, tools: {lookup: description: "Look up one order.", refund: description: "Refund one order."}}
scenarios: "vercel-pages": {
	title:  "Reported: the second page of tools is never read"
	source: "https://github.com/vercel/ai/issues/19240"
	agents: ["ai-7.1.5", "ai-mcp-2.0.34"]
	servers: ["paged"]
	script: [{call: "paged/refund"}]
	expect: reproduces: {agents: ["ai-mcp-2.0.34"], want: steps: ["unreachable"]}
	expect: gone: {agents: ["ai-7.1.5"], want: steps: ["done"]}
	questions: "report-vercel-pages": {
		ask: "Does the Vercel AI SDK miss the second page of a tool list?"
		answers: {Yes: steps: ["unreachable"], No: steps: ["done"]}
	}
}

// Report: LangChain 540
agents: "langchain-0.2.2": {app: "langchain-py", version: "0.2.2"}
agents: "langchain-0.3.2": {app: "langchain-py", version: "0.3.2"}
servers: strict: tools: refund: {description: "Refund one order.", result: {isError: true, content: [{type: "text", text: "It is too late."}]}}
scenarios: "langchain-error": {
	title:  "Reported: a result with isError ends the agent"
	source: "https://github.com/langchain-ai/langchain-mcp-adapters/pull/540"
	agents: ["langchain-0.2.2", "langchain-0.3.2"]
	servers: ["strict"]
	markers: reason: in: "strict/tools/refund/result/content/0/text"
	script: [{call: "strict/refund"}]
	expect: reproduces: {agents: ["langchain-0.2.2"], want: crash: {step: "call", error: =~"ToolException"}}
	expect: gone: {agents: ["langchain-0.3.2"], want: {crash: null, markers: reason: whole: true}}
	questions: "report-langchain-error": {
		ask: "Does a result with isError end an agent of LangChain for Python?"
		answers: {Yes: crash: step: "call", No: {crash: null, markers: reason: seen: true}}
	}
}

// Report: Mistral Vibe 590
agents: "vibe-2.7.5": {app: "mistral-vibe", version: "2.7.5"}
agents: "vibe-3.0.2": {app: "mistral-vibe", version: "3.0.2"}
servers: shop: tools: lookup: {description: "Look up one order.", result: content: [{type: "text", text: "It has shipped."}]}
scenarios: "vibe-restarts": {
	title:  "Reported: a stdio server is started again for each call"
	source: "https://github.com/mistralai/mistral-vibe/issues/590"
	agents: ["vibe-2.7.5", "vibe-3.0.2"]
	servers: ["shop"]
	script: [{call: "shop/lookup"}, {call: "shop/lookup"}, {call: "shop/lookup"}]
	expect: "reproduces: once for the list, and once for each call": {agents: ["vibe-2.7.5"], want: servers: shop: starts: 4}
	expect: "gone: once for the list, and once for all calls": {agents: ["vibe-3.0.2"], want: servers: shop: starts: 2}
	questions: "report-vibe-restarts": {
		ask: "Does Mistral Vibe start a stdio server again for each of three calls?"
		answers: {Yes: servers: shop: starts: >=3, No: servers: shop: starts: <3}
	}
}

// Report: Strands Agents 899
agents: "strands-1.0.0-rc.2": {app: "strands-js", version: "1.0.0-rc.2"}
agents: "strands-1.19.0": {app: "strands-js", version: "1.19.0"}
servers: album: {
	pageSize: 1
	tools: {snap: {description: "Take a picture.", result: content: [#Picture]}, erase: description: "Erase a picture."}
}
scenarios: "strands-picture-and-pages": {
	title:  "Reported: a picture becomes text, and the second page of tools is missed"
	source: "https://github.com/strands-agents/sdk-typescript/issues/899"
	agents: ["strands-1.0.0-rc.2", "strands-1.19.0"]
	servers: ["album"]
	script: [{call: "album/snap"}, {call: "album/erase"}]
	expect: "both reproduce": {agents: ["strands-1.0.0-rc.2"], want: {steps: ["done", "unreachable"], media: [string]: {seen: false, asText: true}}}
	expect: "both are gone": {agents: ["strands-1.19.0"], want: {steps: ["done", "done"], media: [string]: seen: true}}
	questions: "report-strands-picture": {
		ask: "Does Strands Agents give the model a result's picture as base64 text?"
		answers: {Yes: media: [string]: {seen: false, asText: true}, No: media: [string]: seen: true}
	}
	questions: "report-strands-pages": {
		ask: "Does Strands Agents miss the second page of a tool list?"
		answers: {Yes: steps: [_, "unreachable"], No: steps: [_, "done"]}
	}
}

// Report: Mastra 13469
for v in ["1.0.1", "1.0.2", "2.11.0"] {agents: "mastra-\(v)": {app: "mastra", version: v}}
servers: plain: tools: track: {
	description: "Track one order."
	outputSchema: {type: "object", properties: status: type: "string"}
	result: content: [{type: "text", text: #"{"status":"shipped"}"#}]
}
scenarios: "mastra-text-only": {
	title:  "Reported: a tool with an output schema answers in text only, and the model gets {}"
	source: "https://github.com/mastra-ai/mastra/pull/13469"
	agents: ["mastra-1.0.1", "mastra-1.0.2", "mastra-2.11.0"]
	servers: ["plain"]
	script: [{call: "plain/track"}]
	expect: "does not reproduce: before and after the fix, the MCP library refuses the result first": want: {
		replies: call: =~"has an output schema but did not return structured content" & !~"shipped"
	}
	questions: "report-mastra-text-only": {
		ask: "A tool with an output schema answers in text only. Does Mastra give the model an empty object?"
		answers: {
			"Yes": replies: call:                              "{}"
			"No, an error in the text's place": replies: call: =~"structured content" & !~"shipped"
			"No, the text": replies: call:                     =~"shipped"
		}
	}
}

// Report: Copilot CLI 4038
for v in ["1.0.68", "1.0.102"] {
	agents: "copilot-\(v)": {app: "copilot-cli", version: v, model: "claude-sonnet-4.6", options: {anthropic: true, experimental: true}}
}
servers: large: {fillerTools: 40, tools: track: description: "Track one order.", delay: start: "3s"}
scenarios: "copilot-empty-turn": {
	title:  "Reported: an empty user turn follows deferred tools"
	source: "https://github.com/github/copilot-cli/issues/4038"
	agents: ["copilot-1.0.68", "copilot-1.0.102"]
	servers: ["large"]
	script: [{call: "large/track"}]
	expect: "does not reproduce with one's own key: the note on deferred tools is a part of the user's one message": want: {
		tools: "large/track": offered: "deferred"
		messages: call: list.MatchN(1, {role: "user", kind: !="result", text: string})
		messages: prompt: list.MatchN(1, {role: "user", text: =~"order 7" & =~"deferred"})
	}
	questions: "report-copilot-empty-turn": {
		ask:  "Does Copilot CLI add a user turn of its own once it has deferred the tools of a slow server?"
		note: "In the report a server connects after the turn has begun. With a key of one's own, the app waited for ours."
		answers: {
			Yes: messages: call: list.MatchN(>1, {role: "user", kind: !="result"})
			No: messages: call: list.MatchN(1, {role: "user", kind: !="result"})
		}
	}
}

// Report: Copilot CLI 1732
agents: "copilot-1.0.11": {app: "copilot-cli", version: "1.0.11"}
servers: ledger: tools: list: {description: "List all orders.", result: content: [{type: "text", text: "These are the orders."}]}
scenarios: "copilot-cut": {
	title:  "Reported: a result is cut near 10 kB"
	source: "https://github.com/github/copilot-cli/issues/1732"
	agents: ["copilot-1.0.11"]
	servers: ["ledger"]
	markers: orders: {in: "ledger/tools/list/result/content/0/text", length: 15_000}
	script: [{call: "ledger/list"}]
	expect: "the named release needs a login; it does not reproduce in the first that needs none": want: markers: orders: whole: true
	questions: "report-copilot-cut": {
		ask:  "Does Copilot CLI cut a result of 15,000 characters?"
		note: "The report names 0.0.420, which needs a GitHub login, so there is no telling for that release."
		answers: {Yes: markers: orders: whole: false, No: markers: orders: whole: true}
	}
}

// Report: Kimi Code 2554
agents: "kimi-0.31.0": {app: "kimi-code", version: "0.31.0"}
agents: "kimi-2.1.0": {app: "kimi-code", version: "2.1.0"}
servers: brief: tools: track: {
	description: "Track one order."
	outputSchema: {type: "object", properties: status: type: "string"}
	result: {content: [{type: "text", text: "One order was found."}], structuredContent: status: "shipped"}
}
scenarios: "kimi-structured": {
	title:  "Reported: structuredContent is dropped"
	source: "https://github.com/MoonshotAI/kimi-code/issues/2554"
	agents: ["kimi-0.31.0", "kimi-2.1.0"]
	servers: ["brief"]
	markers: {text: in: "brief/tools/track/result/content/0/text", data: in: "brief/tools/track/result/structuredContent/status"}
	script: [{call: "brief/track"}]
	expect: reproduces: {agents: ["kimi-0.31.0"], want: markers: {text: seen: true, data: seen: false}}
	expect: gone: {agents: ["kimi-2.1.0"], want: markers: {text: seen: true, data: seen: true}}
	questions: "report-kimi-structured": {
		ask: "Does Kimi Code drop the structuredContent of a result that has text too?"
		answers: {Yes: markers: data: seen: false, No: markers: data: seen: true}
	}
}

// Report: LangChain 619
agents: "langchain-619": {app: "langchain-py", version: "0.3.2", asOf: "2026-08-29"}
servers: busy: tools: refund: {description: "Refund one order.", result: {isError: true, content: [], structuredContent: code: "RATE_LIMITED"}}
scenarios: "langchain-structured-error": {
	title:  "Reported: the structuredContent of an error is dropped"
	source: "https://github.com/langchain-ai/langchain-mcp-adapters/issues/619"
	agents: ["langchain-619"]
	servers: ["busy"]
	markers: code: in: "busy/tools/refund/result/structuredContent/code"
	script: [{call: "busy/refund"}]
	expect: reproduces: want: markers: code: fate: "dropped"
	questions: "report-langchain-structured-error": {
		ask:  "An error has only structuredContent. Does LangChain for Python keep that from the model?"
		note: "The report is also about what the program gets, which we do not see."
		answers: {Yes: markers: code: seen: false, No: markers: code: seen: true}
	}
}

// Report: OpenAI Agents 4085
agents: "agents-0.19.1": {app: "openai-agents-py", version: "0.19.1"}
agents: "agents-0.19.3": {app: "openai-agents-py", version: "0.19.3"}
servers: book: {pageSize: 1, tools: {lookup: description: "Look up one order.", refund: description: "Refund one order."}}
scenarios: "openai-pages": {
	title:  "Reported: the second page of tools is never read"
	source: "https://github.com/openai/openai-agents-python/issues/4085"
	agents: ["agents-0.19.1", "agents-0.19.3"]
	servers: ["book"]
	script: [{call: "book/refund"}]
	expect: reproduces: {agents: ["agents-0.19.1"], want: steps: ["unreachable"]}
	expect: gone: {agents: ["agents-0.19.3"], want: steps: ["done"]}
	questions: "report-openai-pages": {
		ask: "Does the OpenAI Agents SDK for Python miss the second page of a tool list?"
		answers: {Yes: steps: ["unreachable"], No: steps: ["done"]}
	}
}

// Report: OpenAI Agents 4224
for v in ["0.19.3", "0.20.0"] {agents: "agents-\(v)-structured": {app: "openai-agents-py", version: v, options: useStructuredContent: true}}
servers: down: tools: track: {
	description: "Track one order."
	result: {isError: true, content: [{type: "text", text: "The database is down."}], structuredContent: status: "unknown"}
}
scenarios: "openai-error-text": {
	title:  "Reported: with structured content turned on, an error loses its text"
	source: "https://github.com/openai/openai-agents-python/pull/4224"
	agents: ["agents-0.19.3-structured", "agents-0.20.0-structured"]
	servers: ["down"]
	markers: reason: in: "down/tools/track/result/content/0/text"
	script: [{call: "down/track"}]
	expect: reproduces: {agents: ["agents-0.19.3-structured"], want: markers: reason: fate: "dropped"}
	expect: gone: {agents: ["agents-0.20.0-structured"], want: markers: reason: whole: true}
	questions: "report-openai-error-text": {
		ask: "With use_structured_content, does the OpenAI Agents SDK for Python drop the text of an error?"
		answers: {Yes: markers: reason: seen: false, No: markers: reason: seen: true}
	}
}

// Report: Mastra 20176
for v in ["1.15.0", "1.16.0"] {agents: "mastra-\(v)": {app: "mastra", version: v}}
servers: both: tools: track: {
	description: "Track one order."
	outputSchema: {type: "object", properties: status: type: "string"}
	result: {content: [{type: "text", text: "One order was found."}], structuredContent: status: "shipped"}
}
scenarios: "mastra-structured": {
	title:  "Reported: the model gets structuredContent in place of the text"
	source: "https://github.com/mastra-ai/mastra/pull/20176"
	agents: ["mastra-1.15.0", "mastra-1.16.0"]
	servers: ["both"]
	markers: {text: in: "both/tools/track/result/content/0/text", data: in: "both/tools/track/result/structuredContent/status"}
	script: [{call: "both/track"}]
	expect: reproduces: {agents: ["mastra-1.15.0"], want: markers: {text: seen: false, data: seen: true}}
	expect: gone: {agents: ["mastra-1.16.0"], want: markers: text: seen: true}
	questions: "report-mastra-structured": {
		ask: "A tool with an output schema returns text and structuredContent. Does Mastra drop the text?"
		answers: {Yes: markers: text: seen: false, No: markers: text: seen: true}
	}
}
