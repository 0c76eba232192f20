import asyncio
import json
import sys
from typing import Any

from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.sessions import Connection
from langgraph.prebuilt import create_react_agent

job: dict[str, Any] = json.loads(sys.argv[1])


def connection(server: dict[str, Any]) -> Connection:
    if server["transport"] == "stdio":
        return {"transport": "stdio", "command": server["command"], "args": server["args"], "env": server.get("env")}
    return {"transport": "streamable_http", "url": server["url"], "headers": server.get("headers")}


async def main() -> None:
    client = MultiServerMCPClient({server["name"]: connection(server) for server in job["servers"]})
    agent = create_react_agent(job["model"], await client.get_tools())
    result = await agent.ainvoke({"messages": [{"role": "user", "content": job["prompt"]}]}, {"recursion_limit": 1000})
    print(result["messages"][-1].content)


asyncio.run(main())
