import { Agent } from "@mastra/core/agent";
import { MCPClient } from "@mastra/mcp";
import type { Job } from "./job.d.mts";

const job: Job = JSON.parse(process.argv[2]);
const { forwardInstructions } = job.options;
const mcp = new MCPClient({
  servers: Object.fromEntries(
    job.servers.map(({ name, transport, command, args, env, url, headers }) => [
      name,
      transport === "stdio"
        ? { command, args, env, forwardInstructions }
        : { url: new URL(url), requestInit: { headers }, forwardInstructions },
    ]),
  ),
});

const tools = await mcp.listTools();
const agent = new Agent({ id: "assistant", name: "Assistant", instructions: "Help the user.", model: job.model, tools });
const result = await agent.generate(job.prompt, { maxSteps: 1000 });
console.log(result.text);
process.exit(0);
