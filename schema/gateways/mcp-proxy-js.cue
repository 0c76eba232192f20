import "list"

run: _

title: "mcp-proxy (npm)"
releases: ["mcp-proxy"]
tested: ["6.11.8"]
megabytes: 35

package: "mcp-proxy@\(run.version)"
runtime: node: "24.23.0"
executables: ["dist/bin/mcp-proxy.mjs", "dist/bin/mcp-proxy.js"]
cost: 0.5

bridges: [{app: "http", server: "stdio"}, {app: "sse", server: "stdio"}]
path: [if run.transport == "sse" {"/sse"}, "/mcp"][0]

args: list.Concat([["--host=127.0.0.1", "--port=\(run.port)", "--", run.server.command], run.server.args])
