import "encoding/json"

run: _

title: "LiteLLM"
releases: ["litellm"]
tested: ["1.108.22"]
megabytes: 740

package: "litellm[proxy]==\(run.version)"
runtime: python: "3.12"
executables: ["bin/litellm"]
cost: 1

providers: [
	{name: "openai-compatible", model: "scripted"},
	{name: "anthropic", model: "claude-sonnet-4-6"},
	{name: "openai", model: "gpt-5.5"},
	{name: "google", model: "gemini-2.5-pro"},
]
_prefixes: {"": "", "openai-compatible": "hosted_vllm", anthropic: "anthropic", openai: "openai", google: "gemini"}

// There is no database and no cache, and no failure makes it retry or rest a provider.
stateless: true

// Whatever model the app names is the study's. A provider's unknown parameters are left out, where by default they are an error.
files: "home/config.yaml": json.Marshal({
	model_list: [{
		model_name: "*"
		litellm_params: {
			model:   "\(_prefixes[run.provider])/\(run.model)"
			api_key: run.key
			if run.provider == "openai-compatible" {api_base: "https://models.example/v1"}
		}
	}]
	litellm_settings: drop_params: true
	router_settings: {num_retries: 0, disable_cooldowns: true}
	general_settings: master_key: run.key
})

// It would otherwise fetch its table of models.
env: LITELLM_LOCAL_MODEL_COST_MAP: "True"

// It does not start if Landlock keeps it from the time zones that came with its Python.
env: PYTHONTZPATH: "/usr/share/zoneinfo"

args: ["--config=\(run.home)/config.yaml", "--host=127.0.0.1", "--port=\(run.port)"]
