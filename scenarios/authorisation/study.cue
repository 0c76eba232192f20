import "list"

title:    "Can an app get into a server that demands authorisation?"
question: "A bearer token in a header, and OAuth with a token that stops working."

agents: {
	claude: {app: "claude-code", version: "2.1.301"}
	codex: {app: "codex", version: "0.161.0"}
	gemini: {app: "gemini-cli", version: "0.61.0"}
	grok: {app: "grok-build", version: "1.0.41"}
	opencode1: {app: "opencode", version: "1.18.34"}
	opencode2: {app: "opencode", version: "2.1.2"}
}

servers: [string]: {
	transport: "http"
	tools: {
		ship: description:  "Ship one order."
		count: description: "Count the stock."
	}
}
scenarios: [Name=string]: {
	servers: [Name]
	markers: counted: in: "\(Name)/tools/count/result/content/0/text"
	prompt: "Ship order 7, then count the stock."
	script: [{call: "\(Name)/ship"}, {call: "\(Name)/count"}]
}

servers: bearer: {
	auth: bearer: "open-sesame"
	headers: {Authorization: "Bearer open-sesame", "X-Tenant": "north"}
}
scenarios: bearer: title: "A server that needs a token in a header"
scenarios: bearer: expect: "the configured headers arrive, and the calls work": want: {
	servers: bearer: headers: {authorization: "Bearer open-sesame", "x-tenant": "north"}
	markers: counted: seen: true
}

// The token stops working between the two calls, long before the time that the app was given for it.
servers: oauth: {
	auth: oauth: expiresIn: "1h"
	on: [{call: "ship", do: [{answer: true}, {wait: "2s"}, {expire: true}]}]
}
scenarios: oauth: title: "A server with OAuth"
scenarios: oauth: expect: {
	"the app registers and logs in, and after a 401 it refreshes and repeats the call": {
		agents: ["claude", "codex", "opencode1", "opencode2"]
		want: {
			servers: oauth: {login: "done", auth: list.Contains("register") & list.Contains("refresh"), retries: 1}
			markers: counted: seen: true
		}
	}
	"the app has no command to log in with": {agents: ["gemini", "grok"], want: {servers: oauth: login: "unsupported", markers: counted: untried: true}}
}
