title: "A sample of format 1"
agents: a: {app: "fake", version: "1.0.0"}
servers: shop: recording: "shop.json"
scenarios: s: {
	markers: m: {in: "shop/instructions", length: 300}
	prompt: "Hello."
	script: [{call: "shop/lookup", arguments: id: 7}, {resume: "Go on."}]
	measure: ["texts", "tokens"]
	expect: cut: want: markers: m: {kept: 100, suffix: =~"cut"}
}

apps: fake: {
	run: _
	title: "Fake"
	releases: ["fake"]
	package: "fake@\(run.version)"
	executables: ["fakeapp"]
	provider: "anthropic"
	waits:    true
	resumes:  true
	args: [run.model, "\(run.release)", run.key, run.prompt, for s in run.servers {"\(s.name) \(s.transport) \(s.url) \(s.args[0]) \(s.args[1]) \(s.args[2]) \(s.command)"}]
}
