import json
import sys
from typing import Any

from pydantic_ai import Agent
from pydantic_ai.mcp import MCPServer, MCPServerStdio, MCPServerStreamableHTTP
from pydantic_ai.usage import UsageLimits

job: dict[str, Any] = json.loads(sys.argv[1])
options: dict[str, Any] = {"include_instructions": True} if "forwardInstructions" in job["options"] else {}


def connection(server: dict[str, Any]) -> MCPServer:
    if server["transport"] == "stdio":
        return MCPServerStdio(server["command"], server["args"], env=server.get("env"), **options)
    return MCPServerStreamableHTTP(server["url"], headers=server.get("headers"), **options)


agent = Agent(job["model"], toolsets=[connection(server) for server in job["servers"]])
print(agent.run_sync(job["prompt"], usage_limits=UsageLimits(request_limit=1000)).output)
