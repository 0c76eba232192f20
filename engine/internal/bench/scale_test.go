package bench

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// cpuOfReading gives the CPU seconds of each command that reads a results folder, and what publishing it took.
func cpuOfReading(b *testing.B, dir string) (seconds map[string]float64, published usage) {
	b.Helper()
	published = median(b, 3, "publish", dir, "--with-results", "--overwrite", "--out", filepath.Join(b.TempDir(), "site"))
	return map[string]float64{
		"check":   median(b, 3, "check", dir).cpu.Seconds(),
		"report":  median(b, 3, "report", dir, "--format", "html").cpu.Seconds(),
		"publish": published.cpu.Seconds(),
	}, published
}

// growth has, for each command, how many times as much the larger input costs. Each may be 12 at most.
func growth(small, large map[string]float64) (atMost, map[string]float64) {
	targets, figures := atMost{}, map[string]float64{}
	for command := range small {
		targets["x-"+command], figures["x-"+command] = 12, large[command]/small[command]
	}
	return targets, figures
}

// recordingOfRows has one result, with the same rows as text and as structured content.
func recordingOfRows(b *testing.B, count int) string {
	b.Helper()
	rows := make([]map[string]any, count)
	for i := range rows {
		rows[i] = map[string]any{"id": i, "title": fmt.Sprintf("Ticket %d: order %d is late at depot %d", i, i*7919%10007, i*31%97), "priority": "p2"}
	}
	path := filepath.Join(b.TempDir(), "rows.json")
	text := fmt.Sprintf(`{"format": 1, "transport": "stdio",
		"initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "desk", "version": "1"}},
		"lists": {"tools": [{"tools": [{"name": "tickets", "description": "Lists the tickets.", "inputSchema": {"type": "object"}}]}]},
		"calls": [{"tool": "tickets", "arguments": {}, "result": {"content": [{"type": "text", "text": %s}], "structuredContent": {"rows": %s}}}]}`,
		jsondoc.Of(string(jsondoc.Of(rows))), jsondoc.Of(rows))
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		b.Fatal(err)
	}
	return path
}

// A result of 5,000 rows against one of 500. The audit's figure leaves out the app's own time.
func BenchmarkRows(b *testing.B) {
	dyetrace(b, "apps", "install", "vercel-ai")
	measure := func(rows int) (map[string]float64, string) {
		dir := filepath.Join(b.TempDir(), "out")
		audited := dyetrace(b, "audit", "--rerun", "--recording", recordingOfRows(b, rows), "--agent", "vercel-ai", "--out", dir)
		seconds, _ := cpuOfReading(b, dir)
		seconds["audit"] = audited.cpu.Seconds() - appSeconds(must(resultsdir.ReadResults(filepath.Join(dir, resultsdir.ResultsName))))
		return seconds, dir
	}
	small, dir := measure(500)
	large, _ := measure(5000)
	targets, figures := growth(small, large)
	targets["show-x-version"] = 20
	figures["show-x-version"] = float64(median(b, 21, "show", dir, "--request", "1").cpu) / float64(median(b, 21, "version").cpu)
	report(b, targets, figures)
}

// Each request repeats all before it, so 300 calls make ten times the request bytes of 95.
func BenchmarkManyCalls(b *testing.B) {
	measure := func(calls int) (map[string]float64, usage, string) {
		_, dir, _ := run(b, writeStudy(b, fmt.Sprintf(`import "list"
			title: "Many calls"
			agents: grok: {app: "grok-build", version: "1.0.41"}
			_all: list.Range(0, %d, 1)
			servers: shop: tools: {for i in _all {"t\(i)": description: "Tool number \(i) of the shop."}}
			scenarios: calls: {
				markers: {for i in _all {"m\(i)": {in: "shop/tools/t\(i)/result/content/0/text", length: 300}}}
				prompt: "Use every tool."
				script: [for i in _all {call: "shop/t\(i)"}]
				measure: ["texts"]
			}`, calls)))
		seconds, published := cpuOfReading(b, dir)
		return seconds, published, dir
	}
	small, _, _ := measure(95)
	large, published, dir := measure(300)
	targets, figures := growth(small, large)
	maps.Copy(targets, atMost{"publish-x-check": 4, "publish-MB": 500, "stop-%": 10})
	maps.Copy(figures, map[string]float64{
		"publish-x-check": large["publish"] / large["check"], "publish-MB": published.megabytes,
		"stop-%": 100 * float64(timeToStop(b, dir, published.wall/3)) / float64(published.wall),
	})
	report(b, targets, figures)
}

// timeToStop sends publish a SIGTERM after a while. It must leave nothing behind.
func timeToStop(b *testing.B, dir string, after time.Duration) time.Duration {
	b.Helper()
	parent := b.TempDir()
	command := exec.Command(binary, "publish", dir, "--out", filepath.Join(parent, "site"))
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	time.Sleep(after)
	signalled := time.Now()
	_ = command.Process.Signal(syscall.SIGTERM) // the exit status shows whether it came
	_ = command.Wait()
	if left := must(os.ReadDir(parent)); command.ProcessState.ExitCode() != 130 || len(left) > 0 {
		b.Errorf("publish ended with %v, and left %v", command.ProcessState, left)
	}
	return time.Since(signalled)
}
