import asyncio
import json
import sys
from typing import Any

from pydantic_ai import Agent
from pydantic_ai.mcp import MCPServer, MCPServerStdio, MCPServerStreamableHTTP
from pydantic_ai.usage import UsageLimits

job: dict[str, Any] = json.loads(sys.argv[1])


def connection(server: dict[str, Any]) -> MCPServer:
    if server["transport"] == "stdio":
        return MCPServerStdio(server["command"], server["args"], env=server.get("env"))
    return MCPServerStreamableHTTP(server["url"], headers=server.get("headers"))


async def main() -> None:
    agent = Agent(job["model"], mcp_servers=[connection(server) for server in job["servers"]])
    async with agent.run_mcp_servers():
        result = await agent.run(job["prompt"], usage_limits=UsageLimits(request_limit=1000))
    print(result.output)


asyncio.run(main())
