import asyncio
import json
import sys
from contextlib import AsyncExitStack
from typing import Any

from agents import Agent, Runner
from agents.mcp import MCPServer, MCPServerStdio, MCPServerStreamableHttp

job: dict[str, Any] = json.loads(sys.argv[1])


def connection(server: dict[str, Any]) -> MCPServer:
    if server["transport"] == "stdio":
        return MCPServerStdio(
            {"command": server["command"], "args": server["args"], "env": server.get("env", {})},
            name=server["name"],
        )
    return MCPServerStreamableHttp(
        {"url": server["url"], "headers": server.get("headers", {})},
        name=server["name"],
    )


async def main() -> None:
    async with AsyncExitStack() as stack:
        servers = [connection(server) for server in job["servers"]]
        for server in servers:
            await server.connect()
            stack.push_async_callback(server.cleanup)
        agent = Agent(name="Assistant", instructions="Help the user.", model=job["model"] or None, mcp_servers=servers)
        result = await Runner.run(agent, job["prompt"], max_turns=1000)
        print(result.final_output)


asyncio.run(main())
