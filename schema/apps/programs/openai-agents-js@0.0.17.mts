import { Agent, MCPServerStdio, MCPServerStreamableHttp, run, setOpenAIAPI, withTrace } from "@openai/agents";
import type { Job } from "./job.d.mts";

const job: Job = JSON.parse(process.argv[2]);
if (job.options.chatCompletions) setOpenAIAPI("chat_completions");
const mcpServers = job.servers.map(({ name, transport, command, args, env, url, headers }) =>
  transport === "stdio"
    ? new MCPServerStdio({ name, command, args, env })
    : new MCPServerStreamableHttp({ name, url, requestInit: { headers } }),
);
await Promise.all(mcpServers.map((server) => server.connect()));

const agent = new Agent({ name: "Assistant", instructions: "Help the user.", model: job.model || undefined, mcpServers });
const result = await withTrace("Assistant", () => run(agent, job.prompt, { maxTurns: 1000 }));
console.log(result.finalOutput);
process.exit(0);
