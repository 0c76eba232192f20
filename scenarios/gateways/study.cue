title:    "What do gateways pass on?"
question: "Bridges between an app and a server, and gateways between an app and its model, mostly with Claude Code on the app's side."

_claude: {app: "claude-code", version: "2.1.358"}
_tested: {
	"mcp-remote":         "0.18.3"
	supergateway:         "4.0.0"
	"mcp-proxy-js":       "6.11.8"
	"mcp-proxy-py":       "0.13.0"
	fastmcp:              "4.2.12"
	litellm:              "1.108.22"
	"claude-code-router": "2.0.0"
}
#Hop: {gateway: string, version: _tested[gateway], ...}

// These reach an HTTP server. The app starts the bridge as a stdio server.
_remote: {
	for name in ["mcp-remote", "supergateway", "mcp-proxy-py", "fastmcp"] {(name): {_claude, through: [#Hop & {gateway: name, transport: "stdio"}]}}
}

// These offer a stdio server over HTTP.
_local: {
	for name in ["mcp-proxy-js", "supergateway", "mcp-proxy-py", "fastmcp"] {"\(name)-http": {_claude, through: [#Hop & {gateway: name, transport: "http"}]}}
}

// LiteLLM is large and slow to start, so its agents run only with --agent all, or by their names.
_translated: {
	router: {_claude, through: [#Hop & {gateway: "claude-code-router"}]}
	"router-google": {_claude, through: [#Hop & {gateway: "claude-code-router", provider: "google"}]}
	litellm: {_claude, extra: true, through: [#Hop & {gateway: "litellm"}]}
	for name in ["anthropic", "openai", "google"] {"litellm-\(name)": {_claude, extra: true, through: [#Hop & {gateway: "litellm", provider: name}]}}
	for name, client in {codex: _codex, gemini: {app: "gemini-cli", version: "0.72.0"}, opencode: {app: "opencode", version: "1.19.6"}} {
		"\(name)-litellm": {client, extra: true, through: [#Hop & {gateway: "litellm"}]}
	}
}

agents: {
	direct: _claude
	_remote
	_local

	// A later release opens with server/discover, which does not get through Supergateway.
	"supergateway-older": {app: "claude-code", version: "2.1.281", through: [#Hop & {gateway: "supergateway", transport: "stdio"}]}
	chain: {_claude, through: [#Hop & {gateway: "mcp-remote"}, #Hop & {gateway: "mcp-proxy-js"}]}
	_translated
	"litellm-older-google": {_claude, extra: true, through: [{gateway: "litellm", version: "1.82.3", provider: "google"}]}

	// With its default model, Codex finds tools from a script. With gpt-5.5 it uses the Responses API's own search.
	"codex-anthropic": {_codex, through: [#Hop & {gateway: "litellm", provider: "anthropic"}]}
	for name in ["openai", "anthropic", "google"] {"codex-searches-\(name)": {_codex, model: "gpt-5.5", through: [#Hop & {gateway: "litellm", provider: name}]}}
}
_codex: {app: "codex", version: "0.177.3", extra: true}

// A black PNG of 4 kB.
#Picture: {type: "image", mimeType: "image/png", data: "iVBORw0KGgoAAAANSUhEUgAAAEAAAABACAAAAACPAi4CAAAQS0lEQVR4AQFAEL/v" + "AAAA"*1386 + "AAAQQAABs0IadgAAAABJRU5ErkJggg=="}

// A text that the app drops has still passed the gateway.
#Passed:   null | "app"
#AGateway: string & !="app" & !="unknown"
#Passes: {
	marker: string
	answers: {
		Yes: markers: (marker): {fate: !="unsent", lostAt: #Passed}
		No: markers: (marker): lostAt: #AGateway
	}
}

// Each way has its own servers and scenarios, since a server has one transport. Its bridges answer the questions on MCP alone.
_ways: {
	local: {
		transport: "stdio"
		words:     "a stdio server"
		bridges: [for name, _ in _local {name}]
		others: []
		unasked: ["direct", "chain"]
		fault: {exit: 1}
	}
	remote: {
		transport: "http"
		words:     "an HTTP server"
		bridges: ["mcp-remote", "supergateway-older", "mcp-proxy-py", "fastmcp"]
		others: [for name, _ in _translated {name}]
		unasked: ["direct"]
		fault: {status: 503}
	}
}

servers: handshake: {transport: "http", tools: lookup: description: "Look up one order."}
scenarios: handshake: {
	title: "A client that tries the modern protocol first"
	agents: [for name, _ in _remote {name}]
	servers: ["handshake"]
	prompt: "What happened to order 7?"
	script: [{call: "handshake/lookup"}]
	expect: "Supergateway sends a second initialize in one session, which the server refuses": {
		agents: ["supergateway"]
		want: {servers: handshake: counts: initialize: 2, tools: "handshake/lookup": {offered: "unreachable", lostAt: "supergateway"}}
	}
	questions: "gateway-handshake": {
		topic: "Gateways"
		about: "gateways"
		ask:   "A client opens with server/discover. Does it get an HTTP server's tools through a bridge?"
		note:  "The server refuses a second initialize in one session."
		answers: {Yes: steps: ["done"], No: {steps: ["unreachable"], tools: [string]: lostAt: #AGateway}}
	}
}

scenarios: search: {
	title: "A search for a tool, behind a gateway"
	agents: ["router", "litellm-google", "litellm-older-google"]
	servers: ["handshake"]
	prompt: "What happened to order 7?"
	script: [{call: "handshake/lookup"}]
	expect: "an older LiteLLM gives the app Gemini's search without its arguments": {
		agents: ["litellm-older-google"]
		want: {replies: call: =~"`query` is missing", tools: "handshake/lookup": {offered: "unreachable", lostAt: "litellm"}}
	}
	questions: "gateway-search": {
		topic: "Gateways"
		about: "gateways"
		ask:   "Does Claude Code's search for tools work behind a gateway?"
		answers: {Yes: steps: ["done"], No: {steps: ["unreachable"], tools: [string]: lostAt: #AGateway}}
	}
}

scenarios: "codex-search": {
	title: "Codex's two ways to find a tool, behind LiteLLM"
	agents: ["codex-anthropic", "codex-searches-openai", "codex-searches-anthropic", "codex-searches-google"]
	servers: ["handshake"]
	prompt: "What happened to order 7?"
	script: [{call: "handshake/lookup"}]
	expect: "a script still runs once its tool has become a function": {agents: ["codex-anthropic"], want: steps: ["done"]}
	expect: "the search works in its own format": {agents: ["codex-searches-openai"], want: steps: ["done"]}
	expect: "LiteLLM leaves the search out for Anthropic and Google": {
		agents: ["codex-searches-anthropic", "codex-searches-google"]
		want: tools: "handshake/lookup": {offered: "unreachable", lostAt: "litellm"}
	}
	questions: "gateway-codex-search": {
		topic: "Gateways"
		about: "gateways"
		ask:   "Codex asks for gpt-5.5, and a gateway calls Anthropic or Google instead. Does Codex's search for tools work?"
		note:  "It works with OpenAI as the provider. With its default model, Codex finds tools from a script, which works with Anthropic too."
		agents: ["codex-searches-anthropic", "codex-searches-google"]
		answers: {Yes: steps: ["done"], "No, so no MCP tool can be called": {steps: ["unreachable"], tools: [string]: lostAt: #AGateway}}
	}
}

for name, way in _ways {
	let Bridged = [for list in [way.unasked, way.bridges] for agent in list {agent}]
	let Asked = [for list in [way.bridges, way.others] for agent in list {agent}]

	servers: (name): {
		transport:    way.transport
		instructions: "Look an order up before you refund it."
		pageSize:     2
		tools: {
			lookup: {
				description: "Look up one order."
				inputSchema: {
					type: "object"
					properties: {
						id: {type: "string", pattern: "^[0-9]+$"}
						depot: "$ref": "#/$defs/Depot"
					}
					required: ["id"]
					"$defs": Depot: {type: "object", properties: city: {type: "string", description: "Where it is."}}
				}
				result: {content: [{type: "text", text: "Order 7 has shipped."}], structuredContent: status: "shipped"}
			}
			photo: {description: "Photograph a parcel.", result: content: [#Picture]}
			refund: description: "Refund one order."
		}
		on: [{call: "refund", do: [{progress: message: "Asking the bank."}, {wait: "200ms"}]}]
	}
	scenarios: (name): {
		title: "Definitions and results of \(way.words)"
		agents: [for list in [Bridged, way.others] for agent in list {agent}]
		servers: [name]
		markers: {
			instructions: {title: "Instructions", in: "\(name)/instructions"}
			nested: {title: "A description behind $ref", in: "\(name)/tools/lookup/inputSchema/$defs/Depot/properties/city/description"}
			text: {title: "A result's text", in: "\(name)/tools/lookup/result/content/0/text"}
			structured: {title: "A result's structured content", in: "\(name)/tools/lookup/result/structuredContent/status"}
			secondPage: {title: "A tool on the second page", in: "\(name)/tools/refund/description"}
			progress: {title: "A progress message", in: "\(name)/on/0/do/0/progress/message"}
		}
		prompt: "What happened to order 7?"
		script: [{find: "\(name)/*"}, {call: "\(name)/lookup", arguments: id: "7", as: "lookup"}, {call: "\(name)/photo", as: "photo"}, {call: "\(name)/refund", as: "refund"}]
		// Gemini CLI reads only the first page of a list.
		expect: "every call arrives": {agents: [for agent in scenarios[name].agents if agent != "gemini-litellm" {agent}], want: steps: [..."done"]}
		questions: [string]: {topic: "Gateways", about: "gateways"}
		questions: {
			"gateway-instructions": {
				ask:    "Does a gateway pass on a server's instructions?"
				agents: Asked
				answers: (#Passes & {marker: "instructions"}).answers
			}
			"gateway-schema": {
				ask:    "Does a gateway pass on an input schema with a $ref as it is?"
				agents: Asked
				answers: {
					Yes: tools: "\(name)/lookup": schema: changedAt: []
					"It changes the schema, and keeps the description behind the $ref": {tools: "\(name)/lookup": schema: changedAt: [#AGateway], markers: nested: lostAt: #Passed}
					"It loses the description behind the $ref": {tools: "\(name)/lookup": schema: changedAt: [#AGateway], markers: nested: lostAt: #AGateway}
				}
			}
			"gateway-result": {
				ask:    "Does a gateway pass on the parts of a result that it is given, text and structured?"
				note:   "Claude Code gives a gateway before the model only the structured part."
				agents: Asked
				answers: {
					Yes: markers: {text: {fate: !="unsent", lostAt: #Passed}, structured: lostAt: #Passed}
					"It loses the text": markers: text: lostAt: #AGateway
					"It loses the structured part": markers: {text: lostAt: #Passed, structured: lostAt: #AGateway}
				}
			}
			"gateway-picture": {
				ask:    "Does a gateway pass on a picture in a result?"
				agents: Asked
				answers: {
					Yes: media: [string]: seen: true
					"The model gets its base64 as text": media: [string]: {seen: false, asText: true, lostAt: #AGateway}
					No: media: [string]: {seen: false, asText: false, lostAt: #AGateway}
				}
			}
			"gateway-pages": {
				ask: "Does a gateway pass on the tools on a list's second page?"
				agents: [for agent in Asked if agent != "gemini-litellm" {agent}]
				answers: (#Passes & {marker: "secondPage"}).answers
			}
			"gateway-progress": {
				ask:    "Does a bridge pass a call's progress on to the app?"
				agents: way.bridges
				answers: {
					Yes: markers: progress: {fate: !="unsent", lostAt: #Passed}
					"No, it does not ask the server for any": markers: progress: unsent: "held-back"
					"No, it drops what the server sends": markers: progress: {fate: "dropped", lostAt: #AGateway}
				}
			}
		}
	}

	servers: "\(name)-acting": {
		transport: way.transport
		tools: {
			ship: description:  "Ship an order."
			build: description: "Build the catalogue."
			track: description: "Track a parcel."
			pay: description:   "Pay for an order."
		}
		on: [
			{call: "ship", do: [{elicit: {message: "Which depot?", requestedSchema: {type: "object", properties: depot: type: "string"}}, timeout: "5s"}]},
			{call: "build", do: [{hang: true}]},
			{call: "pay", do: [way.fault]},
		]
	}
	scenarios: "\(name)-acting": {
		title:  "A form and a cancelled call, with \(way.words)"
		agents: Bridged
		servers: ["\(name)-acting"]
		markers: form: {title: "A form's message", in: "\(name)-acting/on/0/do/0/elicit/message"}
		prompt: "Ship order 7."
		script: [
			{call: "\(name)-acting/ship", as: "ship"},
			{call: "\(name)-acting/build", as: "build", interrupt: true},
			{say: "Go on."},
			{call: "\(name)-acting/track", as: "track"},
		]
		expect: "every call arrives": want: steps: [..."done"]
		questions: [string]: {topic: "Gateways", about: "gateways", agents: way.bridges}
		questions: {
			"gateway-form": {
				ask: "Does a bridge pass a server's form on to the app?"
				answers: (#Passes & {marker: "form"}).answers
			}
			"gateway-cancel": {
				ask: "The user interrupts a call. Does a bridge cancel it at the server?"
				answers: {
					Yes: calls: [_, {tool: "build", cancelled: true}, _]
					"It ends the server's process instead": calls: [_, {tool: "build", cancelled: false, closed: true, overlapped: false}, _]
					"No, the call stays open": calls: [_, {tool: "build", cancelled: false, overlapped: true}, _]
				}
			}
		}
	}

	let Answering = [for agent in way.bridges if agent != "mcp-proxy-py" {agent}]
	scenarios: "\(name)-fault": {
		title:  "A call that fails, with \(way.words)"
		agents: Answering
		servers: ["\(name)-acting"]
		prompt: "Pay for order 7."
		script: [{call: "\(name)-acting/pay"}]
		questions: "gateway-fault": {
			topic: "Gateways"
			about: "gateways"
			ask:   "A server exits or answers 503 during a call. Does a bridge end the call, so that the app goes on?"
			note:  "mcp-proxy (PyPI) over stdio is left out. It does not answer a call that gets a 503, so that run only meets its deadline."
			answers: {
				"Yes, and the call is not repeated": {crash: null, calls: [{answered: false}]}
				"Yes, and the call is repeated": {crash: null, calls: [_, _, ...]}
				No: crash: step: "call"
			}
		}
	}
}
