import asyncio
import json
import sys
from typing import Any

import httpx
from pydantic_ai import Agent
from pydantic_ai.mcp import MCPServer, MCPServerStdio, MCPServerStreamableHTTP
from pydantic_ai.models.openai import OpenAIModel
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.usage import UsageLimits

job: dict[str, Any] = json.loads(sys.argv[1])


def connection(server: dict[str, Any]) -> MCPServer:
    if server["transport"] == "stdio":
        return MCPServerStdio(server["command"], server["args"], env=server.get("env"))
    return MCPServerStreamableHTTP(server["url"], headers=server.get("headers"))


async def main() -> None:
    # The SDK's own HTTP client takes no proxy from the environment.
    model = OpenAIModel(job["model"].removeprefix("openai:"), provider=OpenAIProvider(http_client=httpx.AsyncClient()))
    agent = Agent(model, mcp_servers=[connection(server) for server in job["servers"]])
    async with agent.run_mcp_servers():
        result = await agent.run(job["prompt"], usage_limits=UsageLimits(request_limit=1000))
    print(result.output)


asyncio.run(main())
