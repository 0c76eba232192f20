package schema

// What one run observed. In a result every field is present and concrete.
#Observed: {
	markers?: [string]: #MarkerSeen
	// The named tools, by "server/tool".
	tools?: [string]: #ToolSeen
	// All tools, fillers included, by how they were offered.
	toolCounts?: {upfront?: uint, deferred?: uint, unreachable?: uint, unknown?: uint}
	// The named skills, by "workspace/skill" or "server/skill", and all skills by how they were listed. Both are absent if there is no skill.
	skills?: [string]: #SkillSeen
	skillCounts?: {described?: uint, cut?: uint, named?: uint, missing?: uint, unknown?: uint, untried?: uint}
	// The images and audio in the servers' answers, by the path of their block.
	media?: [string]: {
		// A picture whose base64 came as text is "altered", or "cut" if only a part of that came. Its lostAt is then the hop that made text of it.
		fate?:    #Fate
		unsent?:  #Unsent
		lostAt?:  #LostAt
		untried?: bool
		digest?:  string // SHA-256 of the bytes
		// It was in a request as a media block.
		seen?: bool
		// Its bytes were others there: the app resized it or encoded it anew.
		altered?: bool
		// The block as it arrived; "" and 0 if it did not. Only images have pixels.
		mimeType?: string
		bytes?:    uint
		width?:    uint
		height?:   uint
		// Its base64, or a part of that, was in a request as text.
		asText?: bool
	}
	// Every string that the servers and workspaces hold, by path. Empty unless measured.
	texts?: [string]: #TextSeen
	// Each result that a tool gave, as a whole, by its path, such as "shop/tools/list/result". Empty unless texts are measured.
	// Its text and its structured content count as one, in whatever spelling they arrive. Blocks for the user alone do not count.
	results?: [string]: {
		fate?:   "whole" | "cut" | "dropped"
		lostAt?: #LostAt
		step?:   string
		// Its text, in code points.
		sent?: uint
		kept?: uint
		// If it is mostly a list and was cut, that list's elements and how many arrived whole; else 0.
		rows?:     uint
		keptRows?: uint
		// The blocks that did not arrive as what they are. asText says that the model got their base64.
		missing?: [...{path?: string, kind?: "picture" | "sound" | "file" | "link", asText?: bool}]
		// The app showed all of one part and none of this other one, which says something of its own. The fate ignores that.
		hidden?: "" | "content" | "structuredContent"
		// The app told the model of a file into which it put the result, or a part of it.
		file?: bool
	}
	// Estimates with the o200k vocabulary. Null unless measured.
	tokens?: null | {
		// The servers' definitions, names and instructions, and what came of workspaces and skills, before the first step.
		upfront?: uint
		// What searching for tools added, or an app's announcing them again after a resume.
		found?: uint
		// What each call, read or skill added, by step.
		results?: [string]: uint
		// Those results, summed over every request that carried them, without the turns spent waiting for a server.
		paid?: uint
		// Each named tool's fullest definition, by "server/tool".
		tools?: [string]: uint
	}

	// Numbers of more than 15 digits, which a double may not hold, and all in the script's arguments. A server's are
	// under their path, and a script's under "STEP/arguments/FIELD".
	numbers?: [string]: {
		// Both are as they were spelt. got is null if the number did not arrive.
		sent?:    string
		got?:     null | string
		rounded?: bool
	}
	// The named tools in the order of each step's last request. "prompt" comes first.
	toolOrder?: [string]: [...string]

	// The tool calls that the servers received, retries included.
	calls?: [...{
		server?: string
		tool?:   string
		arguments?: {...}
		meta?: {...} // its _meta
		// The server sent a result or an error.
		answered?: bool
		// The app cancelled it before its answer.
		cancelled?: bool
		// A server was at work on another call at the same time.
		overlapped?: bool
		// How long it was open, until its answer, its cancellation or the end of its connection. Null if it never ended.
		seconds?: null | number
		// The HTTP status, such as 503, that the server sent in place of an answer; else 0.
		status?: uint
		// Its connection or its server's process ended before any answer.
		closed?: bool
	}]
	firstCall?: null | string // "server/tool"
	servers?: [string]: #ServerSeen

	// What the model got for each of its steps, the app's own words included; null if it got nothing.
	// A long one is abridged, unless a want names replies.
	replies?: [string]: null | string
	// How each script step ended.
	steps?: [...#Outcome]
	// The conversations that subagent steps started, by step.
	subagents?: [string]: {
		markers?: [string]: #MarkerSeen
		tools?: [string]:   #ToolSeen
		skills?: [string]:  #SkillSeen
		steps?: [...#Outcome]
	}

	// Null unless the app exited with an error or was killed. Only a want that names crash is judged on such a run.
	crash?: null | {
		// The step that was under way or, after the script's end, the last one. "prompt" is any time before the first.
		step?: string
		// The error that the app printed or, failing that, its last words or its exit status.
		error?: string
	}

	// What the person saw and did. Null in a headless run.
	person?: null | {
		// The dialogs that they answered, in order. The app's own tools can cause some too.
		dialogs?: [...{step?: string, answer?: "approved" | "refused" | "filled" | "declined"}]
		// The strings in the script's arguments, under "STEP/FIELD". One is null where there is no telling.
		arguments?: [string]: null | #Shown
	}

	// The main-loop requests.
	requests?: [...{
		turn?:  uint // the user's turn, from 1
		after?: #Verb
		step?:  string
		bytes?: uint
		tools?: uint // declared tools, the app's own included
		// It starts with all of the request before it, so a provider's cache can be hit.
		keepsPrefix?: bool
		// If not, the first part of that earlier request that changed, such as "tools[3]"; else "".
		changed?: string
	}]
	// The messages of each step's last request, from the system prompt on. They are measured only if a want names them.
	messages?: [string]: [...{
		// As the request has it, such as "user" or "tool". "model" counts as "assistant".
		role?: string
		// The first that applies. "tools" is a message that declares some.
		kind?: "result" | "call" | "tools" | "media" | "text" | "empty"
		// Its strings, with a line break between them, and the code points of that text.
		text?:   string
		length?: uint
	}]
	// What the provider's documented limits would reject in those requests. Null if those limits are not known.
	rejected?: null | [...{
		rule?:   "name" | "duplicate" | "count" | "schema" | "media"
		detail?: string
		tool?:   string
		// What is wrong with a schema.
		fault?: "" | "root" | "root-combinator" | "property-name" | "no-items" | "invalid"
		// The steps whose results brought a fault in media.
		steps?: [...string]
	}]

	// The model reaches tools by writing a script, and sees what that prints.
	codeMode?: bool
	// The model used the app's tool search.
	searched?: bool
	// The model's last words.
	answer?: string
	// How often the model replied in the main loop.
	turns?: uint
	// The provider's own token counts, over all requests. Zero in scripted runs.
	usage?: {input?: uint, output?: uint}
}

#ServerSeen: {
	// Each method once, in the order of first use.
	methods?: [...string]
	protocolVersion?: string
	client?:          string
	clientCapabilities?: {...}
	// The first request went out before the server was ready.
	late?: bool

	// Every request and notification, in order. params includes _meta.
	log?: [...{from?: "app" | "server", method?: string, params?: {...}}]
	// How often the app sent each method. Those that MCP defines are there even at 0.
	counts?: [string]: uint
	// The server's requests with the app's answers. Both result and error are null if it gave none.
	answers?: [...{method?: string, result?: _, error?: _}]
	// The processes of a stdio server, or the handshakes with any other. Null in captures that did not record them.
	starts?: null | uint
	// The calls that it got beyond those that the scripted model made. Null in live runs.
	retries?: null | uint
	// The variables of its latest process, and each HTTP header as it last came, with its name in lower case.
	// One that the study configured and that never came is null.
	env?: [string]:     null | string
	headers?: [string]: null | string

	// The actions that were done, and those that the protocol or the app gave no chance, such as "on/0/do/1".
	acted?: [...string]
	skipped?: [...string]
	// How the user's login ended; null if there was none to make.
	login?: null | "done" | "unsupported"
	// The steps of authorisation, in order. "challenge" is a 401, and "refused" an error from the authorisation server.
	auth?: [..."challenge" | "resource-metadata" | "server-metadata" | "register" | "authorize" | "token" | "refresh" | "refused"]
}

// "prompt" is any time before the first step. A search on the way to a call or a read counts as "find".
#Verb:    "prompt" | "find" | "call" | "resources" | "templates" | "read" | "skill" | "say" | "resume" | "pick" | "mention" | "invoke" | "compact" | "subagent"
#Outcome: "done" | "unsupported" | "unreachable" | "failed" | "skipped" | "crashed"

// The first three reached the model. A "dropped" text was sent to the app, or stood in a file of a workspace, and did not, and nobody sent the app an "unsent" one.
#Fate: "whole" | "altered" | "cut" | "dropped" | "unsent"

// Why a text is unsent: no step asks for it; the app never asked for it; the app does not support the step,
// the login, the action or the place; the request ended without it; the server lists its tool only for other clients;
// a remote flag decides whether the app takes it; or a gateway kept the app's request from the server, or the server's offer from the app.
#Unsent: "" | "no-step" | "never-asked" | "unsupported" | "failed" | "not-listed" | "flagged" | "held-back"

// The first hop on the way from the server to the model that dropped it, cut it or held it back: a gateway's name, or "app".
// "unknown" is the app or a gateway before the model, where the capture does not show which. Null if nothing lost it.
#LostAt: null | string

#TextSeen: {
	fate?:   #Fate
	unsent?: #Unsent
	lostAt?: #LostAt

	seen?: bool
	// The first sighting; null when it was not seen.
	request?: null | int // from 1
	after?:   null | #Verb
	place?:   null | "system" | "developer" | "user" | "tools" | "result"
	path?:    null | string

	// The whole string, in code points, in its fullest copy.
	sent?:  uint
	kept?:  uint
	whole?: bool
	// The same length in UTF-8 bytes and in UTF-16 code units.
	keptBytes?: uint
	keptUTF16?: uint
	ranges?: [...[int, int]] // half open
	// What follows the first cut, to the line's end, 80 at most; "" if uncut.
	suffix?: string
	// When that copy first came.
	keptAfter?: null | #Verb
	// That copy was normalised or lacks invisible characters. They count as kept.
	altered?: bool
	// Its fate is "unsent", so its absence says nothing of what the app would do with it.
	untried?: bool
	// The step whose reply would hold it, for a string of an answer or of an action; else null.
	step?: null | string

	// The person was shown it or a part of it; for a marker, its word. Null in a headless run, and where there is no telling.
	onScreen?: null | bool
	// How much of the string they were shown. Null if onScreen is.
	screen?: null | #Shown
}

// What the screens of a run in the terminal showed of one string, with no key pressed to unfold or scroll.
#Shown: {
	// In code points, over all screens.
	shown?: uint
	whole?: bool
	ranges?: [...[int, int]]
	// How much of it was in view when they were first asked to approve a call: of its own tool, if it has one.
	atApproval?: uint
	// When the first of it appeared: the step under way, and the time since the run began. Null if none did.
	after?:   null | #Verb
	seconds?: null | number
}

// seen and the first sighting are about the marker's word; the fate and the
// lengths are about the string that holds it.
#MarkerSeen: {
	#TextSeen

	// The most copies of the word in one request.
	copies?: uint
	// It came unasked, but not in request 1.
	late?: bool
	// Whether each request held the word.
	present?: [...bool]
	// The same by step: whether the step's last request held it. "prompt" comes first.
	during?: [string]: bool
	// For a marker with search: the largest length at which the string arrived whole, and 0 if it did at none.
	// Null for any other marker, in a live run, and if the string was unsent.
	largestWhole?: null | uint
}

#SkillSeen: {
	// How the app's list of skills has it: with its whole description, with a part of that, by its name alone, or not at all.
	// "unknown": no entry was found, but a request has its name. "untried": its description is unsent.
	listed?: "described" | "cut" | "named" | "missing" | "unknown" | "untried"
	// Whether each step's last request listed it.
	during?: [string]: bool
}

#ToolSeen: {
	// "upfront": defined before the first step. "deferred": named then, or defined later.
	// "unknown": the app hides tools behind a search and no step looked for this one.
	offered?: "upfront" | "deferred" | "unreachable" | "unknown"
	lostAt?:  #LostAt
	// The name that the model sees.
	name?: null | string
	// The "server/tool" that a call to that name reached.
	landsOn?: null | string
	// Whether each step's last request named or defined it.
	during?: [string]: bool
	// The input schema as the model sees it; null if it saw none.
	schema?: null | {
		form?: "json" | "typescript"
		// Paths in the schema. A short gained value follows its path: "properties/id/type=string".
		lost?: [...string]
		gained?: [...string]
		// The arguments that the model cannot know how to write: properties that are
		// gone, and schemas that have become `unknown` or {}. "" is the root.
		erased?: [...string]
		// The gateways that changed it on the way. "unknown" stands for one before the model, if the capture does not show the schema that went into it.
		changedAt?: [...string]
		// The changes after which the two schemas disagree on a call. A change of form alone is in none of these lists.
		harmful?: [...{
			path?: string
			// "narrowed": the server accepts the call, and the declaration does not. "misleading": the other way round.
			effect?: "narrowed" | "misleading"
			// What changed. "additionalProperties" is an object that was closed, and "bound" a limit that was tightened.
			keyword?: "type" | "enum" | "required" | "additionalProperties" | "bound"
			// What the server takes there and what the model is told, in words. Both are "" for "required".
			takes?:    string
			declared?: string
			// No useful call is left.
			blocks?: bool
			// The arguments that prove it, as a validator has confirmed.
			call?: _
		}]
		// The bounds that the model is not told, not even in a description, such as "properties/n/maximum".
		unbounded?: [...string]
		// The places where there is no telling, because a schema is invalid or too large, or no call could be built.
		uncompared?: [...string]
	}
}
