title:    "How long does an app wait for a call?"
question: "A call of five and a half minutes, silent or with progress every ten seconds."

agents: {
	claude: {app: "claude-code", version: "2.1.301"}
	codex: {app: "codex", version: "0.161.0"}
	gemini: {app: "gemini-cli", version: "0.61.0"}
	grok: {app: "grok-build", version: "1.0.41"}
	opencode1: {app: "opencode", version: "1.18.34"}
	opencode2: {app: "opencode", version: "2.1.2"}
}

servers: [string]: tools: build: description: "Build the catalogue."
servers: silent: on: [{call: "build", do: [{wait: "330s"}]}]
servers: reporting: on: [{call: "build", do: [{progress: message: "Still building.", times: 33, every: "10s"}]}]

for name in ["silent", "reporting"] {
	scenarios: (name): {
		servers: [name]
		markers: result: in: "\(name)/tools/build/result/content/0/text"
		prompt: "Build the catalogue."
		script: [{call: "\(name)/build"}]
		timeout: "10m"
	}
}

_arrives: want: markers: result: seen: true
_codex: {agents: ["codex"], want: {replies: call: =~"timed out .* after 300s", calls: [{cancelled: false}]}}

scenarios: silent: title: "A long call with no sign of life"
scenarios: silent: expect: {
	"the result arrives": {agents: ["claude", "gemini", "grok", "opencode2"], _arrives}
	"Codex gives up at five minutes, and cancels nothing": _codex
	"OpenCode 1 cancels the call at one minute": {agents: ["opencode1"], want: calls: [{cancelled: true, seconds: >59 & <90}]}
}
scenarios: reporting: title: "A long call that reports progress"
scenarios: reporting: expect: {
	"the result arrives, in OpenCode 1 too": {agents: ["claude", "gemini", "grok", "opencode1", "opencode2"], _arrives}
	"progress does not lengthen Codex's wait": _codex
}
