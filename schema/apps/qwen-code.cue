import "encoding/json"

run: _

title: "Qwen Code"
releases: ["@qwen-code/qwen-code"]
tested: ["0.24.4"]
megabytes: 150

package: "@qwen-code/qwen-code@\(run.version)"
runtime: node: "24.23.0"
executables: ["cli.js"]
provider: "other"
cost:     4

machineConfig: ["/etc/qwen-code", "/Library/Application Support/QwenCode"]
readsAbove: [".env", ".qwen", "QWEN.md"]

waits: !run.terminal

files: "home/.qwen/settings.json": json.Marshal({
	security: auth: selectedType: "openai"
	// No header sets the memory agent's requests apart from the main loop.
	memory: enableManagedAutoMemory: false
	mcpServers: {
		for s in run.servers {
			(s.name): trust: !run.ask
			if s.transport == "stdio" {(s.name): {command: s.command, args: s.args}}
			if s.transport == "http" {(s.name): httpUrl: s.url}
			if s.transport == "sse" {(s.name): url: s.url}
			if s.env != _|_ {(s.name): env: s.env}
			if s.headers != _|_ {(s.name): headers: s.headers}
		}
	}
})

env: OPENAI_API_KEY: run.key

// In the terminal the app starts in auto mode, in which a model decides about a call.
args: [if !run.terminal {"--prompt=\(run.prompt)"}, if run.model != "" {"--model=\(run.model)"}, if run.resume {"--continue"}, if run.terminal {"--approval-mode=default"}]

idle: [{name: "glob", arguments: pattern: "idle-$N"}]

resumes: true

way: {
	forms: select: tools: 64
	search: {name: "tool_search", arguments: {query: "$WORDS", max_results: 20}}
	load: {name: "tool_search", arguments: {query: "select:$NAMES", max_results: 20}}
	atOnce: 20
	call: {name: "tool_call", arguments: {name: "$NAME", arguments: "$ARGUMENTS"}}
	read: {name: "read_mcp_resource", arguments: {server_name: "$SERVER", uri: "$URI"}}

	named:    #"(?m)^- "(?P<name>[^"\s]+)": "(?P<description>.*)"$"#
	defined:  #"(?m)^<function>(?P<json>\{.*\})</function>$"#
	complete: #"(?s)^<functions>.*</functions>|^No tools found"#
}

if run.terminal {
	terminal: {
		ready: #"shift \+ tab to cycle"#
		busy:  "esc to cancel"
		// The space closes the list of completions.
		say: [{paste: run.prompt + " "}, {press: "enter"}]
		quit: [{type: "/quit"}, {press: "enter"}]
		interrupt: [{press: "escape"}]
		approval: {shows: "Allow execution of", yes: [{press: "enter"}], no: [{press: "escape"}]}
	}
}
