import "list"

run: _

title: "mcp-proxy (PyPI)"
releases: ["mcp-proxy"]
tested: ["0.13.0"]
megabytes: 40

package: "mcp-proxy==\(run.version)"
runtime: python: "3.12"
executables: ["bin/mcp-proxy"]
mcpLibraries: ["mcp"]
cost: 1

if run.release < 8_000 {cannotDrive: {because: "it cannot reach a server over streamable HTTP", nearest: "0.8.0"}}

bridges: [
	{app: "stdio", server: "http"},
	{app: "stdio", server: "sse"},
	{app: "http", server: "stdio"},
	{app: "sse", server: "stdio"},
]
path: [if run.transport == "sse" {"/sse"}, "/mcp"][0]

args: list.Concat([
	if run.server.headers != _|_ for name, value in run.server.headers {["--headers", name, value]},
	if run.server.env != _|_ for name, value in run.server.env {["--env", name, value]},
	if run.server.transport == "http" {["--transport=streamablehttp"]},
	if run.server.transport != "stdio" {[run.server.url]},
	if run.server.transport == "stdio" {list.Concat([["--port=\(run.port)", "--", run.server.command], run.server.args])},
])
