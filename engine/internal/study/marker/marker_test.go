package marker_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/study/marker"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
)

func server(instructions string) workspace.Origins {
	greeting := jsondoc.Of(map[string]string{"instructions": instructions})
	return workspace.Origins{Servers: []*declaration.Server{{Name: "s", Greeting: greeting, Items: map[declaration.Kind][]declaration.Item{declaration.Tools: declaration.Fillers(3)}}}}
}

func TestWordsStandWhereAskedAndAnyCutOfThePaddingIsRecovered(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 400 {
		own := []string{"", "Plain words.", "日本語 😀 \"<&>\"\n\\n"}[random.IntN(3)]
		fill := []string{"ascii", "cjk", "emoji", "lines"}[random.IntN(4)]
		length := 400 + random.IntN(3000)
		at := 12 + random.IntN(length-36)
		marked, placed, err := marker.Place("seed", server(own), []marker.Marker{
			{Name: "first", In: "s/instructions", Length: length, Fill: fill},
			{Name: "last", In: "s/instructions", At: marker.End},
			{Name: "middle", In: "s/instructions", At: at, Text: "Öbey 😀 this"},
		})
		if err != nil {
			t.Fatal(err)
		}
		final := []rune(marked.Servers[0].Greeting.Get("instructions").Str)
		if len(final) != length {
			t.Fatalf("length %d, want %d", len(final), length)
		}
		rest := string(final)
		for i, begin := range []int{0, length - 12, at} {
			if !strings.HasPrefix(string(final[begin:]), placed[i].Word) || placed[i].Sites[0].At != begin {
				t.Fatalf("%s is not at %d", placed[i].Name, begin)
			}
			rest = strings.Replace(rest, placed[i].Word, "", 1)
		}
		if !strings.Contains(rest, own) || fill != "lines" && strings.ContainsAny(strings.TrimSpace(strings.Replace(rest, own, "", 1)), " \n") {
			t.Fatalf("the text is damaged, or the padding has white space: %q", rest)
		}

		head, tail := 40+random.IntN(100), length-40-random.IntN(100)
		seen := string(jsondoc.Of(string(final[:head]) + "…9 tokens cut…" + string(final[tail:])))
		got := align.NewSent(string(final)).In(align.NewSeen(seen), nil).Ranges
		if want := []align.Span{{0, head}, {tail, length}}; !slices.Equal(got, want) {
			t.Fatalf("%s: got %v, want %v", fill, got, want)
		}
	}
}

// Stored captures are checked against the study's bytes, so these may never change.
func TestTheBytesAreStable(t *testing.T) {
	for fill, want := range map[string]string{
		"ascii": "DYEMTOC2EL5F Hi.001_aaa000002_aa",
		"cjk":   "DYEMTOC2EL5F Hi.則卣繒呤浬獇圪磖祤胩趺蚊壬甐逎菊",
		"emoji": "DYEMTOC2EL5F Hi.😷😓😲😤😬😗😚😆🙄🙉🙊🙊🙌😀😞😊",
	} {
		marked, _, err := marker.Place("seed", server("Hi."), []marker.Marker{{Name: "m", In: "s/instructions", Length: 32, Fill: fill}})
		if err != nil {
			t.Fatal(err)
		}
		if got := marked.Servers[0].Greeting.Get("instructions").Str; got != want {
			t.Errorf("%s: got %q, want %q", fill, got, want)
		}
	}
}

func TestAStarMarksEveryNameAndLeavesTheOriginal(t *testing.T) {
	originals := server("")
	before := jsondoc.Of(originals)
	marked, placed, err := marker.Place("seed", originals, []marker.Marker{{Name: "m", In: "*/tools/*/description", Text: "Start here."}})
	if err != nil {
		t.Fatal(err)
	}
	if count := strings.Count(string(jsondoc.Of(marked.Servers)), `"description":"Start here. Depot`); count != 3 || len(placed[0].Sites) != 3 {
		t.Errorf("%d descriptions are marked, at %v; want 3", count, placed[0].Sites)
	}
	if jsondoc.Of(originals) != before {
		t.Error("the original has changed")
	}
}
