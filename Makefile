DYETRACE := bin/dyetrace
# These wait out the apps' real timeouts, so CI leaves them out.
SLOW := scenarios/timeouts scenarios/field-reports-slow
# These install many old releases, take minutes or mostly wait, so CI leaves them out too.
WIDE := scenarios/field-reports scenarios/client-reports scenarios/primitives scenarios/terminal scenarios/late-start scenarios/long-calls scenarios/limits scenarios/history \
	scenarios/workspaces scenarios/workspace-reports scenarios/gateways scenarios/gateway-reports
STUDIES := $(filter-out $(SLOW),$(patsubst %/findings.json,%,$(wildcard scenarios/*/findings.json)))

.PHONY: old-releases build channels test test-quick local-model studies ci-studies slow-studies findings tables releases histories atlas wide ci-wide rounds lint lint-programs lint-tools dist bench fuzz

build:
	go build -o $(DYETRACE) ./cmd/dyetrace

# The main job: one server, a marker in each channel, the real apps.
channels: build
	$(DYETRACE) run scenarios/channels

# One package at a time, since the real apps take all cores.
test:
	go test -p 1 -timeout 30m ./...

# Without the real apps and the browser, and with the race detector, which needs a C compiler.
# The detector would otherwise sleep for a second whenever a command exits.
test-quick:
	GORACE=atexit_sleep_ms=0 go test -short -race -timeout 30m ./...

# The tests that `make test` has no time for: every client, more real servers, the npm packages and long waits.
wide:
	go test -p 1 -timeout 90m -tags wide -run '^TestWide' ./...

ci-wide:
	go test -p 1 -timeout 60m -tags wide -run '^TestWide' -skip '^TestWideLong' ./...

# Live mode against a tiny real model on llama.cpp. It needs micromamba.
local-model: build
	scenarios/local-model/run

# Every bundled study that runs offline must pass, and match its findings.
# The first that does not ends the run, so the log ends with the cause.
studies: build
	for study in $(STUDIES); do $(DYETRACE) run $$study --trust --frozen || exit 1; done

ci-studies:
	$(MAKE) studies STUDIES='$(filter-out $(WIDE) scenarios/channels,$(STUDIES))'

# Their runs mostly sleep, so they all go at once.
slow-studies: build
	for study in $(SLOW); do $(DYETRACE) run $$study --frozen --jobs 12 || exit 1; done

# The studies again and again, with four runs at a time on each core. None may drift.
rounds: build
	for round in $$(seq $(or $(ROUNDS),10)); do for study in $(STUDIES); do \
		$(DYETRACE) run $$study --trust --frozen --jobs $$((4 * $$(getconf _NPROCESSORS_ONLN))) || exit 1; done; done

findings: build
	for study in $(STUDIES); do $(DYETRACE) run $$study --agent all --trust --update || exit 1; done
	for study in $(SLOW); do $(DYETRACE) run $$study --agent all --update --jobs 20 || exit 1; done
	$(MAKE) tables

# The answers in docs/findings.md, from the findings files and the histories.
tables:
	go test ./scenarios -update

# Moves each recipe's tested releases, which an audit runs, on to the newest that pass `apps check`. APPS picks some.
releases:
	go run ./engine/internal/advance $(APPS)

# A call on the oldest release that each recipe is known to drive, and on one for each of an SDK's older programs.
old-releases: build
	$(DYETRACE) run schema/testdata/old-releases.cue --out .dyetrace/old-releases --overwrite

# Runs only the releases that the committed histories lack.
histories: build
	for agent in claude codex gemini opencode langchain-py mastra openai-agents-py vercel-ai; do \
		$(DYETRACE) history scenarios/history --agent $$agent --update || exit 1; done
	$(DYETRACE) history scenarios/gateway-reports --agent mcp-proxy-py --gateway mcp-proxy-py --update
	$(MAKE) tables

# One site of the bundled studies and histories. A second call keeps the runs that are finished.
# verify exits 3 on it, since a history has no captures to check.
# The topics come in the order in which these studies first have them.
ATLAS := channels places instructions results limits tool-lists conversation on-screen terminal long-calls timeouts faults crashes \
	client-features late-start authorisation primitives workspaces gateways history field-reports field-reports-slow client-reports workspace-reports gateway-reports
atlas: build
	for study in $(ATLAS); do $(DYETRACE) run scenarios/$$study --agent all --resume --out .dyetrace/atlas/$$study \
		$$(case " $(SLOW) " in *" scenarios/$$study "*) echo --jobs 20;; esac) || exit 1; done
	$(DYETRACE) publish $(addprefix .dyetrace/atlas/,$(ATLAS)) scenarios/*/*.history.json --out dist/atlas --overwrite
	$(DYETRACE) verify dist/atlas || test $$? = 3

lint: lint-tools
	go build ./...
	go vet -tags wide ./...
	golangci-lint run ./...
	shellcheck .ci/run release/build.sh release/npm/launch .ci/check-programs scenarios/local-model/run
	.ci/node_modules/.bin/eslint --config .ci/eslint.config.mjs reports cmd schema
	.ci/node_modules/.bin/tsc --noEmit --allowJs --checkJs --strict --target es2022 reports/page/page.js
	uv tool run ruff@0.17.8 check --no-cache --line-length 120 --extend-select ANN,I schema

# The SDKs' programs, against the SDKs' own types. It installs those that the cache lacks.
lint-programs: build lint-tools
	.ci/check-programs

lint-tools:
	cd .ci && npm install --no-package-lock --ignore-scripts --no-audit --no-fund

# Release archives, their checksums and the npm packages. Nothing is published.
VERSION ?= $(shell git describe --tags --match 'v[0-9]*' 2>/dev/null || echo 0.0.0-dev)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
dist:
	rm -rf dist
	release/build.sh dist '$(VERSION)' $(PLATFORMS)

# A benchmark that misses its target fails. BENCH=Vet|Plan picks some.
bench: build
	go test -p 1 -run '^$$' -bench '$(or $(BENCH),.)' -benchtime 1x -timeout 90m ./engine/internal/bench ./engine/internal/run

fuzz:
	for package in observe/accept observe/align observe/outline store/capture server/declaration model/toolaccess model/wire; do \
		go test ./engine/internal/$$package -run '^$$' -fuzz . -fuzztime $(or $(FUZZTIME),30s) || exit 1; done
