package schema

// A recipe says how to install and start an app. The engine fills in run for
// each start; a recipe declares `run: _` to refer to it.
#Recipe: {
	run: #Launch

	// The app's name in reports.
	title!: string
	// The npm packages whose versions are the app's releases.
	releases!: [...string]
	// The release that `audit` and `init` use unless told otherwise.
	tested?: [...string]

	// What npm installs: "name@version".
	package!: string
	// The program, within the package: the first of these that exists.
	// One that ends in ".br" is unpacked; one that ends in ".js" runs on Node.js.
	executables!: [...string]
	// Leave the package's optional dependencies out, for an app that needs none of them when headless.
	omitOptional?: bool

	// The files and folders from which the app takes machine-wide config. They are hidden from it.
	machineConfig?: [...=~"^/."]
	// Empty folders that the app makes in a fixed place. They are removed after a run that was not sealed.
	// namedLike is a pattern, such as "home/.app/chats/*", for folders of the run that have the same names.
	litter?: [...{in!: =~"^/.", namedLike!: string}]

	// A model's name must match the pattern. The hint tells the user what to write.
	models?: {pattern!: string, hint!: string}

	// Whose API the app calls. Live runs forward to that provider only.
	provider!: "anthropic" | "openai" | "xai" | "google"

	args!: [...string]
	// Added to HOME, PATH, TMPDIR, the proxy variables and NODE_EXTRA_CA_CERTS.
	env?: [string]: string
	// A path starts with "home/" or "work/".
	files?: [string]: string
	// The user's message, for an app that takes further messages on its standard input.
	stdin?: string
	// Text on standard output that ends a turn. In a line of JSON it counts only among
	// the top-level fields, where no server's text can stand. Default: the app exits.
	turnEnd?: string

	// The app holds its first request until its servers are ready.
	waits?: bool
	// Seconds that it waits for them when it has not been told to. After a resume, an app
	// with any patience is taken to have the servers that were ready before its first request.
	patience?: number
	// Rough CPU seconds for one run. Costly runs start first.
	cost?: number

	// The faults of an input schema that the app repairs, drops or passes on as its remote
	// flags say. An audit does not call such a tool lost.
	flagged?: [..."root-combinator" | "property-name"]
	// The size of an input schema past which the app strips it. An audit blames the size only then.
	schemaBytes?: int
	// The levels of an input schema that the app shows. Each property, list and union is one.
	schemaDepth?: int
	// Names that the app keeps for servers of its own. An audit calls no server by one.
	reservedNames?: [...string]

	// A request with tools is in the agent's loop, unless a header says otherwise:
	// each main pattern must match and no side pattern may. A missing header is "".
	main?: [string]: string
	side?: [string]: string
	// The answer to requests outside the loop.
	sideReply?: string
	// Harmless calls to pass a turn with; the first that is offered is used.
	// "$N" in the arguments becomes a counter.
	idle?: [...{name!: string, arguments!: {...}}]

	// What the app can do headless; other steps end as "unsupported".
	resumes?: bool
	picks?:   bool
	// With run.login set, args start the app's command that logs in to that server. It must open $BROWSER.
	logsIn?: bool
	// How the user interrupts a turn: with SIGINT, or with this text on the standard input.
	interrupt?: {signal!: true} | {stdin!: string}
	// The token count that, when a reply reports it, makes the app compact.
	fullContext?: int
	// For an app that asks for its summary in a request like any other: text in that
	// request's last message. form is the answer, with "$S" for the summary.
	summary?: {cue!: string, form!: string}
	subagent?: {
		tool!: string
		arguments!: {...}
		// The arguments that take the task and the subagent's type.
		taskField!: string
		typeField?: string
	}
}

#Launch: {
	version!: string
	// The version as one number, for ranges: 2.1.113 is 2_001_113.
	release!: int
	os!:      "linux" | "darwin"
	arch!:    "x64" | "arm64"

	// "" for the app's default.
	model!: string
	wait!:  bool
	// Leave the servers' tools unapproved.
	ask!: bool
	// The model is real: deny it the shell and file writing.
	live!: bool

	prompt!: string
	// Continue the last conversation.
	resume!: bool
	// More messages will follow in this process, if the recipe has stdin.
	more!: bool
	// The server that the user logs in to in place of typing.
	login?: string
	// The MCP prompt that the user picks in place of typing.
	pick?: {server!: string, name!: string, arguments!: [...{name!: string, value!: string}]}

	home!: string
	// The file that holds the proxy's certificate, and the dummy API key.
	ca!:  string
	key!: string
	servers!: [...{
		name!:      string
		transport!: "stdio" | "http" | "sse"
		command!:   string
		args!: [...string]
		url!: string
		// Present only if the study configures any.
		env?: [string]:     string
		headers?: [string]: string
	}]
}
