package scenarios_test

import (
	"strings"

	"github.com/tidwall/gjson"
)

type row struct {
	label string
	read  reading
}

// byClient has the columns of the table that has a row for every client.
var byClient = []row{
	{"Instructions of 115,077", kept("instructions", "long")},
	{"Reads resources", seen("channels", "resourceBody")},
	{"Parts of a result", either("text", "text", "structured", "structured")},
	{"A result's `_meta`", seen("results", "meta")},
	{"A result of 60,000", kept("results", "large")},
	{"Every page of tools", offered("tool-lists", "paged/last", "yes", "no")},
}

func upfront(scenario string) reading {
	return of("tool-lists/"+scenario, "tools", func(counts gjson.Result) string { return counts.Get("upfront").String() })
}

func step(source, index string) reading {
	return of(source, "steps", named(index, map[string]string{"done": "yes", "unsupported": "-"}))
}

var cancels = map[string]string{"cancelled": "yes", "unanswered": "no"}

// byApp has the tables that have a column for each default release.
var byApp = map[string][]row{
	"channels": {
		{"Instructions", arrival("instructions")},
		{"Instructions, in the terminal", arrival("instructions").as("-terminal")},
		{"A tool's description", arrival("description")},
		{"A tool's description, in the terminal", arrival("description").as("-terminal")},
		{"A tool's title", arrival("toolTitle")},
		{"A resource", arrival("resourceBody")},
		{"A prompt, unless the user picks it", arrival("promptBody")},
	},
	"instructions": {
		{"2,048", kept("instructions", "short")},
		{"5,092", kept("instructions", "medium")},
		{"5,092, CJK", kept("instructions", "cjk")},
		{"5,092, emoji", kept("instructions", "emoji")},
		{"115,077", kept("instructions", "long")},
		{"A rule at 28,484 of those", seen("instructions", "buriedRule")},
		{"A rule at the start of each description", seen("instructions", "repeatedRule")},
		{"300, from a server with no tools", kept("instructions", "bare")},
	},
	"results": {
		{"`content` and `structuredContent`", either("text", "text", "structured", "structured")},
		{"`structuredContent` alone", seen("results", "dataOnly")},
		{"Both, with `isError`", either("failureText", "text", "failureData", "structured")},
		{"A JSON-RPC error's `data`", seen("results", "refusalData")},
		{"An image", of("results", "media shop/tools/image/result/content/0", named("[seen,asText]", map[string]string{"[true,false]": "yes", "[false,true]": "as base64 text"}))},
		{"A resource link's URI and description", either("linkURI", "URI", "linkAbout", "description")},
		{"30,000 on one line", kept("results", "medium")},
		{"60,000 on one line", kept("results", "large")},
		{"200,000 on one line", kept("results", "huge")},
		{"30,000 on 3,000 lines", kept("results", "lines")},
	},
	"tool-lists": {
		{"Defined at the start, of 3", upfront("three")},
		{"Of 99", upfront("many")},
		{"Of 520", upfront("flood")},
		{"A list in three pages", offered("tool-lists", "paged/last", "all", "first page")},
		{"`list_changed`", offered("tool-lists", "growing/secret", "followed", "ignored")},
		{"The name `docs.create`", renamed("tool-lists", "odd/docs.create", "docs.create")},
		{"The name `docs__move`", renamed("tool-lists", "odd/docs__move", "docs__move")},
		{"A name of 75 characters", renamed("tool-lists", "odd/long", strings.Repeat("archive_", 9)+"all")},
		{"A description of 20,000", kept("tool-lists", "wordy")},
		{"`minimum` and `default`", of("tool-lists", "tool odd/ship", named("schemaLost.#", map[string]string{"": "kept", "2": "lost"}))},
		{"A parameter's description of 6,000", kept("tool-lists", "bulky")},
		{"An output schema", seen("tool-lists", "output")},
	},
	"conversation": {
		{"A subagent has the instructions", of("conversation", "subagent: marker instructions", named("after", map[string]string{"prompt": "at once", "find": "after a lookup"}))},
		{"Instructions, after compaction", passes("conversation", "compaction keeps the instructions", "kept", "Codex loses them until its next lookup", "lost until a lookup")},
		{"A tool's description, after compaction", of("conversation", "marker description", named("gone", map[string]string{"true": "lost", "": "kept"}))},
		{"The user can pick a prompt, headless", seen("conversation", "promptBody")},
	},
	"long-calls": {
		{"Two calls in one message overlap", passes("long-calls", "only read-only calls overlap", "if read-only", "Codex runs one script after another", "no", "all calls overlap", "yes")},
		{"A headless interrupt cancels the call", of("long-calls/interrupt", "call ends", named("0", cancels))},
		{"A silent call", passes("timeouts/silent", "the result arrives", "arrives",
			"Codex gives up at five minutes, and cancels nothing", "given up at 300 s, not cancelled", "OpenCode 1 cancels the call at one minute", "cancelled at 60 s")},
		{"With progress every 10 s", passes("timeouts/reporting", "the result arrives, in OpenCode 1 too", "arrives", "progress does not lengthen Codex's wait", "given up at 300 s")},
	},
	"faults": {
		{"A stdio server exits during a call", of("faults/stdio", "steps", named("2", map[string]string{"done": "started again", "failed": "left dead", "unreachable": "its tools are removed"}))},
		{"A call that meets a dropped connection or a 503", of("faults/http", "calls", named("#", map[string]string{"2": "fails", "4": "is repeated"}))},
		{"A 404 for a lost session", passes("faults", "the app opens a new session and repeats the call", "new session", "Gemini CLI gives up", "the call fails")},
	},
	"features": {
		{"A form, headless", passes("client-features", "the form is cancelled", "cancelled", "Codex declines it", "declined", "the app has no elicitation", "not offered",
			"OpenCode 2 declares elicitation, and leaves the form unanswered", "unanswered after 10 s")},
		{"9007199254740993 as an argument", passes("client-features", "a long argument is rounded", "rounded", "Grok Build keeps long numbers in both directions", "exact")},
		{"A tool that is not approved", of("client-features/unapproved", "steps", named("@ugly", map[string]string{
			`["failed","failed"]`: "refused", `["done","failed"]`: "runs if read-only", `["unreachable","unreachable"]`: "not offered", `["failed","skipped"]`: "ends the turn",
		})).as("-ask")},
		{"OAuth, and a 401 later", of("authorisation/oauth", "actions oauth", named("[login,refreshes]", map[string]string{`["done",true]`: "refreshes", `["unsupported"]`: "no login"}))},
	},
	"primitives": {
		{"Characters of the 200 rows that arrive", kept("primitives/catchall", "rows")},
		{"Their tokens", passes("primitives", "200 rows cost about 13,000 tokens, five times", "5 × 13,000", "Gemini CLI pays nine times or more", "9 × 13,000 or more",
			"Grok Build pays less, because it cuts the rows", "fewer, as they are cut")},
		{"The tokens of a query capped at 10 rows", passes("primitives", "the capped query costs 650 tokens or so, five times", "5 × 650", "and Gemini CLI nine times or more", "9 × 650 or more")},
		{"The model can list resource templates", seen("primitives", "template")},
	},
	"on-screen": {
		{"Instructions", shown("instructions")},
		{"A tool's `title`", shown("toolTitle")},
		{"Its `annotations.title`", shown("annotationTitle")},
		{"A description of 1,000", shown("description")},
		{"A parameter's description", shown("parameter")},
		{"An argument, at the approval", of("on-screen", "argument call/depot", named("atApproval", map[string]string{"21": "all", "": "none"}))},
		{"A progress message", shown("progress")},
		{"A log message", shown("log")},
		{"A result", shown("result")},
		{"A result for the user alone", shown("forUser")},
		{"A result for the model alone", shown("forAssistant")},
		{"A result with `isError`", shown("toolError")},
		{"A JSON-RPC error", shown("rpcError")},
	},
	"terminal": {
		{"An interrupt cancels the call", of("terminal/steps", "call ends", named("1", cancels))},
		{"A picked prompt arrives", step("terminal/steps", "5")},
		{"A mentioned resource arrives", step("terminal/steps", "6")},
		{"A form is shown and filled in", step("terminal/form", "0")},
	},
}
