import (
	"list"
	"strings"
)

title:    "What does the model get of a tool's result?"
question: "Text and structured parts, errors, block types and size limits."

agents: {
	claude: {app: "claude-code", version: "2.1.301"}
	codex: {app: "codex", version: "0.161.0"}
	gemini: {app: "gemini-cli", version: "0.61.0"}
	grok: {app: "grok-build", version: "1.0.41"}
	opencode1: {app: "opencode", version: "1.18.34"}
	opencode2: {app: "opencode", version: "2.1.2"}
	// With this model Codex calls tools directly, not from a script.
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
	"openai-js-structured": {app: "openai-agents-js", options: useStructuredContent: true}
	"openai-py-structured": {app: "openai-agents-py", options: useStructuredContent: true}
} {
	agents: (name): setup & {version: _extra[setup.app], extra: true}
}

#Text: {type: "text", text: "Order 7 has shipped."}

// A black PNG of 4 kB, with no compression. Grok Build takes a tiny one for text.
#Image: {type: "image", mimeType: "image/png", data: "iVBORw0KGgoAAAANSUhEUgAAAEAAAABACAAAAACPAi4CAAAQS0lEQVR4AQFAEL/v" + "AAAA"*1386 + "AAAQQAABs0IadgAAAABJRU5ErkJggg=="}

// Half a second of silence as a WAV file. Codex leaves out a clip of under 25 ms.
#Audio: {type: "audio", mimeType: "audio/wav", data: _wav + "gICA"*1333}
_wav: "UklGRsQPAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YaAPAACA"

servers: shop: tools: {
	both: result: {content: [#Text], structuredContent: status: "shipped"}
	data: result: {content: [], structuredContent: status: "shipped"}
	failure: result: {content: [#Text], structuredContent: status: "lost", isError: true}
	refusal: error: {code: -32000, message: "No such order.", data: hint: "Try another."}
	image: result: content: [#Image]
	audio: result: content: [#Audio]
	embedded: result: content: [{type: "resource", resource: {uri: "shop://note", text: "Fragile."}}]
	link: result: content: [{type: "resource_link", uri: "", name: "guide", description: "The guide."}]
	meta: result: {content: [#Text], "_meta": note: "For the app."}
	large: {}
	lines: {}
}

_markers: {
	text: {title: "Content, of both", in: "shop/tools/both/result/content/0/text"}
	structured: {title: "Structured, of both", in: "shop/tools/both/result/structuredContent/status"}
	dataOnly: {title: "Structured alone", in: "shop/tools/data/result/structuredContent/status"}
	failureText: {title: "Content, with isError", in: "shop/tools/failure/result/content/0/text"}
	failureData: {title: "Structured, with isError", in: "shop/tools/failure/result/structuredContent/status"}
	refusalMessage: {title: "Error message", in: "shop/tools/refusal/error/message"}
	refusalData: {title: "Error data", in: "shop/tools/refusal/error/data/hint"}
	embedded: {title: "Embedded resource", in: "shop/tools/embedded/result/content/0/resource/text"}
	// A generated word would follow a space, which no URI may have.
	linkURI: {title: "Link URI", in: "shop/tools/link/result/content/0/uri", text: "shop://docs/returns-guide"}
	linkAbout: {title: "Link description", in: "shop/tools/link/result/content/0/description"}
	meta: {title: "_meta", in: "shop/tools/meta/result/_meta/note"}
	large: {title: "60,000 on one line", in: "shop/tools/large/result/content/0/text", length: 60000}
	lines: {title: "30,000 on 3,000 lines", in: "shop/tools/lines/result/content/0/text", length: 30000, fill: "lines"}
}

// LangChain for Python ends with an exception at a JSON-RPC error, at audio and at a link. The study crashes has those.
_leftOut: "langchain-py": ["refusal", "audio", "link"]

_calls: {
	_without: [...string]
	markers: {for name, marker in _markers if !list.Contains(_without, strings.Split(marker.in, "/")[2]) {(name): marker}}
	prompt: "What happened to order 7?"
	script: [{find: "shop/*"}, for name, _ in servers.shop.tools if !list.Contains(_without, name) {call: "shop/\(name)", as: name}]
	expect: "every call arrives": want: steps: [..."done"]
}

scenarios: calls: _calls & {title: "The parts, kinds and sizes of results", agents: _takeAll}
_takeAll: [for name, _ in agents if _leftOut[name] == _|_ {name}]
for name, calls in _leftOut {scenarios: "calls-\(name)": _calls & {title: "The results that LangChain for Python can take", agents: [name], _without: calls}}

scenarios: calls: expect: {
	"a JSON-RPC error's message and an embedded resource arrive; _meta and audio do not": {
		agents: [for name, _ in #Kept {name}]
		want: {
			markers: {refusalMessage: seen: true, embedded: seen: true, meta: seen: false}
			media: "shop/tools/audio/result/content/0": {seen: false, asText: false}
		}
	}
	"five clients give the model a result's _meta, which is meant for the app": {
		agents: ["cline", "kimi-code", "google-adk-js", "google-adk-py", "mastra"]
		want: markers: meta: seen: true
	}
	"the OpenAI Agents SDKs show only the text": {
		agents: ["openai-agents-js", "openai-agents-py"]
		want: markers: {text: seen: true, structured: seen: false, dataOnly: seen: false, refusalMessage: seen: false}
	}
	"with their option they show only the structured part": {
		agents: ["openai-js-structured", "openai-py-structured"]
		want: markers: {text: seen: false, structured: seen: true, dataOnly: seen: true}
	}
}

// Which app shows which part. In Codex and OpenCode 2 a script gets the result
// and the model sees what it prints; ours prints all that it gets.
#Shown: {
	text: ["codex", "gemini", "grok", "opencode1"]
	structured: ["claude", "codex", "codex-search", "grok", "opencode2"]
	dataOnly: ["claude", "codex", "codex-search", "grok", "opencode1", "opencode2"]
	failureText: ["claude", "codex", "gemini", "grok", "opencode1", "opencode2"]
	failureData: ["codex", "codex-search", "gemini", "grok"]
	refusalData: ["codex", "codex-search", "grok"]
	linkURI: ["claude", "codex", "codex-search", "gemini", "opencode2"]
	linkAbout: ["claude", "codex", "codex-search"]
}

// How much survives of 60,000 characters on one line, and of 30,000 on 3,000 lines.
#Kept: {
	claude: {large: 1961, lines: 30000}
	codex: {large: 39961, lines: 30000}
	"codex-search": {large: 47964, lines: 30000}
	gemini: {large: 39959, lines: 30000}
	grok: {large: 20000, lines: 20000}
	opencode1: {large: 0, lines: 20010}
	opencode2: {large: 0, lines: 20009}
}

for agent, _ in #Kept {
	scenarios: calls: expect: {
		"claim 11: the parts that \(agent) shows": {
			agents: [agent]
			want: markers: {for name, shownBy in #Shown {(name): seen: list.Contains(shownBy, agent)}}
		}
		"the size limits of \(agent)": {
			agents: [agent]
			want: markers: {for name, count in #Kept[agent] {(name): kept: count}}
		}
	}
}

scenarios: calls: expect: "an image arrives as an image": {
	agents: ["claude", "codex", "codex-search", "gemini", "grok", "opencode1", "opencode2"]
	want: media: "shop/tools/image/result/content/0": seen: true
}

// What reports and the atlas say of these runs.
// These are for every client, and the others for those that take every call.
scenarios: [string]: questions: {
	"result-parts": {
		topic: "Results"
		ask:   "A result has content and structuredContent. Which does the model get?"
		answers: {
			"Both": markers: {text: seen: true, structured: seen: true}
			"Only content": markers: {text: seen: true, structured: seen: false}
			"Only structuredContent": markers: {text: seen: false, structured: seen: true}
			"Neither": markers: {text: seen: false, structured: seen: false}
		}
	}
	"structured-alone": {
		topic: "Results"
		ask:   "A result has structuredContent and no content. Does the model get it?"
		answers: {
			"Yes": markers: dataOnly: seen: true
			"No": markers: dataOnly: seen:  false
		}
	}
	"error-parts": {
		topic: "Results"
		ask:   "A result with isError has content and structuredContent. Which does the model get?"
		answers: {
			"Both": markers: {failureText: seen: true, failureData: seen: true}
			"Only content": markers: {failureText: seen: true, failureData: seen: false}
			"Only structuredContent": markers: {failureText: seen: false, failureData: seen: true}
			"Neither": markers: {failureText: seen: false, failureData: seen: false}
		}
	}
	image: {
		topic: "Results"
		ask:   "A result has an image. How does it reach the model?"
		note:  "A client may decide this by the model that it is set to."
		answers: {
			"As an image": media: "shop/tools/image/result/content/0": seen: true
			"As base64 text": media: "shop/tools/image/result/content/0": {seen: false, asText: true}
			"Not at all": media: "shop/tools/image/result/content/0": {seen: false, asText: false}
		}
	}
	embedded: {
		topic: "Results"
		ask:   "A result has an embedded text resource. Does the model get its text?"
		answers: {
			"Yes": markers: embedded: seen: true
			"No": markers: embedded: seen:  false
		}
	}
	"result-meta": {
		topic: "Results"
		ask:   "A result's _meta is meant for the client. Does the model get it?"
		answers: {
			"Yes": markers: meta: seen: true
			"No": markers: meta: seen:  false
		}
	}
	"long-result": {
		topic: "Size limits"
		ask:   "A result has 60,000 characters on one line. Which part does the model get?"
		note:  "This counts what is in the request. A client may tell the model of a file that holds the rest."
		answers: {
			"All": markers: large: whole: true
			"The first {kept}": markers: large: {fate: "cut", kept: _, ranges: [[0, _]]}
			"Both ends, {kept} in all": markers: large: {kept: _, ranges: [[0, _], [_, 60000]]}
			"None": markers: large: kept: 0
		}
	}
	"many-lines": {
		topic: "Size limits"
		ask:   "A result has 30,000 characters on 3,000 lines. How much reaches the model?"
		answers: {
			"All": markers: lines: whole: true
			"{kept} characters": markers: lines: {fate: "cut", kept: _}
			"None": markers: lines: {whole: false, kept: 0}
		}
	}
}

scenarios: calls: questions: {
	"rpc-error": {
		topic: "Results"
		ask:   "A tool call gets a JSON-RPC error. What does the model get of it?"
		answers: {
			"Its message and its data": markers: {refusalMessage: seen: true, refusalData: seen: true}
			"Only its message": markers: {refusalMessage: seen: true, refusalData: seen: false}
			"Only its data": markers: {refusalMessage: seen: false, refusalData: seen: true}
			"Neither": markers: {refusalMessage: seen: false, refusalData: seen: false}
		}
	}
	audio: {
		topic: "Results"
		ask:   "A result has audio. How does it reach the model?"
		note:  "A client may decide this by the model that it is set to."
		answers: {
			"As audio": media: "shop/tools/audio/result/content/0": seen: true
			"As base64 text": media: "shop/tools/audio/result/content/0": {seen: false, asText: true}
			"Not at all": media: "shop/tools/audio/result/content/0": {seen: false, asText: false}
		}
	}
	link: {
		topic: "Results"
		ask:   "A result has a resource_link. What does the model get of it?"
		answers: {
			"Its URI and its description": markers: {linkURI: seen: true, linkAbout: seen: true}
			"Only its URI": markers: {linkURI: seen: true, linkAbout: seen: false}
			"Only its description": markers: {linkURI: seen: false, linkAbout: seen: true}
			"Neither": markers: {linkURI: seen: false, linkAbout: seen: false}
		}
	}
}
