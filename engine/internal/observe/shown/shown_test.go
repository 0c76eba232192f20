package shown

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
)

const description = "Look up one order by its number, and never refund the same order twice."

func screensOf(texts ...string) (screens []capture.Screen) {
	for _, text := range texts {
		screens = append(screens, capture.Screen{Text: text})
	}
	return screens
}

func numbered(from, to int) (lines string) {
	for n := from; n < to; n++ {
		lines += fmt.Sprintf("order %d: shipped from the northern depot\n", n)
	}
	return lines
}

func TestWordsThatWereOnScreenBeforeTheTextWasSentAreNotItsOwn(t *testing.T) {
	screens := screensOf("Ask the agent to do anything you like")
	screens[0].At = time.Second
	const text = "Ask the agent to do anything you like."
	reading := Read(screens, []string{text})
	if early, late := reading.Of(Text{Value: text}), reading.Of(Text{Value: text, Sent: 2 * time.Second}); !early.Whole || late != nil {
		t.Errorf("got %+v if it was sent before the screen, and %+v if after", early, late)
	}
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
		"three of many equal lines":           {strings.Repeat("replica in sync, nothing to report\n", 200), "", []string{strings.Repeat("  replica in sync, nothing to report\n", 3)}, "no telling"},
		"three equal lines, and not the last line":          {strings.Repeat("replica in sync, nothing to report\n", 200) + "The end of the list.", "", []string{strings.Repeat("  replica in sync, nothing to report\n", 3)}, "[[0 104]]"},
		"the last of many numbered lines":                   {numbered(100, 300), "", []string{numbered(297, 300)}, "[[8471 8600]]"},
		"all the numbered lines, as they scroll":            {numbered(100, 300), "", []string{numbered(100, 140), numbered(130, 230), numbered(230, 300)}, "[[0 8600]]"},
		"letters of an earlier screen amid wide characters": {"आपका आदेश कल भेजा गया था और परसों पहुँचेगा।", "", []string{"└ आपकाd आदेश कल भेजाi गया  था  और परसों  पहुँचेगा ।"}, "no telling"},
		"a picture that the terminal drew over":             {"Shipped late 👨‍👩‍👧 to the family at the café today", "", []string{"Shipped late   to the family at the café today"}, "no telling"},
		"Hindi that is not there":                           {"आपका आदेश कल भेजा गया था और परसों पहुँचेगा।", "", []string{"└ आपका पैसा वापस नहीं किया जा सकता है।"}, "[]"},
		"a word that an app may say":                        {"Done.", "", []string{"Done."}, "no telling"},
		"a short text that is not there":                    {"Done.", "", []string{"Busy."}, "[]"},
	} {
		got := "no telling"
		if shown := Read(screensOf(c.screens...), []string{c.text, c.other}).Of(Text{Value: c.text}); shown != nil {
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
	if first, second := reading.Of(Text{Value: description, Approval: "call"}), reading.Of(Text{Value: description, Approval: "call2"}); !first.Whole || first.AtApproval != 0 || second.AtApproval != 71 {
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
