title:    "Which servers make an SDK give up?"
question: "Some shapes of a server end an SDK's program with an exception, before its model sees anything or at a call."

agents: {
	for name, release in {
		"google-adk-js":    "2.0.0"
		"langchain-py":     "0.3.2"
		"openai-agents-js": "0.20.0"
		"openai-agents-py": "0.28.0"
		"pydantic-ai":      "2.82.0"
		"strands-js":       "1.19.0"
	} {(name): {app: name, version: release}}
}

servers: {
	north: tools: lookup: description:         "Look up an order in the north."
	south: tools: lookup: description:         "Look up an order in the south."
	dotted: tools: "docs.create": description: "Create a document."
	long: tools: long: {name: "archive_"*9 + "all", description: "Archive all orders."}
	shop: tools: {
		refusal: error: {code: -32000, message: "No such order."}
		audio: result: content: [{type: "audio", mimeType: "audio/wav", data: "AAAA"}]
		link: result: content: [{type: "resource_link", uri: "shop://docs/guide", name: "guide"}]
	}
}

scenarios: [string]: prompt: "Hello."

scenarios: twins: {
	title: "A tool with the same name as another server's"
	servers: ["north", "south"]
	expect: "the program ends before any request": {
		agents: ["google-adk-js", "openai-agents-js", "openai-agents-py", "pydantic-ai", "strands-js"]
		want: crash: {step: "prompt", error: =~"lookup"}
	}
	expect: "LangChain goes on": {agents: ["langchain-py"], want: crash: null}
}

for name, case in {
	dotted: {about: "A tool's name with a dot", says: "only alphanumeric"}
	long: {about: "A tool's name of 75 characters", says: "64"}
} {
	scenarios: (name): {
		title: case.about
		servers: [name]
		agents: ["strands-js"]
		expect: "the program ends before any request": want: crash: {step: "prompt", error: =~case.says}
	}
}

for name, case in {
	refusal: {about: "A JSON-RPC error as a result", says: "McpError: No such order"}
	audio: {about: "Audio as a result", says: "NotImplementedError"}
	link: {about: "A link to a resource as a result", says: "file URLs"}
} {
	scenarios: (name): {
		title: case.about
		servers: ["shop"]
		agents: ["langchain-py"]
		script: [{call: "shop/\(name)"}]
		expect: "the program ends at the call": want: {crash: {step: "call", error: =~case.says}, steps: ["crashed"]}
	}
}
