import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { Agent, McpClient } from "@strands-agents/sdk";
import { OpenAIModel } from "@strands-agents/sdk/openai";
import type { Job } from "./job.d.mts";

const job: Job = JSON.parse(process.argv[2]);
const tools = job.servers.map(
  ({ transport, command, args, env, url, headers }) =>
    new McpClient({
      transport:
        transport === "stdio"
          ? new StdioClientTransport({ command, args, env })
          : new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }),
    }),
);

// The agent prints its own answer.
const agent = new Agent({ model: new OpenAIModel({ modelId: job.model }), tools });
await agent.invoke(job.prompt);
process.exit(0);
