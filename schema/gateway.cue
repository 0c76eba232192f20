package schema

// A gateway is a program on the way from an app to its servers, or to its model. Its recipe has bridges or providers.
// The engine fills in run for each start.
#Gateway: {
	#Package

	run: #GatewayLaunch

	// The pairs of transports that it can join, on the app's side and on the server's. Each server gets its own process.
	bridges?: [...{app!: "stdio" | "http" | "sse", server!: "stdio" | "http" | "sse"}]
	// Where it listens, unless the app's side is stdio.
	path?: =~"^/"

	// Whom it can call for a model, each with the model to ask for if the study names none.
	providers?: [...{name!: string, model!: string}]
	// The providers whose apps it can serve. Default: all.
	takes?: [..."anthropic" | "openai" | "xai" | "google" | "other"]
	// As it is set up here, it keeps nothing from one request to the next. So one process may serve run after run.
	stateless?: bool

	// Rough CPU seconds that it adds to a run.
	cost?: number

	// These are as in an app's recipe.
	args!: [...string]
	env?: [string]:   string
	files?: [string]: string
}

#GatewayLaunch: {
	// These are as an app's.
	version!: string
	release!: int
	os!:      "linux" | "darwin"
	arch!:    "x64" | "arm64"
	home!:    string
	ca!:      string
	key!:     string

	// It listens on this port of 127.0.0.1, unless its transport is "stdio".
	port!: int
	// The address of the proxy, for a program that does not read HTTPS_PROXY.
	proxy!: string

	// For MCP: what it offers the app's side, and the server behind it. commandLine is that server's command for a shell.
	transport!:   "" | "stdio" | "http" | "sse"
	server!:      #Connection
	commandLine!: string

	// For the model.
	provider!: string
	model!:    string
}
