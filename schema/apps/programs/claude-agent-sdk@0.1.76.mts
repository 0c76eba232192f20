import { query, type Options } from "@anthropic-ai/claude-agent-sdk";
import type { Job } from "./job.d.mts";

const job: Job = JSON.parse(process.argv[2]);
const options: Options = {
  model: job.model || undefined,
  mcpServers: Object.fromEntries(
    job.servers.map(({ name, transport, command, args, env, url, headers }) => [
      name,
      transport === "stdio" ? { command, args, env } : { type: "http", url, headers },
    ]),
  ),
  allowedTools: job.servers.map(({ name }) => `mcp__${name.replace(/[^\w-]/g, "_")}`),
};

for await (const message of query({ prompt: job.prompt, options })) {
  if (message.type === "result" && message.subtype === "success") console.log(message.result);
}
