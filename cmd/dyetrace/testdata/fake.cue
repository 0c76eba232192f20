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
