import asyncio
import json
import sys
from typing import Any

from google.adk.agents import LlmAgent
from google.adk.runners import InMemoryRunner
from google.adk.tools.mcp_tool import MCPToolset
from google.adk.tools.mcp_tool.mcp_session_manager import StdioConnectionParams, StreamableHTTPConnectionParams
from google.genai import types
from mcp import StdioServerParameters

job: dict[str, Any] = json.loads(sys.argv[1])


def connection(server: dict[str, Any]) -> StdioConnectionParams | StreamableHTTPConnectionParams:
    if server["transport"] == "stdio":
        process = StdioServerParameters(command=server["command"], args=server["args"], env=server.get("env"))
        return StdioConnectionParams(server_params=process)
    return StreamableHTTPConnectionParams(url=server["url"], headers=server.get("headers"))


async def main() -> None:
    toolsets = [MCPToolset(connection_params=connection(server)) for server in job["servers"]]
    agent = LlmAgent(name="assistant", model=job["model"], instruction="Help the user.", tools=[*toolsets])
    runner = InMemoryRunner(agent, app_name="app")
    session = await runner.session_service.create_session(app_name="app", user_id="user")
    message = types.Content(role="user", parts=[types.Part(text=job["prompt"])])
    async for event in runner.run_async(user_id="user", session_id=session.id, new_message=message):
        print(event.content)
    for toolset in toolsets:
        await toolset.close()


asyncio.run(main())
