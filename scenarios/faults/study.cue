title:    "What does an app do when its server fails?"
question: "A process that exits, a broken line, a dropped connection, an HTTP error and a lost session."

agents: {
	claude: {app: "claude-code", version: "2.1.301"}
	codex: {app: "codex", version: "0.161.0"}
	gemini: {app: "gemini-cli", version: "0.61.0"}
	grok: {app: "grok-build", version: "1.0.41"}
	opencode1: {app: "opencode", version: "1.18.34"}
	opencode2: {app: "opencode", version: "2.1.2"}
}

// Each server has only the tools that its script calls, since a search may or may not turn up others.
servers: [string]: tools: ship: description:                "Ship one order."
servers: ["crashing" | "flaky"]: tools: count: description: "Count the stock."
scenarios: [string]: prompt: "Ship order 7, then count the stock."

servers: noisy: on: [
	{start: true, do: [{write: "Listening on stdio."}]},
	{call: "ship", do: [{write: "{not JSON"}]},
]
servers: crashing: on: [{call: "ship", do: [{exit: 1}]}]
scenarios: stdio: {
	title: "A stdio server that crashes"
	servers: ["noisy", "crashing"]
	markers: {
		line: in:  "noisy/on/1/do/0/write"
		noisy: in: "noisy/tools/ship/result/content/0/text"
		after: in: "crashing/tools/count/result/content/0/text"
	}
	script: [{call: "noisy/ship", as: "noisy"}, {call: "crashing/ship", as: "crash"}, {call: "crashing/count", as: "after"}]
	expect: {
		"a broken line is passed over": want: markers: {line: {seen: false, untried: false}, noisy: seen: true}
		"the model is told of the crash, and the call is not repeated": want: {replies: crash: =~"(Connection|Transport) closed", servers: crashing: retries: 0}
		"Claude Code starts the server again": {agents: ["claude"], want: {servers: crashing: starts: 2, markers: after: seen: true}}
		"the others leave it dead": {
			agents: ["codex", "gemini", "grok", "opencode1", "opencode2"]
			want: {servers: crashing: starts: 1, markers: after: seen: false}
		}
	}
}

servers: flaky: {
	transport: "http"
	on: [
		{call: "ship", nth: 1, do: [{drop: true}]},
		{call: "count", nth: 1, do: [{status: 503, body: "Down for maintenance."}]},
	]
}
scenarios: http: {
	title: "A dropped connection and a 503"
	servers: ["flaky"]
	markers: body: in: "flaky/on/1/do/0/body"
	script: [{call: "flaky/ship", as: "dropped"}, {call: "flaky/count", as: "refused"}]
	expect: {
		"Grok Build repeats both calls, though neither is read-only": {agents: ["grok"], want: {servers: flaky: retries: 2, markers: body: seen: false}}
		"the others repeat neither, and pass the 503's body on": {
			agents: ["claude", "codex", "gemini", "opencode1", "opencode2"]
			want: {servers: flaky: retries: 0, markers: body: seen: true}
		}
	}
}

// Only the legacy protocol has sessions. This is the newest version that all six apps speak.
servers: forgetful: {
	transport:       "http"
	protocolVersion: "2025-06-18"
	on: [{call: "ship", nth: 1, do: [{forget: true}, {status: 404, body: "Session not found"}]}]
}
scenarios: session: {
	title: "A lost HTTP session"
	servers: ["forgetful"]
	markers: shipped: in: "forgetful/tools/ship/result/content/0/text"
	script: [{call: "forgetful/ship"}]
	expect: {
		"the app opens a new session and repeats the call": {
			agents: ["claude", "codex", "grok", "opencode1", "opencode2"]
			want: {servers: forgetful: {starts: >1, retries: 1}, markers: shipped: seen: true}
		}
		"Gemini CLI gives up": {agents: ["gemini"], want: {servers: forgetful: starts: 1, markers: shipped: seen: false}}
	}
}
