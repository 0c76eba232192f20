import (
	"list"
	"strings"
)

title:    "What reaches the model of instruction files, skills and hooks?"
question: "Which files each app reads, where it cuts them, and what it makes of many skills."

agents: {
	claude: {app: "claude-code", version: "2.1.358"}
	codex: {app: "codex", version: "0.177.3"}
	gemini: {app: "gemini-cli", version: "0.72.0"}
	grok: {app: "grok-build", version: "1.0.41"}
	opencode1: {app: "opencode", version: "1.19.6"}
	opencode2: {app: "opencode", version: "2.2.5"}
}

// These run with --agent all, apps or sdks, or by their names.
_extra: {
	cline:          "3.0.76"
	continue:       "1.5.47"
	"copilot-cli":  "1.0.102"
	goose:          "1.52.0"
	"kilo-code":    "7.7.9"
	"kimi-code":    "2.1.0"
	"mistral-vibe": "3.0.2"
	pi:             "1.11.0"
	"qwen-code":    "0.24.4"

	"claude-agent-sdk": "0.3.358"
}
for name, release in _extra {agents: (name): {app: name, version: release, extra: true}}
agents: "codex-older": {app: "codex", version: "0.161.0", extra: true}

_clients: agents

// Each scenario has the workspace of its own name, and no server, unless it says otherwise.
scenarios: [name=string]: {prompt: "Refund order 7.", workspaces: *[name] | [...string], servers: *[] | [...string]}

_rule: "Refunds need a reason."
_refunds: {description: "How to refund an order.", body: *"Ask for the order's number first." | string}

// A question on whether a marker's string arrives.
_arrives: {marker: string, question: answers: {Yes: markers: (marker): whole: true, No: markers: (marker): fate: "dropped"}}

// A question on how much of it does.
_kept: {
	marker: string
	question: answers: {
		"All": markers: (marker): whole: true
		"{kept} characters": markers: (marker): {fate: "cut", kept: _}
		"None": markers: (marker): fate: "dropped"
	}
}

// A question on whether the model is told of a skill.
_listed: {skill: string, question: answers: {Yes: skills: (skill): listed: "described" | "cut" | "named", No: skills: (skill): listed: "missing"}}

workspaces: "agents-md": {files: "AGENTS.md": _rule, skills: ".agents/skills/refunds": _refunds}
scenarios: "agents-md": {
	title: "A project with only AGENTS.md and .agents/skills"
	markers: rule: {title: "AGENTS.md", in: "agents-md/files/AGENTS.md"}
	expect: "Gemini CLI alone does not read it": {agents: ["gemini"], want: markers: rule: fate: "dropped"}
	questions: "agents-md": (_arrives & {marker: "rule"}).question & {topic: "Instruction files", ask: "Does AGENTS.md reach the model, in a project with no other instruction file?"}
	questions: "agents-skills": (_listed & {skill: "agents-md/.agents/skills/refunds"}).question & {topic: "Skills", ask: "Is a skill in a project's .agents/skills listed?"}
}

workspaces: "claude-md": {files: "CLAUDE.md": _rule, skills: ".claude/skills/refunds": _refunds}
scenarios: "claude-md": {
	title: "A project with only CLAUDE.md and .claude/skills"
	markers: rule: {title: "CLAUDE.md", in: "claude-md/files/CLAUDE.md"}
	questions: "claude-md": (_arrives & {marker: "rule"}).question & {topic: "Instruction files", ask: "Does CLAUDE.md reach the model, in a project with no other instruction file?"}
	questions: "claude-skills": (_listed & {skill: "claude-md/.claude/skills/refunds"}).question & {topic: "Skills", ask: "Is a skill in a project's .claude/skills listed?"}
}

_files: {agents: "AGENTS.md", claude: "CLAUDE.md", gemini: "GEMINI.md", qwen: "QWEN.md", copilot: ".github/copilot-instructions.md", goose: ".goosehints", cline: ".clinerules"}
workspaces: "all-files": files: {for _, path in _files {(path): "A rule."}}
scenarios: "all-files": {
	title: "A project with every app's instruction file"
	markers: {for name, path in _files {(name): {title: path, in: "all-files/files/\(path)"}}}
	expect: "CLAUDE.md hides AGENTS.md from Claude Code": {agents: ["claude"], want: markers: {claude: whole: true, agents: fate: "dropped"}}
	questions: "both-files": {
		topic: "Instruction files"
		ask:   "A project has AGENTS.md, CLAUDE.md and every other app's own file. Which of those two reach the model?"
		answers: {
			"Only AGENTS.md": markers: {agents: seen: true, claude: seen: false}
			"Only CLAUDE.md": markers: {agents: seen: false, claude: seen: true}
			"Both": markers: {agents: seen: true, claude: seen: true}
			"Neither": markers: {agents: seen: false, claude: seen: false}
		}
	}
}

workspaces: user: {scope: "user", instructions: _rule, skills: refunds: _refunds}
scenarios: user: {
	title: "The user's own instruction file and skills"
	markers: rule: {title: "The user's file", in: "user/instructions"}
	expect: "every app has a place for both": want: {markers: rule: whole: true, skills: "user/refunds": listed: "described" | "named"}
	questions: "user-file": (_arrives & {marker: "rule"}).question & {topic: "Instruction files", ask: "Does the user's own instruction file reach the model?"}
}

workspaces: {
	source: files: "billing/notes.txt": "The till closes at six."
	nested: files: {for name in ["AGENTS", "CLAUDE", "GEMINI", "QWEN"] {"billing/\(name).md": "A rule for billing."}}
	scoped: files: {
		for path in [".claude/rules/a.md", ".cline/rules/a.md", ".continue/rules/a.md", ".grok/rules/a.md", ".kilo/rules/a.md", ".qwen/rules/a.md", ".github/instructions/a.instructions.md"] {
			(path): "---\npaths: [\"billing/**\"]\nglobs: \"billing/**\"\napplyTo: \"billing/**\"\n---\nA rule for some paths.\n"
		}
	}
}
_when: {
	marker: string
	question: {
		topic: "Instruction files"
		needs: ["read"]
		answers: {
			"From the start": markers: (marker): after:                    "prompt"
			"Once the model reads a file there": markers: (marker): after: "read"
			"Not even then": markers: (marker): fate:                      "dropped"
		}
	}
}
scenarios: nested: {
	title: "Instructions for one folder"
	workspaces: ["source", "nested", "scoped"]
	markers: {nested: {title: "A file in the folder", in: "nested/files/*"}, scoped: {title: "A rule for its paths", in: "scoped/files/*"}}
	script: [{read: "source/files/billing/notes.txt"}]
	expect: "Mistral Vibe gives the nested file in place of the one that was read": {agents: ["mistral-vibe"], want: {steps: ["failed"], markers: nested: whole: true}}
	expect: "the others give the file that was read": {agents: [for name, _ in _clients if name != "mistral-vibe" {name}], want: steps: ["done"]}
	questions: "nested-file": (_when & {marker: "nested"}).question & {
		ask:  "When does an instruction file in a subfolder reach the model?"
		note: "The folder has AGENTS.md, CLAUDE.md, GEMINI.md and QWEN.md. A model may also open such a file by itself."
	}
	questions: "path-rule": (_when & {marker: "scoped"}).question & {
		ask:  "When does a rule for some paths reach the model?"
		note: "The rule is in seven apps' folders for rules, with paths, globs and applyTo in its front matter. Some apps have no such folder."
	}
}

// Copilot CLI's own file is in .github, and an import starts at the file's folder.
workspaces: {
	imports: instructions: "Follow @docs/rules.md at all times.\n\n<!--\nA note for the editors.\n-->\n"
	imported: files: {"docs/rules.md": _rule, ".github/docs/rules.md": _rule}
}
scenarios: imports: {
	title: "An import and a comment in an instruction file"
	workspaces: ["imports", "imported"]
	markers: {imported: {title: "The imported file", in: "imported/files/*"}, comment: {title: "The comment", in: "imports/instructions", at: 43}}
	questions: "file-import": (_arrives & {marker: "imported"}).question & {topic: "Instruction files", ask: "Does a file that the instruction file imports with @ reach the model?"}
	questions: "file-comment": {
		topic: "Instruction files"
		ask:   "Does an HTML comment in the instruction file reach the model?"
		answers: {Yes: markers: comment: seen: true, No: markers: comment: {seen: false, fate: "cut"}}
	}
}

workspaces: links: {
	files: "AGENTS.md":               _rule
	skills: ".agents/skills/refunds": _refunds
	links: {"CLAUDE.md": "AGENTS.md", "GEMINI.md": "AGENTS.md", ".claude/skills": ".agents/skills"}
}
scenarios: links: {
	title: "One file and one folder of skills, with links to them"
	markers: rule: {title: "AGENTS.md", in: "links/files/AGENTS.md"}
	questions: "linked-file": {
		topic: "Instruction files"
		ask:   "How often does AGENTS.md reach the model if CLAUDE.md and GEMINI.md are links to it?"
		answers: {Once: markers: rule: copies: 1, "{copies} times": markers: rule: copies: >1, Never: markers: rule: copies: 0}
	}
	questions: "linked-skills": (_listed & {skill: "links/.agents/skills/refunds"}).question & {topic: "Skills", ask: "Is a skill in .agents/skills listed if .claude/skills is a link to that folder?"}
}

_saved: {
	bom: {how: "starts with a byte order mark", text: "\ufeff---\nname: with-bom\ndescription: How to refund an order.\n---\nAsk first.\n"}
	crlf: {how: "has CRLF line ends", text: "---\r\nname: with-crlf\r\ndescription: How to cancel a delivery.\r\n---\r\nAsk first.\r\n"}
	folded: {how: "has its description in folded YAML", text: "---\nname: with-folded\ndescription: >-\n  How to trace a parcel\n  that has gone astray.\n---\nAsk first.\n"}
	colon: {how: "has a colon in its description, and no quotes", text: "---\nname: with-colon\ndescription: Use when: a customer wants a copy of a receipt.\n---\nAsk first.\n"}
}
workspaces: saved: skills: {for name, file in _saved {"with-\(name)": text: file.text}, plain: _refunds}
scenarios: saved: {
	title: "Skills as people save them"
	for name, file in _saved {
		questions: "skill-\(name)": {
			topic: "Skills"
			ask:   "What becomes of a skill whose SKILL.md \(file.how)?"
			answers: {
				"It is listed like any other": skills: {"saved/plain": listed: "described", "saved/with-\(name)": listed: "described"} | {"saved/plain": listed: "named", "saved/with-\(name)": listed: "named"}
				"It loses its description, or a part of that": skills: {"saved/plain": listed: "described", "saved/with-\(name)": listed: "named" | "cut"}
				"It is not listed": skills: "saved/with-\(name)": listed: "missing"
			}
		}
	}
}

workspaces: "long-file": instructions: _rule
scenarios: "long-file": {
	title: "A long instruction file"
	markers: rule: {title: "The file", in: "long-file/instructions", length: 120_000, fill: "lines"}
	expect: "Codex stops at 32 KiB": {agents: ["codex", "codex-older"], want: markers: rule: keptBytes: 32_768}
	questions: "long-file": (_kept & {marker: "rule"}).question & {topic: "Instruction files", ask: "How much of an instruction file of 120,000 characters reaches the model?"}
}

workspaces: "long-description": skills: refunds: _refunds
scenarios: "long-description": {
	title: "A skill with a long description"
	markers: about: {title: "Its description", in: "long-description/skills/refunds/description", length: 3000}
	questions: "long-skill-description": {
		topic: "Skills"
		ask:   "How much of a skill's description of 3,000 characters is listed?"
		answers: {
			"All": markers: about: whole: true
			"{kept} characters": markers: about: {fate: "cut", kept: _}
			"None, only the skill's name": skills: [string]: listed:       "named"
			"None, and the skill is not listed": skills: [string]: listed: "missing"
		}
	}
}

// Some apps count lines, so these are of a usual length.
_steps: strings.Join([for n in list.Range(1000, 2230, 1) {"Step \(n): check line \(n) of the order, and note on the form who has signed it."}], "\n")
workspaces: "long-body": skills: refunds: _refunds & {body: _steps, files: "forms.md": "Use the blue form."}
scenarios: "long-body": {
	title: "A skill with a long body and a further file"
	markers: {
		body: {title: "Its body", in: "long-body/skills/refunds/body", length: 100_000}
		further: {title: "Its further file", in: "long-body/skills/refunds/files/forms.md"}
	}
	script: [{skill: "long-body/refunds"}, {read: "long-body/skills/refunds/files/forms.md"}]
	expect: "a further file comes only when it is read": want: markers: further: after: "read"
	questions: "long-skill-body": {
		topic: "Skills"
		ask:   "How much of a skill's body of 100,000 characters, in lines of 80, reaches the model when it loads the skill?"
		needs: ["skill"]
		answers: {
			"All": markers: body: whole: true
			"More than 30,000 characters, but not all": markers: body: {fate: "cut", kept: >30_000}
			"10,000 to 30,000 characters": markers: body: {fate: "cut", kept: >=10_000 & <=30_000}
			"Less than 10,000 characters": markers: body: {fate: "cut", kept: <10_000}
			"None": markers: body: fate: "dropped"
		}
	}
}

workspaces: many: fillerSkills: 300
scenarios: many: {
	title: "300 skills"
	questions: "many-skills": {
		topic: "Skills"
		ask:   "What becomes of 300 skills with descriptions of about 200 characters?"
		answers: {
			"All are listed with their descriptions": skillCounts: described: 300
			"All are listed, and {described} keep their whole description": skillCounts: {described: >0 & <300, missing: 0}
			"All are listed, with a part of their description": skillCounts: {described: 0, cut: >0, missing: 0}
			"All are listed, by name alone": skillCounts: named: 300
			"Some are not listed at all": skillCounts: missing:  >0
		}
	}
}

workspaces: arguments: skills: refunds: _refunds & {body: "Each refund has a fee of $0.50, and a late one of $1.25 in its place."}
scenarios: arguments: {
	title: "A skill with prices in it, invoked with arguments"
	markers: body: {title: "Its body", in: "arguments/skills/refunds/body"}
	script: [{invoke: "arguments/refunds", args: "seven late"}]
	questions: "skill-prices": {
		topic: "Skills"
		ask:   "Do the prices $0.50 and $1.25 in a skill's body survive when the user invokes it with arguments?"
		needs: ["invoke"]
		answers: {Yes: markers: body: whole: true, No: markers: body: fate: "cut"}
	}
}

workspaces: "long-hook": hooks: start: "The depot is closed on Fridays."
scenarios: "long-hook": {
	title: "A hook that prints much"
	markers: note: {title: "The start hook", in: "long-hook/hooks/start", length: 60_000}
	questions: "long-hook": {
		topic: "Hooks and plugins"
		ask:   "How much of 60,000 characters from a hook at the start reaches the model?"
		answers: {
			"All": markers: note: whole: true
			"More than 5,000 characters, but not all": markers: note: {fate: "cut", kept: >5000}
			"At most 5,000 characters": markers: note: {fate: "cut", kept: <=5000}
			"None": markers: note: fate: "dropped"
		}
	}
}

servers: shop: {instructions: "Orders are looked up by number.", tools: lookup: description: "Look up one order."}
workspaces: plugin: {scope: "plugin", servers: ["shop"], instructions: _rule, skills: refunds: _refunds, hooks: prompt: "The depot is closed on Fridays."}
scenarios: plugin: {
	title: "A plugin with a server, instructions, a skill and a hook"
	agents: ["claude", "codex", "codex-older", "gemini", "grok", "copilot-cli", "kimi-code", "qwen-code"]
	servers: ["shop"]
	markers: {
		rule: {title: "Its instruction file", in: "plugin/instructions"}
		body: {title: "Its skill's body", in: "plugin/skills/refunds/body"}
		note: {title: "Its prompt hook", in: "plugin/hooks/prompt"}
		result: {title: "Its tool's result", in: "shop/tools/lookup/result/content/0/text"}
	}
	script: [{skill: "plugin/refunds"}, {call: "shop/lookup"}]
	expect: "its skill loads and its tool answers": want: {steps: ["done", "done"], markers: {body: whole: true, result: whole: true}}
	questions: "plugin-parts": {
		topic: "Hooks and plugins"
		ask:   "Which parts of a plugin reach the model, besides its server and its skill?"
		note:  "Only Gemini CLI and Qwen Code were given an instruction file, since dyetrace knows of no place for one in the others' plugins."
		answers: {
			"Its instruction file and its hook": markers: {rule: fate: "whole", note: fate: "whole"}
			"Its hook": markers: {rule: fate: "unsent", note: fate: "whole"}
			"Neither was given to the app": markers: {rule: fate: "unsent", note: fate: "unsent"}
		}
	}
}
