package bench

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// The relays are the apps' children, so their CPU time is moved across. Each counts as one `dyetrace version`.
func BenchmarkEngineCPU(b *testing.B) {
	const rounds = 5
	start := median(b, 21, "version").cpu.Seconds()
	var engine, apps, wall float64
	for range rounds {
		used, _, results := run(b, channels)
		relays := start * float64(len(results.Runs))
		engine, apps = engine+used.cpu.Seconds()-appSeconds(results)+relays, apps+appSeconds(results)-relays
		wall += used.wall.Seconds()
	}
	report(b, atMost{"%-of-apps": 5}, map[string]float64{"engine-s": engine / rounds, "apps-s": apps / rounds, "%-of-apps": 100 * engine / apps, "wall-s": wall / rounds})
}

func BenchmarkHundredRuns(b *testing.B) {
	used, out, results := run(b, channelsWith(b, "scenarios: [string]: repeats: 17"))
	floor := appSeconds(results) / float64(runtime.NumCPU())
	report(b, atMost{"x-floor": 1.15, "disk-%-of-raw": 10}, map[string]float64{
		"runs": float64(len(results.Runs)), "wall-s": used.wall.Seconds(), "floor-s": floor, "x-floor": used.wall.Seconds() / floor,
		"disk-%-of-raw": 100 * diskShare(out),
	})
}

func BenchmarkDiskOfOneRunEach(b *testing.B) {
	_, out, _ := run(b, channels)
	report(b, atMost{"disk-%-of-raw": 10}, map[string]float64{"disk-%-of-raw": 100 * diskShare(out)})
}

// diskShare is the size of a folder's captures over that of the bodies in them.
func diskShare(out string) float64 {
	dir := filepath.Join(out, resultsdir.CapturesName)
	store := capture.NewStore(dir)
	raw, disk := 0, int64(0)
	for _, id := range must(store.IDs()) {
		for _, body := range bodies(must(store.Read(id))) {
			raw += len(body)
		}
	}
	for _, entry := range must(os.ReadDir(dir)) {
		disk += must[fs.FileInfo](entry.Info()).Size()
	}
	return float64(disk) / float64(raw)
}

func bodies(c *capture.Capture) (all []jsondoc.Doc) {
	for _, exchange := range c.Exchanges {
		if exchange.Body != "" {
			all = append(all, exchange.Body)
		}
	}
	for _, message := range c.MCP {
		all = append(all, message.Body)
	}
	return all
}

// With three runs to a core, every run must still pass: dyetrace exits 0 only then.
func BenchmarkVerdictsUnderLoad(b *testing.B) {
	_, _, results := run(b, channelsWith(b, "scenarios: [string]: repeats: 34"), "--jobs", strconv.Itoa(3*runtime.NumCPU()))
	report(b, nil, map[string]float64{"runs-agreeing": float64(len(results.Runs))})
}

// audit runs the apps on so many tools, and returns the results folder too.
func audit(b *testing.B, count int) (usage, string) {
	b.Helper()
	var tools []jsondoc.Doc
	for _, tool := range declaration.Fillers(count) {
		tools = append(tools, tool.Entry)
	}
	list, out := filepath.Join(b.TempDir(), "tools.json"), filepath.Join(b.TempDir(), "audit")
	if err := os.WriteFile(list, fmt.Appendf(nil, `{"tools":%s}`, jsondoc.Of(tools)), 0o644); err != nil {
		b.Fatal(err)
	}
	// Google takes only 512 tools, and that loss would fail the command.
	return dyetrace(b, "audit", "--rerun", "--disable=provider-limit", "--recording", list, "--out", out), out
}

// The apps' start-up is most of a small audit, so the engine's own share is held to the target too.
func BenchmarkAudit(b *testing.B) {
	baseline, _, _ := run(b, channels)
	small, smallOut := audit(b, 100)
	large, largeOut := audit(b, 1000)
	engine := func(used usage, out string) float64 {
		return used.cpu.Seconds() - appSeconds(must(resultsdir.ReadResults(filepath.Join(out, resultsdir.ResultsName))))
	}
	report(b, atMost{"x-channels": 2, "x-100": 12, "engine-x-100": 12}, map[string]float64{
		"channels-s": baseline.wall.Seconds(), "100-s": small.wall.Seconds(), "1000-s": large.wall.Seconds(),
		"x-channels": small.wall.Seconds() / baseline.wall.Seconds(), "x-100": large.wall.Seconds() / small.wall.Seconds(),
		"engine-100-s": engine(small, smallOut), "engine-1000-s": engine(large, largeOut), "engine-x-100": engine(large, largeOut) / engine(small, smallOut),
	})
}

// engineSeconds is the engine's CPU time for a study, with its relays, as the mean of some rounds.
func engineSeconds(b *testing.B, study string, flags ...string) (seconds float64) {
	b.Helper()
	const rounds = 8 // the time to make the proxy's key varies widely
	start := median(b, 21, "version").cpu.Seconds()
	for range rounds {
		used, _, results := run(b, study, flags...)
		seconds += (used.cpu.Seconds() - appSeconds(results) + start*float64(len(results.Runs))) / rounds
	}
	return seconds
}

// BenchmarkBridge runs the six default apps on one server, directly and with a bridge that offers it over stdio or HTTP.
func BenchmarkBridge(b *testing.B) {
	dyetrace(b, "apps", "install", "mcp-remote", "mcp-proxy-js")
	seconds := func(transport, through string) float64 {
		return engineSeconds(b, writeStudy(b, fmt.Sprintf(`title: "Bridge"
			for i, release in [["claude-code", "2.1.301"], ["codex", "0.161.0"], ["gemini-cli", "0.61.0"], ["grok-build", "1.0.41"], ["opencode", "1.18.34"], ["opencode", "2.1.2"]] {
				agents: "app\(i)": {app: release[0], version: release[1], through: [%s]}
			}
			servers: shop: {transport: %q, instructions: "Look it up.", fillerTools: 20, tools: lookup: description: "Look up one order."}
			scenarios: call: {prompt: "Hello there.", markers: rule: in: "shop/instructions", script: [{call: "shop/lookup"}], expect: arrives: want: steps: ["done"]}`,
			through, transport)))
	}
	direct := seconds("stdio", "")
	stdio, http := seconds("http", `{gateway: "mcp-remote", version: "0.18.3"}`), seconds("stdio", `{gateway: "mcp-proxy-js", version: "6.11.8"}`)
	report(b, atMost{"stdio-x-direct": 1.5, "http-x-direct": 1.5}, map[string]float64{"direct-s": direct, "stdio-x-direct": stdio / direct, "http-x-direct": http / direct})
}

func BenchmarkTerminal(b *testing.B) {
	headless := engineSeconds(b, channels)
	terminal := engineSeconds(b, channels, "--agent=claude-terminal,codex-terminal,gemini-terminal,grok-terminal,opencode1-terminal,opencode2-terminal")
	report(b, atMost{"x-headless": 2}, map[string]float64{"headless-s": headless, "terminal-s": terminal, "x-headless": terminal / headless})
}
