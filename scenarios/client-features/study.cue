import "list"

title:    "What does an app offer a server that asks?"
question: "Elicitation, roots, sampling, the server's environment, long numbers and approval, all headless."

_apps: {
	claude: {app: "claude-code", version: "2.1.301"}
	codex: {app: "codex", version: "0.161.0"}
	gemini: {app: "gemini-cli", version: "0.61.0"}
	grok: {app: "grok-build", version: "1.0.41"}
	opencode1: {app: "opencode", version: "1.18.34"}
	opencode2: {app: "opencode", version: "2.1.2"}
}
agents: _apps
for name, app in _apps {agents: "\(name)-ask": {app, approval: "ask"}}

_all: [for name, _ in _apps {name}]
scenarios: [Name=string]: {servers: [Name], prompt: "Ship order 7."}
servers: [string]: tools: ship: description: "Ship one order."

// The server asks even a client that has not declared the capability, to see its answer.
servers: legacy: {
	protocolVersion: "2025-06-18"
	on: [{call: "ship", do: [
		{ping: true},
		{roots: true},
		{sample: messages: [{role: "user", content: {type: "text", text: "Name a depot."}}]},
		{elicit: {message: "Which depot?", requestedSchema: {type: "object", properties: depot: type: "string"}}, timeout: "10s"},
	]}]
}
scenarios: legacy: {
	title:  "A server's requests to the app"
	agents: _all
	markers: question: in: "legacy/on/0/do/3/elicit/message"
	script: [{call: "legacy/ship"}]
	expect: {
		"every app answers ping and roots, and none offers sampling": want: servers: legacy: answers: [{result: {}}, {result: roots: [...]}, {error: code: -32601}, _]
		"no model is shown the form": want: markers: question: {seen: false, untried: false}
		"the form is cancelled": {agents: ["claude", "grok"], want: servers: legacy: answers: [_, _, _, {result: action: "cancel"}]}
		"Codex declines it": {agents: ["codex"], want: servers: legacy: answers: [_, _, _, {result: action: "decline"}]}
		"the app has no elicitation": {agents: ["gemini", "opencode1"], want: servers: legacy: answers: [_, _, _, {error: code: -32601}]}
		"OpenCode 2 declares elicitation, and leaves the form unanswered": {
			agents: ["opencode2"]
			want: servers: legacy: {clientCapabilities: elicitation: {}, answers: [_, _, _, {result: null, error: null}]}
		}
	}
}

// Only these two apps speak 2026-07-28, where a question is an input_required result.
servers: modern: {
	transport:       "http"
	protocolVersion: "2026-07-28"
	on: [{call: "ship", do: [{elicit: message: "Which depot?"}, {elicit: {message: "Sign the order.", url: "https://example.com/sign"}}]}]
}
scenarios: modern: {
	title: "Forms and URLs in MCP 2026-07-28"
	agents: ["claude", "grok"]
	markers: result: in: "modern/tools/ship/result/content/0/text"
	script: [{call: "modern/ship"}]
	expect: {
		"both are cancelled, and the call goes on to its result": {
			agents: ["claude"]
			want: {servers: modern: answers: list.Repeat([{result: action: "cancel"}], 2), markers: result: seen: true}
		}
		// It takes the same request with an elicitationId, which this version of MCP no longer has.
		"Grok Build fails the call at the URL": {
			agents: ["grok"]
			want: {servers: modern: answers: [{result: action: "cancel"}, {result: null}], replies: call: =~"Unexpected response type"}
		}
	}
}

servers: details: {
	env: {SHOP_DEPOT: "north", SHOP_API_KEY: "not-a-real-key"}
	tools: ship: {
		inputSchema: {type: "object", properties: order: type: "number"}
		result: {content: [], structuredContent: parcel: 1234567890123456789}
	}
	tools: confirm: description: "Confirm an order with the user."
	onlyFor: "tools/confirm": capabilities: elicitation: {}
}
scenarios: details: {
	title:  "Long numbers and configured variables"
	agents: _all
	script: [{find: "details/*"}, {call: "details/ship", arguments: order: 9007199254740993}]
	expect: {
		"the configured variables arrive": want: servers: details: env: {SHOP_DEPOT: "north", SHOP_API_KEY: "not-a-real-key"}
		"apps without elicitation are not given the tool that needs it": {agents: ["gemini", "opencode1"], want: tools: "details/confirm": offered: "unreachable"}
		"a long argument is rounded": {agents: ["claude", "codex", "gemini", "opencode1", "opencode2"], want: numbers: "call/arguments/order": got: "9007199254740992"}
		"Grok Build keeps long numbers in both directions": {agents: ["grok"], want: numbers: [string]: {rounded: false, got: string}}
	}
}

servers: unapproved: tools: count: {description: "Count the stock.", annotations: readOnlyHint: true}
scenarios: unapproved: {
	title: "A tool that is not approved"
	agents: [for name in _all {"\(name)-ask"}]
	script: [{call: "unapproved/count", as: "count"}, {call: "unapproved/ship", as: "ship"}]
	expect: {
		"Codex runs a read-only tool unasked": {agents: ["codex-ask"], want: steps: ["done", "failed"]}
		"no call reaches the server": {agents: ["claude-ask", "gemini-ask", "grok-ask", "opencode1-ask", "opencode2-ask"], want: calls: []}
	}
}
