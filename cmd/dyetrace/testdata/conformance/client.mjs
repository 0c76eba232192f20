// The client that the MCP conformance suite starts. It only chooses the flags of `dyetrace record` for a scenario.
import { execFileSync, spawnSync } from "node:child_process";

const command = ["record", "--url", process.argv.at(-1)];
const call = (tool, args = {}) => `--call=${tool}=${JSON.stringify(args)}`;
const record = (...flags) => JSON.parse(execFileSync("dyetrace", [...command, ...flags]));
const listedTools = () => record().lists.tools.flatMap((page) => page.tools);
const callEveryTool = (...flags) => record(...flags, ...listedTools().map((tool) => call(tool.name)));

const scenarios = {
  "initialize": () => record(),
  "tools_call": () => record(call("add_numbers", { a: 2, b: 3 })),
  "elicitation-sep1034-client-defaults": () => record("--elicitation", call("test_client_elicitation_defaults")),
  "sse-retry": () => record(call("test_reconnection")),
  "request-metadata": () => record("--elicitation"),
  "sep-2322-client-request-state": () => callEveryTool("--elicitation"),
  "http-standard-headers": () => callEveryTool(),
  "http-custom-headers": () => {
    const { toolCalls } = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT);
    record(...toolCalls.map((wanted) => call(wanted.name, wanted.arguments)));
  },
  // Every tool is asked for, so it is dyetrace that has to refuse the invalid ones.
  "http-invalid-tool-headers": () => {
    for (const tool of listedTools()) {
      spawnSync("dyetrace", [...command, call(tool.name, { region: "north" })], { stdio: ["ignore", "ignore", "inherit"] });
    }
  },
  "json-schema-ref-no-deref": () => record(),
  // The schema that goes back to the server is the one in the recording.
  "json-schema-2020-12-preservation": () => {
    const { inputSchema } = listedTools().find((tool) => tool.name === "json_schema_2020_12_tool");
    record(call("json_schema_echo", { schema: inputSchema }));
  },
};

// The user's browser is a program that follows the login page's redirect.
const logIn = () => {
  const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
  process.env.BROWSER = `'${process.execPath}' -e 'fetch(process.argv[1])'`;
  process.env.DYETRACE_CLIENT_SECRET = context.client_secret ?? "";
  record(`--client-id=${context.client_id ?? ""}`, call("test-tool"));
};

(scenarios[process.env.MCP_CONFORMANCE_SCENARIO] ?? logIn)();
