title:    "Do public bug reports about skills, instruction files and hooks reproduce?"
question: "Eight reports, each on the release that it names and on the tested one."

// An expectation states what happens, and its name says whether that is the reported fault.
scenarios: [name=string]: {prompt: "Refund order 7.", workspaces: [name], questions: [string]: topic: "Public bug reports"}

_releases: {
	"claude-code": ["2.1.92", "2.1.153", "2.1.233", "2.1.277", "2.1.358"]
	codex: ["0.130.0", "0.177.3"]
	"copilot-cli": ["1.0.55", "1.0.102"]
}
for name, releases in _releases for release in releases {agents: "\(name)-\(release)": {app: name, version: release}}

_refunds: {description: "How to refund an order.", body: *"Ask for the order's number first." | string}

workspaces: "claude-budget": fillerSkills: 300
scenarios: "claude-budget": {
	title:  "Reported: past a budget, listed skills lose their descriptions"
	source: "https://github.com/anthropics/claude-code/issues/68135"
	agents: ["claude-code-2.1.358", "claude-code-2.1.153"]
	expect: "reproduces in both": want: skillCounts: {named: >0, missing: 0}
	questions: "report-claude-budget": {
		ask: "Does Claude Code list some of 300 skills without their descriptions?"
		answers: {Yes: skillCounts: named: >0, No: skillCounts: named: 0}
	}
}

workspaces: "claude-hook": hooks: start: "The depot is closed on Fridays."
scenarios: "claude-hook": {
	title:  "Reported: a hook's long output becomes a preview"
	source: "https://github.com/anthropics/claude-code/issues/44086"
	agents: ["claude-code-2.1.358", "claude-code-2.1.92"]
	markers: note: {in: "claude-hook/hooks/start", length: 12_000}
	expect: "reproduces in both": want: markers: note: {fate: "cut", kept: 2000}
	questions: "report-claude-hook": {
		ask: "Does Claude Code cut 12,000 characters from a hook down to a preview?"
		answers: {"Yes, of {kept}": markers: note: {fate: "cut", kept: _}, No: markers: note: whole: true}
	}
}

workspaces: "claude-price": skills: refunds: _refunds & {body: "Each refund has a fee of $0.50, which the customer pays."}
scenarios: "claude-price": {
	title:  "Reported: arguments overwrite the $0 of a price in a skill's body"
	source: "https://github.com/anthropics/claude-code/issues/87201"
	agents: ["claude-code-2.1.358", "claude-code-2.1.233"]
	markers: body: in: "claude-price/skills/refunds/body"
	script: [{invoke: "claude-price/refunds", args: "seven"}]
	expect: reproduces: {agents: ["claude-code-2.1.233"], want: markers: body: {fate: "cut", suffix: =~#"^seven\.50"#}}
	expect: gone: {agents: ["claude-code-2.1.358"], want: markers: body: whole: true}
	questions: "report-claude-price": {
		ask: "Does Claude Code put a skill's first argument in the place of the $0 in $0.50?"
		answers: {Yes: markers: body: fate: "cut", No: markers: body: whole: true}
	}
}

for release in ["2.1.233", "2.1.358"] {agents: "terminal-\(release)": {app: "claude-code", version: release, interface: "terminal"}}
workspaces: "claude-compaction": skills: refunds: _refunds
scenarios: "claude-compaction": {
	title:  "Reported: the list of skills is gone after compaction"
	source: "https://github.com/anthropics/claude-code/issues/74990"
	agents: ["terminal-2.1.358", "terminal-2.1.233"]
	// The older release finds a shorter conversation not worth compacting.
	script: [{say: "And order 8?"}, {say: "And order 9?"}, {compact: "command"}]
	expect: reproduces: {agents: ["terminal-2.1.233"], want: {steps: [..."done"], skills: [string]: during: {prompt: true, compact: false}}}
	expect: gone: {agents: ["terminal-2.1.358"], want: {steps: [..."done"], skills: [string]: during: {prompt: true, compact: true}}}
	questions: "report-claude-compaction": {
		ask: "Does Claude Code lose its list of skills when the user has it compact the conversation?"
		answers: {Yes: skills: [string]: during: {prompt: true, compact: false}, No: skills: [string]: during: compact: true}
	}
}

workspaces: "claude-agents-md": files: "AGENTS.md": "Refunds need a reason."
scenarios: "claude-agents-md": {
	title:  "Reported: AGENTS.md loads only with a remote flag"
	source: "https://github.com/anthropics/claude-code/issues/95690"
	agents: ["claude-code-2.1.358", "claude-code-2.1.277"]
	markers: rule: in: "claude-agents-md/files/AGENTS.md"
	expect: reproduces: {agents: ["claude-code-2.1.277"], want: markers: rule: unsent: "flagged"}
	expect: gone: {agents: ["claude-code-2.1.358"], want: markers: rule: whole: true}
	questions: "report-claude-agents-md": {
		ask: "Does Claude Code need a remote flag to read AGENTS.md?"
		answers: {Yes: markers: rule: unsent: "flagged", No: markers: rule: whole: true}
	}
}

workspaces: "codex-hook": hooks: start: "The depot is closed on Fridays."
scenarios: "codex-hook": {
	title:  "Reported: a hook's long context becomes a preview and a path"
	source: "https://github.com/openai/codex/issues/22861"
	agents: ["codex-0.177.3", "codex-0.130.0"]
	markers: note: {in: "codex-hook/hooks/start", length: 20_000}
	expect: "reproduces in both": want: markers: note: {fate: "cut", kept: <10_000}
	questions: "report-codex-hook": {
		ask: "Does Codex cut 20,000 characters from a hook down to a preview?"
		answers: {Yes: markers: note: fate: "cut", No: markers: note: whole: true}
	}
}

for release in ["0.147.0", "0.177.3"] {agents: "plugins-\(release)": {app: "codex", version: release, options: agentPlugins: true}}
workspaces: "codex-plugin": {scope: "plugin", skills: refunds: _refunds}
scenarios: "codex-plugin": {
	title:  "Reported: the body of a plugin's skill stops at 8,000 bytes"
	source: "https://github.com/EveryInc/compound-engineering-plugin/issues/1412"
	agents: ["plugins-0.177.3", "plugins-0.147.0"]
	markers: body: {in: "codex-plugin/skills/refunds/body", length: 12_000}
	script: [{invoke: "codex-plugin/refunds"}]
	// The front matter counts too.
	expect: "reproduces in both": want: markers: body: {fate: "cut", kept: >7900 & <8000}
	questions: "report-codex-plugin": {
		ask: "Does Codex cut the body of a plugin's skill at 8,000 bytes when the user invokes it?"
		answers: {Yes: markers: body: {fate: "cut", kept: <=8000}, No: markers: body: whole: true}
	}
}

// The report names 1.0.56, which npm lacks.
workspaces: "copilot-hooks": hooks: start: ["The depot is closed on Fridays.", "Refunds need a reason."]
scenarios: "copilot-hooks": {
	title:  "Reported: of several start hooks, only the last one's text arrives"
	source: "https://github.com/github/copilot-cli/issues/3589"
	agents: ["copilot-cli-1.0.102", "copilot-cli-1.0.55"]
	markers: {first: in: "copilot-hooks/hooks/start/0", last: in: "copilot-hooks/hooks/start/1"}
	expect: reproduces: {agents: ["copilot-cli-1.0.55"], want: markers: {first: fate: "dropped", last: whole: true}}
	expect: gone: {agents: ["copilot-cli-1.0.102"], want: markers: {first: whole: true, last: whole: true}}
	questions: "report-copilot-hooks": {
		ask: "Does GitHub Copilot CLI pass on only the last of two start hooks' texts?"
		answers: {Yes: markers: {first: fate: "dropped", last: whole: true}, No: markers: {first: whole: true, last: whole: true}}
	}
}
