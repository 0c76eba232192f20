import { openai } from "@ai-sdk/openai";
import { Agent } from "@mastra/core/agent";
import { MCPClient } from "@mastra/mcp";
import type { Job } from "./job.d.mts";

const job: Job = JSON.parse(process.argv[2]);
const mcp = new MCPClient({
  servers: Object.fromEntries(
    job.servers.map(({ name, transport, command, args, env, url, headers }) => [
      name,
      transport === "stdio" ? { command, args, env } : { url: new URL(url), requestInit: { headers } },
    ]),
  ),
});

const model = openai(job.model.replace("openai/", ""));
const agent = new Agent({ name: "Assistant", instructions: "Help the user.", model, tools: await mcp.getTools() });
const result = await agent.generate(job.prompt, { maxSteps: 1000 });
console.log(result.text);
process.exit(0);
