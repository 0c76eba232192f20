import { InMemoryRunner, LlmAgent, MCPToolset } from "@google/adk";
import type { Job } from "./job.d.mts";

const job: Job = JSON.parse(process.argv[2]);
const tools = job.servers.map(
  ({ transport, command, args, env, url, headers }) =>
    new MCPToolset(
      transport === "stdio"
        ? { type: "StdioConnectionParams", serverParams: { command, args, env } }
        : { type: "StreamableHTTPConnectionParams", url, header: headers },
    ),
);

const agent = new LlmAgent({ name: "assistant", model: job.model, instruction: "Help the user.", tools });
const newMessage = { role: "user", parts: [{ text: job.prompt }] };
const runner = new InMemoryRunner({ agent, appName: "app" });
const session = await runner.sessionService.createSession({ appName: "app", userId: "user" });
for await (const event of runner.runAsync({ userId: "user", sessionId: session.id, newMessage })) {
  if (event.errorMessage) throw new Error(event.errorMessage);
  console.log(event.content?.parts?.[0]?.text ?? "");
}
process.exit(0);
