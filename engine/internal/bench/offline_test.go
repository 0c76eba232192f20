package bench

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func BenchmarkVet(b *testing.B) {
	version, vet := median(b, 101, "version"), median(b, 101, "vet", channels)
	report(b, atMost{"x-version": 5}, map[string]float64{"vet-ms": milliseconds(vet.wall), "version-ms": milliseconds(version.wall), "x-version": float64(vet.wall) / float64(version.wall)})
}

// The study sweeps 10 versions and many lengths, on a server of 99 tools.
func BenchmarkPlan(b *testing.B) {
	plan := func(lengths int) usage {
		return median(b, 5, "plan", writeStudy(b, fmt.Sprintf(`import "list"
			title: "Sweep"
			agents: {for v in list.Range(0, 10, 1) {"v\(v)": {app: "codex", version: "0.\(v).0"}}}
			servers: shop: {fillerTools: 98, tools: lookup: {}}
			for n in list.Range(0, %d, 1) {
				scenarios: "n\(n)": {
					markers: m: {in: "shop/instructions", length: 1000 + n}
					prompt: "Hello."
					expect: seen: want: markers: m: seen: true
				}
			}`, lengths)))
	}
	small, large := plan(100), plan(1000)
	report(b, atMost{"x-1k": 12, "10k-MB": 150}, map[string]float64{"10k-ms": milliseconds(large.wall), "1k-ms": milliseconds(small.wall), "x-1k": float64(large.wall) / float64(small.wall), "10k-MB": large.megabytes})
}

// The stored runs are copies of one real run of each app. check shares no work between them.
func BenchmarkCheck(b *testing.B) {
	_, once, _ := run(b, channels)
	small, large := multiply(b, once, 167), multiply(b, once, 1667)
	checked := median(b, 3, "check", small)

	began := time.Now()
	store := capture.NewStore(filepath.Join(small, resultsdir.CapturesName))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, id := range must(store.IDs()) {
		group.Go(func() error {
			for _, body := range bodies(must(store.Read(id))) {
				if err := json.Unmarshal([]byte(body), new(any)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		b.Fatal(err)
	}
	decoded := time.Since(began)
	report(b, atMost{"x-decode": 3, "1k-MB": 200, "10k-MB": 200}, map[string]float64{
		"check-s": checked.wall.Seconds(), "decode-s": decoded.Seconds(), "x-decode": float64(checked.wall) / float64(decoded),
		"1k-MB": checked.megabytes, "10k-MB": dyetrace(b, "check", large).megabytes,
	})
}

// multiply makes a folder in which each run of the channels study is there many times.
func multiply(b *testing.B, from string, repeats int) string {
	b.Helper()
	source := must(resultsdir.Open(from))
	loaded := must(study.Load(must(study.Locate(channelsWith(b, fmt.Sprintf("scenarios: [string]: repeats: %d", repeats))))))
	out := must(resultsdir.Create(filepath.Join(b.TempDir(), "out"), resultsdir.Refuse))
	defer out.Close()
	err := out.Begin(resultsdir.Request{Study: loaded.Location, Versions: source.Request.Versions}, loaded.Files)
	originals := map[*study.Agent]*capture.Capture{}
	for _, job := range must(loaded.Plan(study.Selection{})) {
		if job.Repeat == 1 {
			originals[job.Agent] = must(source.Captures.Read(job.ID()))
		}
		if c := originals[job.Agent]; err == nil {
			c.Run.ID, c.Run.Repeat = job.ID(), job.Repeat
			err = out.Captures.Write(c)
		}
	}
	if err != nil {
		b.Fatal(err)
	}
	return out.Dir
}

// Each text loses its middle and is JSON-escaped. The figure is the worst of three kinds of text.
func BenchmarkAlign(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	words := strings.Fields(`the order is "checked" against its address, then shipped.`)
	figures := map[string]float64{}
	for name, piece := range map[string]func(i int) string{
		"coded":      func(i int) string { return fmt.Sprintf("aaa%06d\n", i) },
		"prose":      func(int) string { return words[random.IntN(len(words))] + " " },
		"repetitive": func(int) string { return "Check the order, then check it again.\n" },
	} {
		took := func(size int) float64 {
			var text strings.Builder
			for i := 0; text.Len() < size; i++ {
				text.WriteString(piece(i))
			}
			sent := text.String()
			seen := string(jsondoc.Of(sent[:size/3] + "…cut…" + sent[size/2:]))
			best := time.Hour
			// Both sizes work through as many bytes, so that each pays its share of garbage collection.
			for range 7 {
				began, times := time.Now(), 5_000_000/size
				for range times {
					if kept := align.NewSent(sent).In(align.NewSeen(seen), nil).Kept; kept != len(sent)-size/2+size/3 {
						b.Fatalf("%s: kept %d", name, kept)
					}
				}
				best = min(best, time.Since(began)/time.Duration(times))
			}
			return milliseconds(best)
		}
		small, large := took(100_000), took(1_000_000)
		figures["1MB-ms"], figures["x-100kB"] = max(figures["1MB-ms"], large), max(figures["x-100kB"], large/small)
	}
	report(b, atMost{"x-100kB": 12}, figures)
}
