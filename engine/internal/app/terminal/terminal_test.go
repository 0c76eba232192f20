package terminal

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
)

// pause stands for a second in which the app prints nothing.
const pause = ""

// recorded gives the screens that are kept of an app's output.
func recorded(t *testing.T, output ...string) (screens []string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		recorder := capture.NewRecorder(&capture.Capture{}, func(err error) { t.Error(err) })
		d, titles := newDisplay(recorder), titleGuard{}
		for _, chunk := range output {
			if chunk == pause {
				time.Sleep(time.Second)
			}
			d.draw(titles.mend([]byte(chunk)))
		}
		d.keep("")
		for _, screen := range recorder.Finish().Screens {
			screens = append(screens, screen.Text)
		}
	})
	return screens
}

func TestWhichScreensAreKept(t *testing.T) {
	const erase = "\r\x1b[2K"
	for name, c := range map[string]struct{ output, want []string }{
		"a line that is drawn in pieces":     {[]string{"Order 7 ", "has left"}, []string{"Order 7 has left"}},
		"a line that is at once drawn over":  {[]string{"Secret", erase + "Done"}, []string{"Secret", "Done"}},
		"a spinner and a stopwatch":          {[]string{"⠋ Working 0.1s", pause, erase + "⠙ Working 1.1s"}, []string{"⠋ Working 0.1s"}},
		"a line that comes back":             {[]string{"One", pause, erase + "Two", pause, erase + "One"}, []string{"One", "Two"}},
		"a title with the byte that ends it": {[]string{"\x1b]0;✳ Hidden", " title\aShown"}, []string{"Shown"}},
	} {
		if diff := cmp.Diff(c.want, recorded(t, c.output...)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestLinesThatScrollOutOfViewAreKept(t *testing.T) {
	var lines []string
	for n := range 3 * rows {
		lines = append(lines, fmt.Sprint("row ", n))
	}
	if diff := cmp.Diff([]string{strings.Join(lines, "\n")}, recorded(t, strings.Join(lines, "\r\n"))); diff != "" {
		t.Error(diff)
	}
}

// A server's text can look like a dialog or the input line, so the screen counts only where the traffic allows it.
func TestWhatTheScreenAndTheTrafficSayTogether(t *testing.T) {
	guide := &recipe.Terminal{Ready: "^> ", Busy: "Thinking", Approval: &recipe.Dialog{Shows: "Allow"}, Form: &recipe.Dialog{Shows: "Fill in"}}
	now := &turn{Person: &Person{guide: guide, patterns: map[string]*regexp.Regexp{}}}
	for _, c := range []struct {
		screen string
		wire   Wire
		want   situation
	}{
		{"> ", Wire{}, atRest},
		{"Thinking\n> ", Wire{}, underWay},
		{"> ", Wire{Asking: true}, underWay},
		{"> ", Wire{Calling: true, Serving: true}, underWay},
		{"Allow", Wire{Calling: true}, atApproval},
		{"Allow\n> ", Wire{}, atRest},
		{"Fill in", Wire{Calls: 1}, atForm},
		{"Fill in", Wire{}, unknown},
	} {
		if got := now.read(c.screen, c.wire); got != c.want {
			t.Errorf("%q with %+v: got %d, want %d", c.screen, c.wire, got, c.want)
		}
	}
}
