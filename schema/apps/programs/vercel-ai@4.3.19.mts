import { openai } from "@ai-sdk/openai";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { experimental_createMCPClient, generateText, type ToolSet } from "ai";
import { Experimental_StdioMCPTransport } from "ai/mcp-stdio";
import type { Job } from "./job.d.mts";

const job: Job = JSON.parse(process.argv[2]);
const tools: ToolSet = {};
for (const { transport, command, args, env, url, headers } of job.servers) {
  const client = await experimental_createMCPClient({
    transport:
      transport === "stdio"
        ? new Experimental_StdioMCPTransport({ command, args, env })
        : new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }),
  });
  Object.assign(tools, await client.tools());
}

const result = await generateText({ model: openai(job.model), tools, prompt: job.prompt, maxSteps: 1000 });
console.log(result.text);
process.exit(0);
