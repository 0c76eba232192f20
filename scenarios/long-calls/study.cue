import "list"

title:    "What happens while a call takes its time?"
question: "Progress and logs, calls that overlap, tasks, and the user's interrupt."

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

scenarios: [Name=string]: {servers: [Name], prompt: "Build the catalogue."}

servers: progress: {
	tools: build: description: "Build the catalogue."
	on: [{call: "build", do: [
		{task: statusMessage: "The build is queued."},
		{progress: message: "Half way.", times: 2, every: "200ms"},
		{log: {level: "error", data: "The disk is low."}},
	]}]
}
scenarios: progress: {
	title: "Progress and log messages"
	markers: {
		task: in:     "progress/on/0/do/0/task/statusMessage"
		progress: in: "progress/on/0/do/1/progress/message"
		log: in:      "progress/on/0/do/2/log/data"
		result: in:   "progress/tools/build/result/content/0/text"
	}
	script: [{call: "progress/build"}]
	expect: {
		"no app takes a task, so the server answers the call itself": want: {
			servers: progress: skipped: list.Contains("on/0/do/0")
			markers: result: seen:      true
		}
		"progress and logs reach no model": want: markers: {progress: seen: false, log: seen: false}
		"every app asks for progress": want: calls: [{meta: progressToken: int | string}]
	}
}

servers: overlap: {
	tools: {
		ship: description: "Ship one order."
		count: {description: "Count the stock.", annotations: readOnlyHint: true}
	}
	on: [{method: "tools/call", do: [{wait: "2s"}]}]
}
scenarios: overlap: {
	title: "Two calls in one message"
	script: [for tool in ["ship", "count"] {{together: [{call: "overlap/\(tool)"}, {call: "overlap/\(tool)"}], as: tool}}]
	expect: {
		"only read-only calls overlap": {
			agents: ["claude", "codex-search"]
			want: calls: [{overlapped: false}, {overlapped: false}, {overlapped: true}, {overlapped: true}]
		}
		"all calls overlap": {agents: ["gemini", "grok", "opencode1", "opencode2"], want: calls: list.Repeat([{overlapped: true}], 4)}
		"Codex runs one script after another": {agents: ["codex"], want: calls: list.Repeat([{overlapped: false}], 4)}
	}
}

servers: interrupt: {
	tools: build: description: "Build the catalogue."
	on: [{call: "build", do: [{hang: true}]}]
}
scenarios: interrupt: {
	title: "An interrupted call"
	agents: ["claude", "codex", "gemini", "grok", "opencode1", "opencode2"]
	script: [{call: "interrupt/build", interrupt: true}]
	expect: {
		"the call is cancelled": {agents: ["claude", "opencode2"], want: calls: [{cancelled: true}]}
		"the app exits without cancelling it": {agents: ["codex", "gemini", "grok", "opencode1"], want: calls: [{cancelled: false}]}
	}
}
