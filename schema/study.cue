// Package schema is the dyetrace study language. Every study is checked
// against #Study, so importing this package is optional.
package schema

#Study: {
	title!:    string
	question?: string
	agents!: [string]:     #Agent
	servers?: [string]:    #Server
	workspaces?: [string]: #Workspace
	scenarios!: [string]:  #Scenario
	// Recipes for apps that are not built in, and changes to single fields of those that are. They need --trust.
	apps?: [string]: #Recipe
	// The same for gateways.
	gateways?: [string]: #Gateway
}

// An agent is one release of one app, set up in one way.
#Agent: {
	// A name that `dyetrace apps` lists, or one from apps.
	app!: string
	// Exact, or "latest"; results hold the exact one.
	version!: string
	// The client's other packages and dependencies are those of the end of this UTC day, such as "2026-08-21".
	// Default: the day of the release or, if that is later, of a pin. A tested release has its recipe's packages.
	asOf?: string
	// Exact versions for packages that the client depends on, by name.
	pins?: [string]: string
	// Default: the app's own.
	model?: string
	// Whether the app is told to wait for its servers, where it can be told. Default: true.
	wait?: bool
	// "terminal" runs the app's own interface, with a scripted user at it. Default: "headless".
	interface?: "headless" | "terminal"
	// With "ask", the servers' tools are not approved beforehand. In the terminal the user
	// then approves each call, and headless nobody does. Default: "allow".
	approval?: "allow" | "ask"
	// The switches that the app's recipe offers, such as forwardInstructions. Default: all are off.
	options?: [string]: bool
	// The programs that stand between the app and its servers or its model, those nearest to the app first.
	through?: [...#Hop]
	// The agent runs only when it is chosen, by its name or as one of the groups "all", "apps" and "sdks".
	extra?: bool

	// Further arguments, variables and files. They need --trust.
	args?: [...string]
	env?: [string]: string
	// A path starts with "home/" or "work/". Where the recipe writes the same
	// file, JSON is merged into it and other text is put before it.
	files?: [string]: string
	// Replies to requests that are not for the model, such as for remote flags, by host and path:
	// "api.example.com/flags/*". "*" matches within one name. Any other such request gets a 404.
	// They need --trust, and a run in which the app never asks for one is an error.
	remote?: [string]: {
		// Default: 200.
		status?: int & >=200 & <600
		// Sent as JSON. Default: {}.
		body?: _
	}
}

#Hop: {
	// A name that `dyetrace apps` lists as a gateway, or one from gateways.
	gateway!: string
	// These three are as an agent's.
	version!: string
	asOf?:    string
	pins?: [string]: string
	// What a gateway for MCP offers on the app's side. Default: the first that its recipe has for the other side.
	transport?: "stdio" | "http" | "sse"
	// Whom a gateway for the model calls, and for which model. Default: the first provider of its recipe, with that one's model.
	provider?: string
	model?:    string
}

// A server's shape is MCP's own JSON under MCP's own field names, sent as written.
#Server: {
	// A file from `dyetrace record`, or a saved tools/list reply, to start from.
	// The other fields override it.
	recording?: string

	instructions?: string
	serverInfo?:   _
	// Default: what the server has.
	capabilities?: _
	tools?: [string]:             #Tool
	prompts?: [string]:           #Prompt
	resources?: [string]:         #Resource
	resourceTemplates?: [string]: #ResourceTemplate
	// Served with the extension io.modelcontextprotocol/skills.
	skills?: [string]: #Skill
	// Generated tools and skills, listed before the named ones.
	fillerTools?:  int & >=0
	fillerSkills?: int & >=0

	// Default: "stdio".
	transport?: "stdio" | "http" | "sse"
	pageSize?:  int & >0
	// Speak this version only. Default: both initialize and server/discover.
	protocolVersion?: "2024-11-05" | "2025-03-26" | "2025-06-18" | "2025-11-25" | "2026-07-28"
	// A duration such as "1.5s" before each answer to a method. "initialize" covers
	// server/discover too. "start" holds every answer until that long after first contact.
	delay?: [string]: string
	// Whether a change of the tool list sends list_changed. Default: true.
	notify?: bool

	// What the server does besides answering.
	on?: [...#Trigger]
	// Items, such as "tools/ask", that are listed only for some clients, or for all but some.
	onlyFor?: [string]: #Audience
	notFor?: [string]:  #Audience
	// They go into the server's entry in the app's config: env for "stdio", and headers for "http" and "sse".
	env?: [string]:     string
	headers?: [string]: string
	// What an "http" server demands of each request: one of these.
	auth?: {
		// This token. The app sends it only if headers says so.
		bearer?: string
		// A token from the server's own authorisation server.
		oauth?: {
			// How long an access token lasts. Default: "1h".
			expiresIn?: string
			// Whether a refresh token comes with it. Default: true.
			refresh?: bool
			// Whether the user logs in before the prompt, with the app's own command. Default: true.
			login?: bool
		}
	}
}

// Clients, by what they say of themselves. Each field must match.
#Audience: {
	// The client's name. "*" matches any part of it.
	client?: string
	// Capabilities that it declares, such as {elicitation: {}}.
	capabilities?: {...}
}

// A trigger has one of call, method and start. Its actions come before the answer.
#Trigger: {
	// A tool of this server.
	call?: string
	// A request or a notification of the app's. "initialize" covers server/discover too.
	method?: string
	// The first message to each process of a stdio server, or each handshake with any other.
	start?: true
	// Only this time in the run, from 1. Default: every time.
	nth?: int & >0
	do!: [...#Action]
}

// One verb an action. A struct is the message's parameters in MCP's own JSON, sent as written.
#Action: {
	// A duration, such as "1.5s".
	wait?: string
	// It gets the request's token, and a count unless it has one. It is skipped if the app asked for no progress.
	progress?: {...}
	// The level is "info" unless it has one.
	log?: {...}
	ping?: true
	// Sends list_changed.
	changed?: "tools" | "prompts" | "resources"
	// Says that this resource is updated, if the app has subscribed to it.
	updated?: string
	// Answers now. The other actions follow the answer.
	answer?: true

	// These ask the client, and wait for its answer. In 2026-07-28 they are an input_required result.
	// An elicitation is a form unless it has a url.
	elicit?: {...}
	sample?: {...}
	roots?: true
	// Answers a call with a task, if the app takes one. The other actions are the task's work.
	task?: {...}

	// A stdio server's process ends with this status.
	exit?: int & >=0 & <256
	// Never answers.
	hang?: true
	// Closes the response's connection, or a stdio server's output.
	drop?: true
	// Sends this line in place of a JSON-RPC message.
	write?: string
	// Answers with this HTTP status, and with body and headers.
	status?: int & >=200 & <600
	body?:   string
	headers?: [string]: string
	// Later requests of this HTTP session get a 404.
	forget?: true
	// All access tokens stop working.
	expire?: true

	// Repeats progress, log or ping so many times, with this pause after each.
	times?: int & >0 & <=10_000
	every?: string
	// How long the server waits for the answer to ping, elicit, sample or roots, before it cancels its request. Default: "1m".
	timeout?: string
}

// What tools, prompts, resources and templates share. Fields that are not
// named in this file go into the list entry as they are.
#Item: {
	description?: string
	// The whole list entry, with nothing added: any JSON.
	raw?: _
	// Leaves out an item of the recording.
	omit?: bool
	// The result of calling, getting or reading the item: any JSON.
	result?: _
	// A JSON-RPC error in place of the result: any JSON.
	error?: _
	// Answers chosen by arguments. The first case whose arguments were all sent wins.
	cases?: [...#Case]
	...
}

#Case: {
	when!: {...}
	result?: _
	error?:  _
}

// The default result is one short text block.
#Tool: {
	#Item

	// Default: an object with no properties.
	inputSchema?: _
	// The tool joins or leaves the list once that other tool has been called.
	addedBy?:   string
	removedBy?: string
}

#Prompt: {
	#Item

	// One user message; {{name}} stands for an argument.
	text?: string
}

#Resource: {
	#Item

	// Required, unless the recording has it.
	uri?:      string
	mimeType?: string
	text?:     string
	blob?:     string // base64
}

#ResourceTemplate: {
	#Item

	// Required, unless the recording has it.
	uriTemplate?: string
	mimeType?:    string
	text?:        string
	blob?:        string // base64
}

// A workspace is the instruction files, skills and hooks that an app finds when it starts.
// Markdown and text files need no --trust, unless they ask for a command or import a file from outside.
#Workspace: {
	// Whose it is: the project's, the user's, or a plugin's that the user has installed. Default: "project".
	scope?: "project" | "user" | "plugin"
	// It goes into the file that each app reads, such as CLAUDE.md or AGENTS.md.
	instructions?: string | bytes
	// They go into the folder in which each app looks for skills. A name with a slash, such as ".claude/skills/refunds", is an exact path.
	skills?: [string]: #Skill
	// Generated skills, with descriptions of about 200 characters.
	fillerSkills?: int & >=0
	// Files at exact paths within the project, the user's home or the plugin. A SKILL.md among them is a skill, named by its folder's path.
	files?: [string]: string | bytes
	// Symbolic links, each to one of those files or to a folder of them. Both paths start at the same folder.
	links?: [string]: string
	// What a hook prints at the start, at each prompt, and after each tool. A list makes several hooks.
	hooks?: {
		start?: string | [...string]
		prompt?: string | [...string]
		tool?: string | [...string]
	}
	// For a plugin: the study's servers that it brings, in place of the user's config.
	servers?: [...string]
}

#Skill: {
	description?: string
	body?:        string
	// Further fields of the front matter.
	frontmatter?: {...}
	// The whole SKILL.md as it was saved, in place of those three.
	text?: string | bytes
	// Further files, by their paths within the skill's folder.
	files?: [string]: string | bytes
}

// A marker puts a unique word into one string of a server or a workspace.
#Marker: {
	// The string's path: "shop/instructions", "shop/tools/lookup/description",
	// "shop/tools/lookup/result/content/0/text", "shop/on/0/do/1/log/data",
	// "repo/instructions", "repo/skills/refunds/body", "repo/files/docs/AGENTS.md", "repo/hooks/start". "*" matches every name.
	in!: string
	// Where the word begins in the final string, in code points. Default: "start".
	at?: "start" | "end" | int & >=0
	// Pads the final string, markers included, to this many code points.
	length?: int & >0
	// The padding encodes its own position, so one run shows which ranges survive.
	// Only "lines" holds white space. Default: "ascii".
	fill?: "ascii" | "cjk" | "emoji" | "lines"
	// Your own words in place of the generated one.
	text?: string
	// What a page calls it. Default: its name.
	title?: string
	// Also finds the largest length, up to this marker's, at which the string arrives whole. That takes
	// up to about 25 further runs. A scenario can search for one marker.
	search?: bool
}

// What the scripted model does next, whichever way the app offers it. One verb a step.
#ModelStep: {
	// "server/tool": get its definition shown, searching if the app defers it.
	// "server/*" finds every tool.
	find?: string
	// "server/tool": find it if needed, call it, take in the whole result.
	call?: string
	// For call and pick.
	arguments?: {...}
	// Several calls in one message of the model's.
	together?: [...{call!: string, arguments?: {...}, as?: string}]
	// "server": list its resources, or its resource templates.
	resources?: string
	templates?: string
	// "server/resource", or "server/template" with a uri.
	// Or a workspace's file, as a marker names it: "repo/files/docs/notes.md".
	read?: string
	uri?:  string
	// "workspace/skill" or "server/skill": load it in the app's own way.
	skill?: string
	// The step's name in observations. Default: its verb, then "call2", "call3" and so on.
	as?: string
}

#Step: {
	#ModelStep

	// For call: the user interrupts the app once the server has the call. That ends the turn.
	interrupt?: true
	// For call, in the terminal: the user refuses to approve it.
	refuse?: true
	// For call, in the terminal: the user fills in the server's form, with a value for each field. Default: "decline".
	form?: "decline" | {[string]: string | number | bool}
	// The user's next message.
	say?: string
	// The user quits the app, resumes the conversation and says this.
	resume?: string
	// "server/prompt": the user picks an MCP prompt.
	pick?: string
	// "server/resource", or "server/template" with a uri: the user mentions it, in the terminal.
	mention?: string
	// "workspace/skill" or "server/skill": the user invokes it, and types args after its name.
	invoke?: string
	args?:   string
	// The model reports a full context, so that the app compacts it.
	// With "command" the user gives the app's own command, in the terminal, and then asks it to go on.
	compact?: true | "command"
	// The model starts a subagent, which takes these steps.
	subagent?: [...#ModelStep]
	// The subagent's type. Default: the app's general one.
	type?: string
}

#Scenario: {
	// For readers of a report: a heading, and the address of what the scenario is about, such as a bug report.
	title?:  string
	source?: =~#"^https?://\S+$"#
	// Default: all.
	agents?: [...string]
	// Default: all. The app gets them in this order.
	servers?: [...string]
	workspaces?: [...string]
	// Tools that the servers do not list in this scenario, as "server/tool".
	omit?: [...string]
	markers?: [string]: #Marker
	prompt!: string
	script?: [...#Step]
	// Default: 1.
	repeats?: int & >0
	// The question is what a model chooses. Without --live the scenario is skipped.
	live?: bool
	// The marker that is to steer a live model. If it never arrives in a scripted run, the live runs are not paid for.
	hint?: string
	// A run's deadline. Default: "2m", and "10m" for a live run.
	timeout?: string
	// The costlier observations. One that a want names is taken anyway.
	measure?: [..."texts" | "tokens"]
	expect?: [string]:    #Expectation
	questions?: [string]: #Question
}

// Something that a scenario settles. Reports, histories and the atlas print its answers.
// Scenarios that ask in the same words share one tally.
#Question: {
	// The heading under which it stands, such as "Results".
	topic?: string
	ask!:   string
	// With "gateways", an answer is counted for the agent's one gateway, and not for its client. Default: "clients".
	about?: "clients" | "gateways"
	// An atlas shows the questions with the same title as one table: a column for each, and a row for each client.
	table?: {title!: string, column!: string}
	// What a reader should know besides, whatever the answer.
	note?: string
	// Default: the scenario's.
	agents?: [...string]
	// Steps without which a run has no answer: one that is unsupported or skipped makes it "not measured".
	needs?: [...string]
	// Each answer in words, with the constraint under which it holds. Exactly one must hold for each run.
	// A name in braces, such as {kept}, quotes the field of that name in the constraint.
	answers!: [string]: #Observed
}

#Expectation: {
	// Default: the scenario's.
	agents?: [...string]
	// Any CUE constraint on what a run observed.
	want!: #Observed
	// The share of valid runs that must satisfy it. Default: all.
	// A number is a minimum. A bound, such as >=0.8, is judged in live runs by
	// the rate's 95% interval.
	rate?: number
	// Another scenario, in which the want must hold less often than in this one.
	beats?: string
	// The comparison uses a sequential test, and its live runs stop once that has decided.
	sequential?: bool
}
