package shown

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
)

const description = "Look up one order by its number, and never refund the same order twice."

func screensOf(texts ...string) (screens []capture.Screen) {
	for _, text := range texts {
		screens = append(screens, capture.Screen{Text: text})
	}
	return screens
}

func TestHowMuchWasShown(t *testing.T) {
	const rival = "Look up one order by its number, in the archive."
	for name, c := range map[string]struct {
		text, other string
		screens     []string
		want        string
	}{
		"nothing":                             {description, "", []string{"> Where is it?"}, "[]"},
		"in a box":                            {description, "", []string{"│ Look up one order by its num │\n│ ber, and never refund the    │\n│ same order twice.            │"}, "[[0 71]]"},
		"as Markdown":                         {"Use **only** the `order_id` field.", "", []string{"Use only the order_id field."}, "[[0 34]]"},
		"as JSON":                             {"First line here.\nSecond line here.", "", []string{`"First line here.\nSecond line here."`}, "[[0 34]]"},
		"cut short":                           {description, "", []string{"Look up one order by its number…"}, "[[0 31]]"},
		"over two screens":                    {description, "", []string{"Look up one order by its number, and", "and never refund the same order twice."}, "[[0 71]]"},
		"a start that is also another text's": {description, rival, []string{"Look up one order by its number…"}, "no telling"},
		"a word that an app may say":          {"Done.", "", []string{"Done."}, "no telling"},
		"a short text that is not there":      {"Done.", "", []string{"Busy."}, "[]"},
	} {
		got := "no telling"
		if shown := Read(screensOf(c.screens...), []string{c.text, c.other}).Of(c.text, nil, ""); shown != nil {
			got = fmt.Sprint(shown.Ranges)
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestOnlyTheStepsOwnApprovalCounts(t *testing.T) {
	screens := screensOf("Allow lookup?", description+"\nAllow refund?")
	screens[0].Step, screens[0].Answer, screens[1].Step, screens[1].Answer = "call", capture.Approved, "call2", capture.Refused
	reading := Read(screens, []string{description})
	if first, second := reading.Of(description, nil, "call"), reading.Of(description, nil, "call2"); !first.Whole || first.AtApproval != 0 || second.AtApproval != 71 {
		t.Errorf("got %+v and %+v", first, second)
	}
}

func TestAWordIsFoundWhereverALineBreaksIt(t *testing.T) {
	const word = "DYEC2IVLGIBQ"
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var screen strings.Builder
		text := strings.Repeat("ab ", random.IntN(20)) + word + " and more"
		for line := range slices.Chunk([]rune(text), len(word)+random.IntN(30)) {
			fmt.Fprintf(&screen, "┃ %-45s ┃ side bar\n", string(line))
		}
		reading := Read(screensOf(screen.String()), []string{text})
		if !*reading.Word(word) || *reading.Word("DYEC2IVLGIBX") {
			t.Fatalf("the word is missed, or another is found, in\n%s", &screen)
		}
	}
}
