// The controls of `dyetrace apps check` for a gateway. It adds _hop, the gateway's _bridges or _providers,
// and _passesOn: the transports for which the recipe passes on a server's variables or headers.
title: "Does the gateway's recipe work?"

_hop: {gateway: string, version: string}
_bridges: [string]: [string]: true
_providers: [string]: true
_passesOn: [string]:  true

// This client takes every transport. A release that opens with initialize suits bridges of every age.
_client: {app: "claude-code", version: "2.1.281"}

// A control has an agent, a server and a scenario of one name.
_controls: [string]: {hop: {...}, transport: *"stdio" | string, shows: string}
for near, behind in _bridges for far, _ in behind {
	_controls: "\(near)-to-\(far)": {hop: transport: near, transport: far, shows: "a definition, a call and its result pass, with \(near) on the app's side and \(far) on the server's"}
}
for name, _ in _providers {
	_controls: "to-\(name)": {hop: provider: name, shows: "a definition, a call and its result pass to the provider \(name)"}
}

for name, control in _controls {
	agents: (name): {_client, through: [{_hop, control.hop}]}
	let Configured = _passesOn[control.transport] != _|_
	servers: (name): {
		transport: control.transport
		tools: lookup: {
			description: "Look up one order."
			inputSchema: {type: "object", required: ["id"], properties: id: type: "string"}
			result: content: [{type: "text", text: "Order 7 has shipped."}]
		}
		if Configured && transport == "stdio" {env: SHOP_REGION: "north"}
		if Configured && transport != "stdio" {headers: "X-Region": "north"}
	}
	scenarios: (name): {
		agents: [name]
		servers: [name]
		markers: {description: in: "\(name)/tools/lookup/description", result: in: "\(name)/tools/lookup/result/content/0/text"}
		prompt: "What happened to order 7?"
		script: [{call: "\(name)/lookup", arguments: id: #"7 "ü" \ $(x)"#}]
		expect: (control.shows): want: {
			steps: ["done"]
			calls: [{tool: "lookup", arguments: id: #"7 "ü" \ $(x)"#}]
			markers: {description: whole: true, result: {whole: true, after: "call"}}
			if Configured && control.transport == "stdio" {servers: (name): env: SHOP_REGION: "north"}
			if Configured && control.transport != "stdio" {servers: (name): headers: "x-region": "north"}
		}
	}
}
