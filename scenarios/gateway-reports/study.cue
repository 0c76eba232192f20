title:    "Do public bug reports about gateways reproduce?"
question: "Four reports, each on the release that it names with the packages of that day, and on a later one."

// Where a report names no release, one of the weeks before its date stands in.
_claude: {app: "claude-code", version: "2.1.358"}
for name, releases in {"mcp-proxy-py": ["0.11.0", "0.13.0"], fastmcp: ["3.3.1", "4.2.12"]} {
	agents: "\(name)-reported": {_claude, through: [{gateway: name, version: releases[0]}]}
	agents: (name): {_claude, through: [{gateway: name, version: releases[1]}]}
}

scenarios: [string]: {prompt: "What happened to order 7?", questions: [string]: {topic: "Public bug reports", about: "gateways"}}

servers: shop: {transport: "http", instructions: "Look an order up before you refund it.", tools: lookup: description: "Look up one order."}
_instructions: {
	gateway: string
	scenario: {
		agents: ["\(gateway)-reported", gateway]
		servers: ["shop"]
		markers: rule: in: "shop/instructions"
		expect: reproduces: {agents: ["\(gateway)-reported"], want: markers: rule: {fate: "dropped", lostAt: gateway}}
		expect: gone: {agents: [gateway], want: markers: rule: fate: "whole"}
		questions: [string]: answers: {Yes: markers: rule: lostAt: gateway, No: markers: rule: fate: "whole"}
	}
}

scenarios: "mcp-proxy-instructions": (_instructions & {gateway: "mcp-proxy-py"}).scenario & {
	title:  "Reported: mcp-proxy loses a server's instructions"
	source: "https://github.com/sparfenyuk/mcp-proxy/issues/206"
	questions: "report-mcp-proxy-instructions": ask: "Does mcp-proxy for Python lose a server's instructions?"
}

scenarios: "fastmcp-instructions": (_instructions & {gateway: "fastmcp"}).scenario & {
	title:  "Reported: FastMCP's proxy loses a server's instructions"
	source: "https://github.com/PrefectHQ/fastmcp/issues/4511"
	questions: "report-fastmcp-instructions": ask: "Does FastMCP's proxy lose a server's instructions?"
}

// Claude Code puts a server's instructions into such a message.
agents: "litellm-1.108.22": {_claude, through: [{gateway: "litellm", version: "1.108.22"}]}
// It does not start on the FastAPI of its day.
agents: "litellm-1.96.2": {_claude, through: [{gateway: "litellm", version: "1.96.2", pins: fastapi: "0.139.0"}]}
scenarios: "litellm-system": {
	title:  "Reported: LiteLLM drops a system message in the middle of a conversation"
	source: "https://github.com/BerriAI/litellm/issues/36917"
	agents: ["litellm-1.108.22", "litellm-1.96.2"]
	servers: ["shop"]
	markers: rule: in: "shop/instructions"
	expect: reproduces: {agents: ["litellm-1.96.2"], want: markers: rule: {fate: "dropped", lostAt: "litellm"}}
	expect: "later it becomes a user's message": {agents: ["litellm-1.108.22"], want: markers: rule: {fate: "whole", place: "user"}}
	questions: "report-litellm-system": {
		ask: "Does LiteLLM drop the system message in which Claude Code passes on a server's instructions?"
		answers: {Yes: markers: rule: lostAt: "litellm", "No, it makes a user's message of it": markers: rule: place: "user", No: markers: rule: place: "system"}
	}
}

// A black PNG of 4 kB.
#Picture: {type: "image", mimeType: "image/png", data: "iVBORw0KGgoAAAANSUhEUgAAAEAAAABACAAAAACPAi4CAAAQS0lEQVR4AQFAEL/v" + "AAAA"*1386 + "AAAQQAABs0IadgAAAABJRU5ErkJggg=="}

// The fault needs a result with nothing but the picture, and a later Claude Code adds a line of text.
for release in ["1.82.0", "1.108.22"] {
	agents: "litellm-google-\(release)": {app: "claude-code", version: "2.1.92", through: [{gateway: "litellm", version: release, provider: "google", model: "gemini-3-pro-preview"}]}
}
servers: camera: tools: snap: {description: "Take a picture.", result: content: [#Picture]}
scenarios: "litellm-picture": {
	title:  "Reported: a result's picture does not reach Gemini through LiteLLM"
	source: "https://github.com/BerriAI/litellm/issues/23712"
	agents: ["litellm-google-1.82.0", "litellm-google-1.108.22"]
	servers: ["camera"]
	script: [{call: "camera/snap"}]
	expect: "reproduces: only its base64 comes, as text": {agents: ["litellm-google-1.82.0"], want: media: [string]: {seen: false, asText: true, lostAt: "litellm"}}
	expect: gone: {agents: ["litellm-google-1.108.22"], want: media: [string]: fate: "whole"}
	questions: "report-litellm-picture": {
		ask: "Does LiteLLM keep a result's picture from Gemini?"
		answers: {
			Yes: media: [string]: {seen: false, asText: false, lostAt: "litellm"}
			"Yes, it passes the base64 on as text": media: [string]: {seen: false, asText: true, lostAt: "litellm"}
			No: media: [string]: seen: true
		}
	}
}
