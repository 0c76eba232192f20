package assess

import (
	"slices"

	"github.com/dyetrace/dyetrace/engine/result"
)

// Rule is one piece of advice, and the check that finds its evidence.
type Rule struct {
	ID           string
	Severity     result.Severity
	Summary, Fix string
	check        func(*auditor) []string
}

// The rules that other code refers to.
const (
	ruleTransport     = "transport-refused"
	ruleRefused       = "server-refused"
	ruleProvider      = "provider-limit"
	ruleCrash         = "ends-client"
	ruleArguments     = "arguments-changed"
	ruleResultCut     = "result-cut"
	ruleResultBlock   = "result-block-lost"
	ruleUnchecked     = "provider-not-checked"
	ruleSharedName    = "shared-tool-name"
	ruleInstructions  = "instructions-lost"
	ruleDescription   = "description-lost"
	ruleParameter     = "parameter-lost"
	ruleDropped       = "tool-dropped"
	ruleMerged        = "tool-merged"
	ruleGatewayPasses = "gateways-lose-nothing"
	ruleOnTheWay      = "lost-on-the-way"
)

// Rules lists all rules, worst first.
func Rules() []Rule {
	severities := []result.Severity{result.Loss, result.Warning, result.Hint, result.Info}
	return slices.SortedStableFunc(slices.Values(slices.Concat(rules, projectRules)), func(a, b Rule) int {
		return slices.Index(severities, a.Severity) - slices.Index(severities, b.Severity)
	})
}

var rules = []Rule{
	// A rule for a loss has no check: visit.losses finds those, and each loss's cause has its own advice. Fix sums that up.
	{ruleTransport, result.Loss, "Some apps cannot connect to a server that speaks only legacy SSE.", onlyHTTP.fix, nil},
	{ruleRefused, result.Loss, "Some apps give up after the handshake, so nothing of the server reaches the model.", gaveUp(nil).fix, nil},
	{ruleProvider, result.Loss, "A request breaks its provider's limits, so the provider refuses all of it.", "Keep within the limits on tools, names, schemas and images.", nil},
	{ruleCrash, result.Loss, "A tool or a result ends some apps.", "See the app's error.", nil},
	{ruleOnTheWay, result.Loss, "More is lost through the gateways than on a direct connection.", "Try another release of the gateway, or connect directly.", nil},
	{ruleDropped, result.Loss, "Some tools never reach the model.", "Use plain names and object schemas, and list all tools on one page.", nil},
	{ruleMerged, result.Loss, "Some tools end up under another tool's name.", sharedName.fix, nil},
	{ruleArguments, result.Loss, "Some apps tell the model of other calls than the server accepts.", "Use plain types, lists and objects.", nil},
	{ruleResultCut, result.Loss, "Some results do not arrive whole.", "Cap or page the result.", nil},
	{ruleResultBlock, result.Loss, "Some pictures, sounds, files or links do not arrive as such.", "Say in a text block what they hold.", nil},
	{ruleInstructions, result.Loss, "The instructions do not arrive whole.", "Keep them short, the main rule first.", nil},
	{ruleDescription, result.Loss, "Some tool descriptions do not arrive whole.", "Keep them short, and move long guidance into a tool's result.", nil},
	{ruleParameter, result.Loss, "Some parameters or their descriptions do not arrive whole.", "Keep each input schema small and shallow, with its descriptions on properties.", nil},

	{
		"schema-invalid", result.Warning, "Some input schemas are not valid JSON Schema 2020-12, which some providers insist on.",
		invalidSchema.fix, (*auditor).invalidSchemas,
	},
	{
		"schema-changed", result.Warning, "Some apps do not tell the model of some bounds, so it may send a value that the server refuses.",
		"State the bounds that matter in the argument's description.", (*auditor).droppedBounds,
	},
	{
		"schema-uncompared", result.Warning, "For some schemas there is no telling whether the model is told of the same calls.",
		"Keep each schema small, and give a string with a hard pattern an example.", (*auditor).uncomparedSchemas,
	},
	{
		"depends-on-flags", result.Warning, "The app's remote flags decide whether some tools are repaired, dropped or sent as they are, so an account may differ from this run.",
		"Make each schema valid, and its root a plain object with property names of letters, digits, _, . and -.", (*auditor).flaggedTools,
	},
	{
		"result-part-hidden", result.Warning, "Some apps hide a part of a result that says something of its own.",
		"Make content and structuredContent each complete, or send one.", (*auditor).hiddenParts,
	},
	{
		"served-skills-unasked", result.Warning, "Some apps never ask for the skills that the server serves, so their model is not told of them.",
		"Ship the skills as files or in a plugin too.", (*auditor).unaskedSkills,
	},
	{
		"served-skill-invalid", result.Warning, "Some skills break the rules of MCP's extension for skills, so a client has to refuse them.",
		"Make each entry from the very bytes of its SKILL.md, and declare resources.", (*auditor).invalidSkills,
	},
	{
		"slow-start", result.Warning, "The server starts too slowly for some apps, whose first request goes without it.",
		"Answer the handshake before loading anything, and have users install the server rather than fetch it at each start.", (*auditor).slowStart,
	},

	{
		ruleSharedName, result.Hint, "Several servers have a tool of the same name, so a text that mentions it may lead the model to the wrong one.",
		"Switch one of them off, or give the tools names of their own.", (*auditor).sharedNames,
	},
	{
		"rule-comes-late", result.Hint, "The first firm rule in the instructions ends after character 512.",
		"Put the rule that matters most first.", (*auditor).lateRule,
	},
	{
		"long-instructions", result.Hint, "The instructions are over 2,000 characters, which some apps cut.",
		"Move the playbook into a start-here tool.", (*auditor).longInstructions,
	},
	{
		"must-know-elsewhere", result.Hint, "The instructions send the model to a resource or prompt for something that it must know.",
		"Say it in the instructions or a tool: some apps give a model no way to either.", (*auditor).mustKnowElsewhere,
	},
	{
		"catch-all-tool", result.Hint, "A tool takes a free query string and does anything.",
		"Split it into tools for the questions that a model really asks.", eachTool(catchAll),
	},
	{
		"raw-sql", result.Hint, "A tool takes raw SQL and a connection.",
		"Offer named, parameterised queries, and keep connections on the server.", eachTool(rawSQL),
	},
	{
		"uncapped-query", result.Hint, "A query has no cap on its rows.",
		"Add a limit with a small default and a maximum.", eachTool(uncapped),
	},
	{
		"mode-argument", result.Hint, "One argument switches a tool between many jobs.",
		"Make the jobs separate tools.", eachTool(modeArgument),
	},
	{
		"catalogue-tool", result.Hint, "A tool without arguments returns a catalogue, a schema or a document.",
		"Offer it as a resource too.", (*auditor).catalogueTools,
	},
	{
		"large-result", result.Hint, "A result is over 2 kB, and is paid for again on every later turn.",
		"Return less, and offer the whole as a resource.", (*auditor).largeResults,
	},
	{
		"resource-mime-type", result.Hint, "A resource has no MIME type.",
		"Add mimeType.", eachResource(withoutMIMEType),
	},
	{
		"resource-freshness", result.Hint, "A cached resource does not say how fresh it is.",
		"Say when it is refreshed, or set annotations.lastModified.", eachResource(withoutFreshness),
	},
	{
		"secret-in-resource", result.Hint, "A resource seems to hold a secret.",
		"Keep secrets on the server: a resource that is read goes to the model's provider.", eachResource(holdsSecret),
	},
	{
		"prompt-grants-permission", result.Hint, "A prompt seems to grant permissions.",
		"Enforce permissions in the server; a prompt is only text.", (*auditor).grantingPrompts,
	},

	{ruleUnchecked, result.Info, "Some apps talk to a provider whose limits dyetrace does not know, so it may refuse their requests.", "", (*auditor).uncheckedLimits},
	{ruleGatewayPasses, result.Info, "Some apps lose nothing more through the gateways than on a direct connection.", "", (*auditor).passedThrough},
	{"tools-by-client", result.Info, "The server lists other tools for some apps. Each app was audited on its own list.", "", (*auditor).ownViews},
	{"text-altered", result.Info, "Some apps normalise text or take invisible characters out. All of it arrives.", "", (*auditor).alteredTexts},
	{"tool-withheld", result.Info, "Some apps keep tools from the model, as the server asks.", "", func(a *auditor) []string { return a.toolsWith(result.ToolWithheld) }},
	{"tool-renamed", result.Info, "Some apps change tool names, so texts that mention a name may not match.", "", (*auditor).renamed},
	{"hidden-from-person", result.Info, "Some words reach the model, and the person who approves the call is never shown them.", "", (*auditor).hiddenFromPerson},
	{"screen-untold", result.Info, "For some words there is no telling whether the person is shown them.", "", (*auditor).untoldOfScreen},
	{"never-shown", result.Info, "Some kinds of text never reach the model, by the apps' design.", "", (*auditor).neverShown},
}
