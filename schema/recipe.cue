package schema

// A recipe says how to install and start an app. The engine fills in run for
// each start; a recipe declares `run: _` to refer to it.
#Recipe: {
	run: #Launch

	#Package

	// `audit` runs the tested releases unless it is told which.
	byDefault?: bool
	// For an SDK, in place of executables: the program that uses it. It needs a runtime, and can import the packages.
	program?: {name!: =~"^[A-Za-z0-9_-][A-Za-z0-9_@.-]*\\.[a-z]+$", text!: string}
	// The switches that a study may turn on without --trust, each with what it does. They arrive in run.options.
	options?: [string]: string

	// The files and folders from which the app takes machine-wide config. They are hidden from it.
	machineConfig?: [...=~"^/."]
	// The names that the app looks for in the folders above its own, besides .git, AGENTS.md and CLAUDE.md.
	// A run that can see the machine's folders is placed where none of them holds one.
	readsAbove?: [...string]
	// The app starts a server on loopback and talks to it. Landlock then leaves it the free ports from 32768 up.
	ownServer?: bool
	// Empty folders that the app makes in a fixed place. They are removed after a run that was not sealed.
	// namedLike is a pattern, such as "home/.app/chats/*", for folders of the run that have the same names.
	litter?: [...{in!: =~"^/.", namedLike!: string}]

	// A model's name must match the pattern. The hint tells the user what to write.
	models?: {pattern!: string, hint!: string}

	// Whose API the app calls. Live runs forward to that provider only.
	provider!: "anthropic" | "openai" | "xai" | "google" | "other"
	// The recipe does not deny a real model the shell, so there are no live runs. Nor are there with the provider "other".
	scriptedOnly?: bool
	// The transports that the recipe can configure. Default: all.
	transports?: [..."stdio" | "http" | "sse"]

	args!: [...string]
	// Added to HOME, PATH, TMPDIR, the proxy variables and NODE_EXTRA_CA_CERTS.
	env?: [string]: string
	// A path starts with "home/" or "work/". A file that starts with "#!" can be run.
	files?: [string]: string
	// The user's message, for an app that takes further messages on its standard input.
	stdin?: string
	// Text on standard output that ends a turn. In a line of JSON it counts only among
	// the top-level fields, where no server's text can stand. Default: the app exits.
	turnEnd?: string
	// Answers to the questions that an app with stdin prints as lines of JSON. when has values that such a line holds, by their paths.
	// "$ID" in stdin becomes the JSON value at the path id.
	answers?: [...{when!: [string]: string, id!: string, stdin!: string}]

	// The app holds its first request until its servers are ready.
	waits?: bool
	// Seconds that it waits for them when it has not been told to. After a resume, an app
	// with any patience is taken to have the servers that were ready before its first request.
	patience?: number
	// After a resume it has its servers' tools from before, and contacts a server only to use it.
	remembersTools?: bool
	// Rough CPU seconds for one run. Costly runs start first.
	cost?: number

	// The faults of an input schema that the app repairs, drops or passes on as its remote
	// flags say. An audit does not call such a tool lost.
	flagged?: [..."root-combinator" | "property-name" | "invalid"]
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
	// The app has no tools of its own, so a request without any is in the loop too.
	noOwnTools?: bool
	// The answer to requests outside the loop.
	sideReply?: string
	// Harmless calls to pass a turn with; the first that is offered is used.
	// "$N" in the arguments becomes a counter.
	idle?: [...#Call]

	// The app's own tools that lead to a server's, where dyetrace does not know them by their form.
	way?: #Way
	// The call that ends a turn, for an app that asks again until the model has made it.
	closing?: #Call
	// A pattern whose one group is the conversation's id in the app's output. It arrives in run.conversation.
	conversation?: string

	// Where the app looks for instruction files, skills and hooks. Without it, the app gets only a workspace's exact paths.
	workspace?: #Places

	// How a person works the app's own interface, when run.terminal is set.
	terminal?: #Terminal

	// What the app can do; other steps end as "unsupported".
	resumes?: bool
	picks?:   bool
	// With run.login set, args start the app's command that logs in to that server. It must open $BROWSER.
	logsIn?: bool
	// How the user interrupts a turn: with SIGINT, or with this text on the standard input.
	interrupt?: {signal!: true} | {stdin!: string}
	// The token count that, when a reply reports it, makes the app compact.
	fullContext?: int
	// It looks at that count only between turns, so the step compact ends the turn and the user asks it to go on.
	compactsBetweenTurns?: bool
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

// What is installed for an app or a gateway.
#Package: {
	// Its name in reports.
	title!: string
	// The packages whose versions are its releases.
	releases!: [...string]
	// The releases that its bare name stands for, and that `audit` uses: the newest of each line to pass `apps check`.
	tested?: [...string]
	// The size of a tested release once it is installed.
	megabytes?: int

	// What is installed: "name@version" from npm or, with a Python runtime, "name==version" from PyPI.
	package!: string
	// Further packages, each with an exact version.
	packages?: [...string]
	// What stands in their place when a release gets the packages of a day: each with the range that fits the release,
	// such as "zod@^4" or "mcp<2". Without it, a recipe with packages is installed by date only if an agent has asOf.
	packagesByDate?: [...string]
	// The packages that may speak MCP for an SDK. Reports name the version of each that is installed.
	mcpLibraries?: [...string]
	// Set for a release that is known not to work, which is then refused. nearest is the closest one that does.
	cannotDrive?: {because!: string, nearest!: string}
	// An exact release of Node.js, or a version of Python, such as "3.12".
	// Default: a script runs on the user's Node.js.
	runtime?: {node!: string} | {python!: string}
	// What is started, within the package or Python's environment: the first of these that exists.
	// One that ends in ".br" is unpacked; one that ends in ".js", ".mjs" or ".cjs" runs on Node.js.
	executables?: [...string]
	// Leave the package's optional dependencies out, for an app that needs none of them when headless.
	omitOptional?: bool
}

#Places: {
	// Paths start at the working folder, the home folder and the plugin's folder. A part that has none is not given to the app.
	project?: #Place
	user?:    #Place
	plugin?: {
		#Place

		// It starts with "home/". "$NAME" is the plugin's.
		folder!: =~#"^home/.*\$NAME"#
		lacks?: [..."hooks" | "servers"]
	}
	// A project's further files that the app takes instructions from, which an audit copies: a path, "**/NAME" or "FOLDER/**".
	instructionFiles?: [...string]
	// The events that the app has hooks for, each with what a hook prints. "$TEXT" is the text, as JSON if it stands in double quotes.
	hooks?: {start?: string, prompt?: string, tool?: string}
	// The calls that load the skill "$NAME", and that read a file. "$PATH" is the file's, and "$QUOTED" the same for a shell.
	load?: #Call
	read?: #Call
	// What the user types to invoke the skill "$NAME" with "$ARGS". It arrives in run.prompt, and its parts in run.invoke.
	invoke?: string
	// Remote flags that are off unless the app's maker turns them on. One decides on the files of a name or, without file, on skills over MCP.
	flags?: [...{name!: string, file?: string}]
}

#Place: {instructions?: string, skills?: string}

// The patterns are regular expressions for the screen, in which ^ and $ match at each line.
#Terminal: {
	// The input line takes a message, unless busy matches too: then a turn is under way.
	ready!: string
	busy?:  string
	// Enters run.prompt, run.pick or, if the app has mentions, run.mention.
	say!:      #Keys
	mentions?: bool
	// Ends the app, so that it can be resumed.
	quit?:      #Keys
	interrupt?: #Keys
	// The app's own command to compact the conversation.
	compact?: #Keys
	// The dialog that asks whether a call may be made.
	approval?: #Dialog
	// The dialog for a server's form. Its yes fills in run.form.
	form?: #Dialog
	// Screens that stand in the way, with the keys that close them.
	notices?: [...{shows!: string, keys!: #Keys}]
}

#Dialog: {shows!: string, yes!: #Keys, no!: #Keys}

// Each waits until the app has dealt with the one before. The user's own words belong in paste, which no app takes for keys.
#Keys: [...{paste!: string} | {type!: string} | {wait!: string} | {
	press!: "enter" | "escape" | "tab" | "space" | "backspace" | "up" | "down" | "left" | "right" | "ctrl+c" | "ctrl+d"
	// Press it again for as long as the screen has this pattern.
	while?: string
}]

// A call to one of the app's own tools.
#Call: {name!: string, arguments!: {...}}

// A way counts only in a request that offers its tools. In the strings of a call's arguments, the words with "$"
// are replaced. A string that is only "$NAMES" becomes a list, and one that is only "$ARGUMENTS" an object.
#Way: {
	// The well-known ways that the app uses, each with its limits. {} is for an app that declares all tools in its requests, or whose
	// search is described below. If this is left out, each form is recognised by its tools' names, and gets cautious limits.
	forms?: {
		// A script looks tools up in ALL_TOOLS, as in Codex. One search prints at most this many bytes of definitions.
		exec?: bytes!: int & >0
		// A script calls search() and returns what it found, as in OpenCode 2.
		execute?: bytes!: int & >0
		// search_tool finds at most this many tools, and use_tool calls one, as in Grok Build.
		searchAndUse?: tools!: int & >1
		// A search for "select:NAME" loads at most this many of the tools that a message names, as in Claude Code.
		select?: tools!: int & >0
		// The tool_search of the Responses API.
		toolSearch?: {}
	}

	// Looks for a tool that no request has named: by "$WORDS", by the regular expression "$PATTERN", or by its "$SERVER".
	search?: #Call
	// Gets the definitions of named tools, "$NAMES", at most atOnce of them. Default: one.
	load?:   #Call
	atOnce?: int & >0
	// The most bytes of definitions that one load may print. Default: 16,000.
	bytes?: int & >0
	// Calls a tool that the request does not declare: "$NAME" with "$ARGUMENTS".
	call?: #Call

	// The rest are regular expressions. This one finds a tool's name in a message or a result,
	// with the group "name" and, if it has one, "description".
	named?: string
	// If names stand only in certain lists, this finds each: the group "list" and, if its names lack their start, "prefix".
	namedIn?: string
	// A definition in a result: the group "json", with an object as in any model API, or
	// the groups "name", "description" and "declaration", which is TypeScript.
	defined?: string
	// A result of search or load that is no error and is not cut. Only such a result shows that a tool is missing.
	complete?: string
	// A place where a request shows that the app has a server's tools, with the group "name".
	server?: string

	// The tools for resources, with "$SERVER" and, for read, "$URI".
	resources?: #Call
	templates?: #Call
	read?:      #Call
}

#Launch: {
	version!: string
	// The version as one number, for ranges: 2.1.113 is 2_001_113. That of "latest" is higher than any other.
	release!: int
	os!:      "linux" | "darwin"
	arch!:    "x64" | "arm64"

	// "" for the app's default.
	model!: string
	wait!:  bool
	// Leave the servers' tools unapproved.
	ask!: bool
	// Start the app's own interface, in which the user types the message.
	terminal!: bool
	// The model is real: deny it the shell, file writing, fetching and the provider's search tools.
	live!: bool
	// The options that the study has turned on.
	options!: [string]: true

	prompt!: string
	// Continue the last conversation.
	resume!: bool
	// Its id, if the recipe has a pattern for it; else "".
	conversation!: string
	// More messages will follow in this process, if the recipe has stdin.
	more!: bool
	// The server that the user logs in to in place of typing.
	login?: string
	// The MCP prompt that the user picks in place of typing.
	pick?: {server!: string, name!: string, arguments!: [...{name!: string, value!: string}]}
	// The resource that the user mentions in place of typing.
	mention?: {server!: string, name!: string, uri!: string}
	// The skill that the user invokes.
	invoke?: {name!: string, args!: string}
	// The fields of a server's form, in order. index is the place of a choice among its options.
	form!: [...{name!: string, kind!: "text" | "boolean" | "choice", value!: string, index!: int}]

	home!: string
	// /tmp is the machine's own, or closed to the app, so the app must keep nothing there.
	shared!: bool
	// The file that holds the proxy's certificate, and the dummy API key.
	ca!:  string
	key!: string
	// The servers that no plugin brings.
	servers!: [...#Connection]

	// The run has a workspace, so its user has trusted the folder and allowed skills.
	furnished!: bool
	// The hooks for the user's own config.
	hooks?: [...#Hook]
	// The plugins to install. Their instructions, skills and files are in folder already.
	plugins?: [...{name!: string, folder!: string, hooks?: [...#Hook], servers?: [...#Connection]}]
}

// command is a line for a shell.
#Hook: {event!: "start" | "prompt" | "tool", command!: string}

#Connection: {
	name!:      string
	transport!: "stdio" | "http" | "sse"
	command!:   string
	args!: [...string]
	url!: string
	// Present only if the study configures any.
	env?: [string]:     string
	headers?: [string]: string
}
