// The controls of `dyetrace apps check`. It adds the agent, and _configurable: the optional
// controls that the recipe can set up. Each scenario has one expectation, which says what it shows.
title: "Does the recipe work?"

_configurable: [string]: true

_lookup: {
	description: "Look up one order."
	inputSchema: {type: "object", required: ["id"], properties: id: type: "string"}
	result: content: [{type: "text", text: "Order 7 has shipped."}]
}

// A scenario that calls the tool of one server, which is named after it.
_calling: {
	server: string
	scenario: {
		servers: [server]
		markers: result: in: "\(server)/tools/lookup/result/content/0/text"
		script: [{call: "\(server)/lookup", arguments: id: "7"}]
		expect: [string]: want: {steps: ["done"], markers: result: whole: true}
	}
}

scenarios: [string]: prompt: *"What happened to order 7?" | string

servers: shop: {
	tools: {
		lookup: _lookup
		refund: description: "Refund an order."
	}
	resources: guide: {uri: "shop://guide", text: "Refunds need a reason."}
}

scenarios: call: {
	servers: ["shop"]
	markers: {
		description: in: "shop/tools/lookup/description"
		result: in:      "shop/tools/lookup/result/content/0/text"
		uncalled: in:    "shop/tools/refund/result/content/0/text"
	}
	prompt: #"-x Where is "order 7", at $HOME\café?"#
	script: [{find: "shop/lookup"}, {call: "shop/lookup", arguments: id: #"7 "ü" \ $(x)"#}]
	expect: "a message, a definition, a call and its result pass, and nothing else": want: {
		steps: ["done", "done"]
		calls: [{tool: "lookup", arguments: id: #"7 "ü" \ $(x)"#}]
		markers: {description: whole: true, result: {whole: true, after: "call"}, uncalled: {seen: false, untried: true}}
	}
}

servers: depot: {fillerTools: 150, tools: track: description: "Track a parcel."}
scenarios: many: {
	servers: ["shop", "depot"]
	script: [{call: "depot/track"}, {call: "shop/lookup", arguments: id: "7"}]
	expect: "calls reach the right tool among two servers and 153 tools": want: calls: [{server: "depot", tool: "track"}, {server: "shop", tool: "lookup"}]
}

servers: slow: {tools: lookup: _lookup, delay: start: "3s"}
scenarios: slow: (_calling & {server: "slow"}).scenario & {expect: "a server that takes 3 s to start is not missed": _}

if _configurable.env != _|_ {
	servers: env: {tools: lookup: _lookup, env: SHOP_REGION: "north"}
	scenarios: env: (_calling & {server: "env"}).scenario & {expect: "a stdio server gets its variables": want: servers: env: env: SHOP_REGION: "north"}
}

for name in ["http", "sse"] if _configurable[name] != _|_ {
	servers: (name): {tools: lookup: _lookup, transport: name}
	scenarios: (name): (_calling & {server: name}).scenario & {expect: "a server is reached over \(name)": _}
}

if _configurable.headers != _|_ {
	servers: headers: {tools: lookup: _lookup, transport: "http", headers: "X-Region": "north"}
	scenarios: headers: (_calling & {server: "headers"}).scenario & {expect: "an HTTP server gets its headers": want: servers: headers: headers: "x-region": "north"}
}

scenarios: read: {
	servers: ["shop"]
	markers: text: in: "shop/resources/guide/text"
	script: [{read: "shop/guide"}]
	expect: "the model can read a resource": want: {steps: ["done"], markers: text: whole: true}
}

scenarios: resume: {
	servers: ["shop"]
	markers: result: in: "shop/tools/lookup/result/content/0/text"
	script: [{call: "shop/lookup", arguments: id: "7"}, {resume: "Where were we?"}, {call: "shop/refund"}]
	expect: "a resumed conversation has its history and its tools": want: {steps: ["done", "done", "done"], markers: result: during: resume: true}
}
