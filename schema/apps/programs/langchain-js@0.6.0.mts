import { createReactAgent } from "@langchain/langgraph/prebuilt";
import { MultiServerMCPClient } from "@langchain/mcp-adapters";
import { ChatOpenAI } from "@langchain/openai";
import type { Job } from "./job.d.mts";

const job: Job = JSON.parse(process.argv[2]);
const client = new MultiServerMCPClient({
  mcpServers: Object.fromEntries(
    job.servers.map(({ name, transport, command, args, env, url, headers }) => [
      name,
      transport === "stdio" ? { command, args, env } : { url, headers },
    ]),
  ),
});

const agent = createReactAgent({ llm: new ChatOpenAI({ model: job.model }), tools: await client.getTools() });
const result = await agent.invoke({ messages: [{ role: "user", content: job.prompt }] }, { recursionLimit: 1000 });
console.log(result.messages.at(-1)?.text);
process.exit(0);
