import "encoding/json"

run: _

title: "pi"
releases: ["@earendil-works/pi-coding-agent"]
tested: ["1.11.0"]
megabytes: 200
if run.release < 99_000 {cannotDrive: {because: "it has no MCP client", nearest: "1.3.0"}}
if run.release >= 99_000 && run.release <= 99_001 {cannotDrive: {because: "its scripts cannot list a server's tools", nearest: "1.3.0"}}

package: "@earendil-works/pi-coding-agent@\(run.version)"
runtime: node: "24.23.0"
executables: ["dist/bundle/cli.js"]
provider:     "anthropic"
scriptedOnly: true
cost:         2

readsAbove: [".agents", ".pi"]

transports: ["stdio", "http"]
patience: 2

files: "home/.pi/agent/mcp.json": json.Marshal({
	mcpServers: {
		for s in run.servers {
			if s.transport == "stdio" {(s.name): {command: s.command, args: s.args}}
			if s.transport == "http" {(s.name): url: s.url}
			if s.env != _|_ {(s.name): env: s.env}
			if s.headers != _|_ {(s.name): headers: s.headers}
		}
	}
})

// The app would leave the conversation with the provider, and send only what is new.
files: "home/.pi/agent/models.json": json.Marshal({providers: anthropic: compat: supportsMessageThreads: false})

env: ANTHROPIC_API_KEY: run.key

// It reads none of a project's skills until the folder is approved.
args: ["--print", if run.furnished {"--approve"}, if run.model != "" {"--model=\(run.model)"}, if run.resume {"--continue"}, "--", run.prompt]

idle: [{name: "read", arguments: path: "idle-$N"}]

resumes: true

// A list of names must not be cut, or a tool could seem to be missing.
_search: #"""
	// @options: {"max_output_tokens": 1000000}
	return await describeNamespace("mcp__$SERVER") ?? {tools: []}
	"""#

// This gives the most of a definition. The app's api() leaves out the descriptions of nested parameters.
_load: #"for (const name of "$NAMES".split(",")) text("<tool>\n" + await describeTool(name))"#

// The script prints all of a result, and hands pictures to the helper that the app documents for them.
_call: #"""
	const result = await tools.$NAME($ARGUMENTS);
	const isPicture = (block) => block?.type === "image" && /^image\/(png|jpeg|gif|webp)$/.test(block.mimeType);
	text({...result, content: result.content?.filter((block) => !isPicture(block))});
	result.content?.filter(isPicture).forEach((block) => image(block));
	"""#

// The tools for resources come once a server is connected, which this waits for.
_connected: #"await describeNamespace("mcp__$SERVER"); "#

way: {
	forms: {}
	search: {name: "codemode", arguments: code: _search}
	load: {name: "codemode", arguments: code: _load}
	atOnce: 10
	call: {name: "codemode", arguments: code: _call}
	resources: {name: "codemode", arguments: code: _connected + #"return await tools.list_mcp_resources({server: "$SERVER"})"#}
	templates: {name: "codemode", arguments: code: _connected + #"return await tools.list_mcp_resource_templates({server: "$SERVER"})"#}
	read: {name: "codemode", arguments: code: _connected + #"return await tools.read_mcp_resource({server: "$SERVER", uri: "$URI"})"#}

	namedIn:  #""tools":\[(?P<list>[^\]]*)\]\}"#
	named:    #""(?P<name>mcp__\w+)""#
	defined:  #"(?s)<tool>\n(?P<description>.*?)\n\ncodemode tool declaration:\n```ts\n(?P<declaration>declare const tools: \{ (?P<name>mcp__\w+)\(.*?)\n```"#
	complete: #"^Script completed\nWall time .*\nOutput:\s+\{.*"tools":\[.*\]\}$"#
	server:   #"(?m)^- mcp__(?P<name>\w+)"#
}

// Its extensions are programs, which print no text.
workspace: {
	project: {instructions: "AGENTS.md", skills: ".pi/skills"}
	user: {instructions: ".pi/agent/AGENTS.md", skills: ".pi/agent/skills"}
	load: read
	read: {name: "read", arguments: path: "$PATH"}
	invoke: "/skill:$NAME $ARGS"
}
