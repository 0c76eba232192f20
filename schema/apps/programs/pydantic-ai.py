import json
import sys
from typing import Any

from fastmcp.client.transports import ClientTransport, StdioTransport, StreamableHttpTransport
from pydantic_ai import Agent, UsageLimits
from pydantic_ai.mcp import MCPToolset

job: dict[str, Any] = json.loads(sys.argv[1])
forward: bool = "forwardInstructions" in job["options"]


def connection(server: dict[str, Any]) -> ClientTransport:
    if server["transport"] == "stdio":
        return StdioTransport(server["command"], server["args"], env=server.get("env"))
    return StreamableHttpTransport(server["url"], headers=server.get("headers"))


toolsets = [MCPToolset(connection(server), include_instructions=forward) for server in job["servers"]]
agent = Agent(job["model"], toolsets=toolsets)
print(agent.run_sync(job["prompt"], usage_limits=UsageLimits(request_limit=1000)).output)
