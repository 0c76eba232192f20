import "encoding/json"

run: _

title: "Kimi Code"
releases: ["@moonshot-ai/kimi-code"]
tested: ["2.1.0"]
megabytes: 120

package: "@moonshot-ai/kimi-code@\(run.version)"
runtime: node: "24.23.0"
executables: ["dist/main.mjs"]
provider: "other"
cost:     3

waits: !run.terminal

// Without an account the app has no default model. A JSON string is TOML too.
files: "home/.kimi-code/config.toml": """
	default_model = "model"
	[providers.moonshot]
	type = "kimi"
	base_url = "https://api.moonshot.ai/v1"
	api_key = "\(run.key)"
	[models.model]
	provider = "moonshot"
	model = \(json.Marshal([if run.model != "" {run.model}, "kimi-k2.5"][0]))
	max_context_size = 262144
	capabilities = ["image_in"]
	"""

files: "home/.kimi-code/mcp.json": json.Marshal({
	mcpServers: {
		for s in run.servers {
			if s.transport == "stdio" {(s.name): {command: s.command, args: s.args}}
			if s.transport != "stdio" {(s.name): {transport: s.transport, url: s.url}}
			if s.env != _|_ {(s.name): env: s.env}
			if s.headers != _|_ {(s.name): headers: s.headers}
		}
	}
})

if !run.terminal {args: ["--prompt=\(run.prompt)", if run.resume {"--session=\(run.conversation)"}]}
if run.terminal {args: [if !run.ask {"--yolo"}, if run.resume {"--continue"}]}

idle: [{name: "Glob", arguments: pattern: "idle-$N"}]

resumes: true
if !run.terminal {conversation: #"(?m)^To resume this session: kimi \S+ (\S+)$"#}

// Every request declares all tools.
way: forms: {}

if run.terminal {
	terminal: {
		ready: "│ >"
		// The space closes the list of completions.
		say: [{paste: run.prompt + " "}, {press: "enter"}]
		quit: [{type: "/exit"}, {press: "enter"}]
		interrupt: [{press: "escape"}]
		approval: {shows: "Approve for this session", yes: [{type: "1"}], no: [{type: "3"}]}
		notices: [{shows: #"Trust this folder\?"#, keys: [{press: "enter"}]}]
	}
}
