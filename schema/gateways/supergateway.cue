import "list"

run: _

title: "Supergateway"
releases: ["supergateway"]
tested: ["4.0.0"]
megabytes: 70

package: "supergateway@\(run.version)"
runtime: node: "24.23.0"
executables: ["dist/index.js"]
cost: 0.5

bridges: [
	{app: "stdio", server: "http"},
	{app: "stdio", server: "sse"},
	{app: "http", server: "stdio"},
	{app: "sse", server: "stdio"},
]
path: [if run.transport == "sse" {"/sse"}, "/mcp"][0]

args: list.Concat([
	if run.server.transport == "http" {["--streamableHttp", run.server.url]},
	if run.server.transport == "sse" {["--sse", run.server.url]},
	if run.server.transport == "stdio" {["--stdio", run.commandLine, "--port=\(run.port)"]},

	// By default it would start the server anew for each request.
	if run.transport == "http" {["--outputTransport=streamableHttp", "--stateful"]},
	if run.server.headers != _|_ for name, value in run.server.headers {["--header=\(name): \(value)"]},
])
