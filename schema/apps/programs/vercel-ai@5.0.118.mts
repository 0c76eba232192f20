import { experimental_createMCPClient } from "@ai-sdk/mcp";
import { Experimental_StdioMCPTransport } from "@ai-sdk/mcp/mcp-stdio";
import { openai } from "@ai-sdk/openai";
import { generateText, stepCountIs, type ToolSet } from "ai";
import type { Job } from "./job.d.mts";

const job: Job = JSON.parse(process.argv[2]);
const tools: ToolSet = {};
for (const { transport, command, args, env, url, headers } of job.servers) {
  const client = await experimental_createMCPClient({
    transport: transport === "stdio" ? new Experimental_StdioMCPTransport({ command, args, env }) : { type: "http", url, headers },
  });
  Object.assign(tools, await client.tools());
}

const model = job.options.chatCompletions ? openai.chat(job.model) : openai(job.model);
const result = await generateText({ model, tools, prompt: job.prompt, stopWhen: stepCountIs(1000) });
console.log(result.text);
process.exit(0);
