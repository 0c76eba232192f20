package terminal

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/charmbracelet/x/vt"

	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
)

// The size of the terminal. What an app shows can depend on it.
const columns, rows = 120, 40

// display is the emulated terminal. It turns what the app prints into screens, and records each that shows something new.
type display struct {
	recorder *capture.Recorder

	mu       sync.Mutex
	emulator *vt.Emulator
	// visible is the text in view, and words has those of each of its lines.
	visible string
	words   []string
	// shown has the words of each line that a recorded screen holds.
	shown map[string]bool
	// draft is the latest screen with new lines, which are in fresh. The app may still be drawing it.
	draft capture.Screen
	fresh []string
}

func newDisplay(recorder *capture.Recorder) *display {
	return &display{recorder: recorder, emulator: vt.NewEmulator(columns, rows), shown: map[string]bool{"": true}}
}

// show takes in what the app prints until it has closed the terminal. The terminal's answers to the app's queries go back to it.
func (d *display) show(tty *os.File) error {
	go func() {
		_, _ = io.Copy(tty, d.emulator)        // it fails once the app has gone
		_, _ = io.Copy(io.Discard, d.emulator) // the emulator waits until its answers are read
	}()
	defer d.emulator.Close()
	defer d.keep("")
	// Small reads keep a text in view that the app soon draws over.
	chunk, titles := make([]byte, 4096), titleGuard{}
	for total := 0; total <= limits.OutputBytes; {
		n, err := tty.Read(chunk)
		if err != nil {
			return nil // this is how a pseudo-terminal ends
		}
		d.draw(titles.mend(chunk[:n]))
		total += n
	}
	return fmt.Errorf("the app's output passed the limit of %d MiB", limits.OutputBytes>>20)
}

func (d *display) draw(output []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	_, _ = d.emulator.Write(output) // it fails only once it is closed
	var scrolled strings.Builder
	for _, line := range d.emulator.Scrollback().Lines() {
		scrolled.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	d.emulator.ClearScrollback()
	visible := d.emulator.String()
	if visible == d.visible && scrolled.Len() == 0 {
		return
	}
	d.visible = visible
	text := strings.TrimRight(scrolled.String()+visible, "\n")
	words := wordsByLine(text)
	if slices.Equal(words, d.words) {
		return // only a spinner or a border has moved
	}
	d.words = words
	d.note(text)
}

// note makes a screen the draft, if it has new lines. The draft before it is dropped only if this one completes it at once.
func (d *display) note(text string) {
	const frame = 50 * time.Millisecond
	screen, all := d.recorder.Stamp(text), strings.Join(d.words, "\n")
	if screen.At-d.draft.At > frame || slices.ContainsFunc(d.fresh, func(line string) bool { return !strings.Contains(all, line) }) {
		d.commit()
	}
	d.draft, d.fresh = screen, slices.DeleteFunc(slices.Clone(d.words), func(line string) bool { return d.shown[line] })
}

func (d *display) commit() {
	if len(d.fresh) > 0 {
		d.recorder.Screen(d.draft)
	}
	for _, line := range d.fresh {
		d.shown[line] = true
	}
	d.fresh = nil
}

// keep records the draft and, with an answer, the dialog that is in view.
func (d *display) keep(answer capture.Answer) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.commit()
	if answer != "" {
		dialog := d.recorder.Stamp(strings.TrimRight(d.visible, "\n"))
		dialog.Answer = answer
		d.recorder.Screen(dialog)
	}
}

// look gives the text in view.
func (d *display) look() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.visible
}

// stopwatch is how apps show the time that a call has taken.
var stopwatch = regexp.MustCompile(`\b\d+\.\ds\b`)

// wordsByLine reduces each line to what could be text: no white space, no stopwatch, and none of the symbols of borders and spinners.
func wordsByLine(text string) []string {
	return strings.Split(strings.Map(func(r rune) rune {
		if r == '\n' || unicode.IsLetter(r) || unicode.IsDigit(r) || r >= firstEmoji {
			return r
		}
		return -1
	}, stopwatch.ReplaceAllString(text, "")), "\n")
}

const firstEmoji = 0x1F300
