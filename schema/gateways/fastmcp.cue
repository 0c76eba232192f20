import "encoding/json"

run: _

title: "FastMCP's proxy"
releases: ["fastmcp"]
tested: ["4.2.12"]
megabytes: 110

package: "fastmcp==\(run.version)"
runtime: python: "3.12"
executables: ["bin/fastmcp"]
mcpLibraries: ["mcp"]
cost: 2

bridges: [for near in ["stdio", "http", "sse"] for far in ["stdio", "http", "sse"] {app: near, server: far}]
path: [if run.transport == "sse" {"/sse"}, "/mcp"][0]

// With one server in the file, its tools keep their names.
files: "home/mcp.json": json.Marshal({mcpServers: server: {
	if run.server.transport == "stdio" {command: run.server.command, args: run.server.args}
	if run.server.transport != "stdio" {url: run.server.url, transport: run.server.transport}
	if run.server.env != _|_ {env: run.server.env}
	if run.server.headers != _|_ {headers: run.server.headers}
}})

args: ["run", "\(run.home)/mcp.json", "--no-banner", "--transport=\(run.transport)", if run.transport != "stdio" {"--port=\(run.port)"}]
