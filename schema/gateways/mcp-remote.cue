import "list"

run: _

title: "mcp-remote"
releases: ["mcp-remote"]
tested: ["0.18.3"]
megabytes: 10

package: "mcp-remote@\(run.version)"
runtime: node: "24.23.0"
executables: ["dist/proxy.js"]
cost: 0.5

bridges: [{app: "stdio", server: "http"}, {app: "stdio", server: "sse"}]

args: list.Concat([
	[run.server.url, "--allow-http"],
	if run.server.transport == "sse" {["--transport", "sse-only"]},
	if run.server.headers != _|_ for name, value in run.server.headers {["--header", "\(name):\(value)"]},
])
