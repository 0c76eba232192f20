// What a recipe gives its program, as JSON in the first argument.
export interface Job {
  prompt: string;
  // "" for the SDK's own default.
  model: string;
  servers: Server[];
  options: Record<string, true | undefined>;
}

export interface Server {
  name: string;
  transport: "stdio" | "http";
  command: string;
  args: string[];
  env?: Record<string, string>;
  url: string;
  headers?: Record<string, string>;
}
