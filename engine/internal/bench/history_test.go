package bench

import (
	"path/filepath"
	"reflect"
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/store/trials"
	"github.com/dyetrace/dyetrace/engine/result"
)

// It installs every release of the range, into a cache of its own.
func BenchmarkHistory(b *testing.B) {
	b.Setenv("DYETRACE_CACHE", b.TempDir())
	search := func(flags ...string) (changes [][]result.ReleaseChange, runs, releases float64) {
		out := b.TempDir()
		dyetrace(b, append([]string{"history", "../../../scenarios/history", "--agent=claude", "--from=2.1.235", "--to=2.1.358", "--cache-limit=8GB", "--out", out}, flags...)...)
		found := must(trials.Read(filepath.Join(out, trials.Name))).Summary()
		for _, scenario := range found.Scenarios {
			changes, runs = append(changes, scenario.Changes), runs+float64(scenario.Runs)
		}
		return changes, runs, float64(len(found.Releases))
	}
	sampled, sampledRuns, releases := search()
	all, allRuns, _ := search("--every")
	if !reflect.DeepEqual(sampled, all) {
		b.Errorf("sampling finds %v, and running every release finds %v", sampled, all)
	}
	report(b, atMost{"%-of-runs": 100.0 / 3}, map[string]float64{"releases": releases, "sampled-runs": sampledRuns, "all-runs": allRuns, "%-of-runs": 100 * sampledRuns / allRuns})
}
