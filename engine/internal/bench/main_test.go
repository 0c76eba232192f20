// Package bench measures each figure of docs/performance.md beside its baseline. Run it with `make bench`.
package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/result"
)

// These are relative to this folder. `make bench` builds the binary.
const (
	binary   = "../../../bin/dyetrace"
	channels = "../../../scenarios/channels"
)

// usage is what one command took, with its children.
type usage struct {
	wall, cpu time.Duration
	megabytes float64
}

func dyetrace(b *testing.B, args ...string) usage {
	b.Helper()
	command := exec.Command(binary, args...)
	began := time.Now()
	if output, err := command.CombinedOutput(); err != nil {
		b.Fatalf("dyetrace %v: %v\n%s", args, err, output[max(0, len(output)-3000):])
	}
	state := command.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		peak /= 1024
	}
	return usage{time.Since(began), state.UserTime() + state.SystemTime(), peak}
}

// median runs a command n times, and returns the run with the median wall time.
func median(b *testing.B, n int, args ...string) usage {
	b.Helper()
	runs := make([]usage, n)
	for i := range runs {
		runs[i] = dyetrace(b, args...)
	}
	slices.SortFunc(runs, func(x, y usage) int { return int(x.wall - y.wall) })
	return runs[n/2]
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeStudy(b *testing.B, source string) string {
	b.Helper()
	path := filepath.Join(b.TempDir(), "study.cue")
	if err := os.WriteFile(path, []byte(source), 0o644); err != nil {
		b.Fatal(err)
	}
	return path
}

// channelsWith is the channels study with more CUE.
func channelsWith(b *testing.B, more string) string {
	b.Helper()
	return writeStudy(b, string(must(os.ReadFile(channels+"/study.cue")))+"\n"+more)
}

// run runs a study whose apps are installed, and returns its folder and results.
func run(b *testing.B, study string, flags ...string) (usage, string, *result.Results) {
	b.Helper()
	dyetrace(b, "apps", "install", "claude-code", "codex", "gemini-cli", "grok-build", "opencode")
	out := filepath.Join(b.TempDir(), "out")
	used := dyetrace(b, append([]string{"run", study, "--out", out}, flags...)...)
	return used, out, must(resultsdir.ReadResults(filepath.Join(out, resultsdir.ResultsName)))
}

func appSeconds(results *result.Results) (total float64) {
	for _, run := range results.Runs {
		total += run.CPUSeconds
		for _, gateway := range run.Gateways {
			total += gateway.CPUSeconds
		}
	}
	return total
}

// atMost holds the targets of a benchmark's figures, by their unit.
type atMost map[string]float64

// report gives a benchmark's figures in place of its time per operation. It fails if one misses its target.
func report(b *testing.B, targets atMost, figures map[string]float64) {
	b.Helper()
	for unit, target := range targets {
		if figure, measured := figures[unit]; !measured || figure > target {
			b.Errorf("missed its target: %s is %.3g, and may be %g at most; all figures: %.3v", unit, figure, target, figures)
		}
	}
	b.ReportMetric(0, "ns/op")
	for unit, value := range figures {
		b.ReportMetric(value, unit)
	}
}
