import "encoding/json"

run: _

title: "claude-code-router"
releases: ["@musistudio/claude-code-router"]
tested: ["2.0.0"]
megabytes: 12

package: "@musistudio/claude-code-router@\(run.version)"
runtime: node: "24.23.0"
executables: ["dist/cli.js"]
cost: 1

if run.release >= 3_000_000 && run.version != "" && run.version != "latest" {
	cannotDrive: {because: "this recipe knows only the config file of releases 1 and 2", nearest: "2.0.0"}
}

providers: [{name: "openai-compatible", model: "scripted"}, {name: "google", model: "gemini-2.5-pro"}]
takes: ["anthropic"]

files: "home/.claude-code-router/config.json": json.Marshal({
	HOST:      "127.0.0.1"
	PORT:      run.port
	APIKEY:    run.key
	PROXY_URL: run.proxy
	LOG:       false
	Providers: [{
		name:    "provider"
		api_key: run.key
		models: [run.model]
		if run.provider != "google" {api_base_url: "https://models.example/v1/chat/completions"}
		if run.provider == "google" {api_base_url: "https://generativelanguage.googleapis.com/v1beta/models/", transformer: use: ["gemini"]}
	}]
	Router: default: "provider,\(run.model)"
})

args: ["start"]
