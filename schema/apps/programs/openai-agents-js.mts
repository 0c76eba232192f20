import { Agent, MCPServerStdio, MCPServerStreamableHttp, run, setOpenAIAPI } from "@openai/agents";
import type { Job } from "./job.d.mts";

const job: Job = JSON.parse(process.argv[2]);
const { chatCompletions, useStructuredContent } = job.options;
if (chatCompletions) setOpenAIAPI("chat_completions");
const mcpServers = job.servers.map(({ name, transport, command, args, env, url, headers }) =>
  transport === "stdio"
    ? new MCPServerStdio({ name, command, args, env, useStructuredContent })
    : new MCPServerStreamableHttp({ name, url, requestInit: { headers }, useStructuredContent }),
);
await Promise.all(mcpServers.map((server) => server.connect()));

const agent = new Agent({ name: "Assistant", instructions: "Help the user.", model: job.model || undefined, mcpServers });
const result = await run(agent, job.prompt, { maxTurns: 1000 });
console.log(result.finalOutput);
process.exit(0);
