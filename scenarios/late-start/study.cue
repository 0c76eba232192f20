title:    "What if a server is slow to start?"
question: "Which apps wait for a server, and when its instructions come if they do not."

// By default dyetrace tells Claude Code and Codex to wait. A user's own config does not.
agents: {
	claude: {app: "claude-code", version: "2.1.301", wait: false}
	codex: {app: "codex", version: "0.161.0", wait: false}
	gemini: {app: "gemini-cli", version: "0.61.0"}
	grok: {app: "grok-build", version: "1.0.41"}
	opencode1: {app: "opencode", version: "1.18.34"}
	opencode2: {app: "opencode", version: "2.1.2"}
	"claude-waiting": {app: "claude-code", version: "2.1.301"}
	"codex-waiting": {app: "codex", version: "0.161.0"}
}

servers: slow: {
	instructions: "Orders are looked up by number."
	tools: lookup: description: "Look up one order."
	// Far beyond any app's patience, so that a busy machine gives the same result.
	delay: start: "8s"
}

scenarios: slow: {
	title: "A server that is slow to start"
	markers: instructions: in: "slow/instructions"
	prompt: "What happened to order 7?"
	script: [{call: "slow/lookup"}]
	expect: {
		"once the server is up, its tool works and its instructions arrive": want: {
			steps: ["done"]
			markers: instructions: whole: true
		}
		"claim 7: in Grok Build a slow server's instructions miss the first request": {
			agents: ["grok"]
			want: {servers: slow: late: true, markers: instructions: late: true}
		}
		"they miss it in Claude Code and OpenCode 2 too": {
			agents: ["claude", "opencode2"]
			want: {servers: slow: late: true, markers: instructions: late: true}
		}
		"Codex starts without the server": {
			agents: ["codex"]
			want: servers: slow: late: true
		}
		"Gemini CLI and OpenCode 1 wait, as does Claude Code with --mcp-config": {
			agents: ["gemini", "opencode1", "claude-waiting"]
			want: {servers: slow: late: false, markers: instructions: request: 1}
		}
		"Codex waits for a required server": {
			agents: ["codex-waiting"]
			want: servers: slow: late: false
		}
	}
}
