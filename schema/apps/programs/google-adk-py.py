import asyncio
import json
import sys
from typing import Any

from google.adk.agents import LlmAgent
from google.adk.runners import InMemoryRunner
from google.adk.tools.mcp_tool import McpToolset
from google.adk.tools.mcp_tool.mcp_session_manager import StdioConnectionParams, StreamableHTTPConnectionParams
from mcp import StdioServerParameters

job: dict[str, Any] = json.loads(sys.argv[1])


def connection(server: dict[str, Any]) -> StdioConnectionParams | StreamableHTTPConnectionParams:
    if server["transport"] == "stdio":
        process = StdioServerParameters(command=server["command"], args=server["args"], env=server.get("env"))
        return StdioConnectionParams(server_params=process)
    return StreamableHTTPConnectionParams(url=server["url"], headers=server.get("headers"))


async def main() -> None:
    toolsets = [McpToolset(connection_params=connection(server)) for server in job["servers"]]
    agent = LlmAgent(name="assistant", model=job["model"], instruction="Help the user.", tools=[*toolsets])
    async with InMemoryRunner(agent) as runner:
        await runner.run_debug(job["prompt"])


asyncio.run(main())
