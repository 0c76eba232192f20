package terminal

import (
	"fmt"
	"io"
	"regexp"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
)

// sequences are what a terminal sends for the keys that schema/recipe.cue names.
var sequences = map[string]string{
	"enter": "\r", "escape": "\x1b", "tab": "\t", "space": " ", "backspace": "\x7f",
	"up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D", "ctrl+c": "\x03", "ctrl+d": "\x04",
}

// enter does each of some keys, once the app has dealt with the one before.
func (p *Person) enter(keys []recipe.Key) error {
	for _, key := range keys {
		if err := p.strike(key); err != nil {
			return err
		}
	}
	return nil
}

func (p *Person) strike(key recipe.Key) error {
	if key.Wait != "" {
		return p.expect(fmt.Sprintf("the pattern %q", key.Wait), p.pattern(key.Wait).MatchString)
	}
	if key.While != "" {
		return p.insist(key)
	}
	// Apps take keys that come in a burst for pasted text, and some ignore those that come as a dialog opens.
	if err := p.rest(keyPause); err != nil {
		return err
	}
	input := key.Type + sequences[key.Press]
	if key.Paste != "" {
		input = ansi.BracketedPasteStart + key.Paste + ansi.BracketedPasteEnd
	}
	before := p.display.look()
	if _, err := io.WriteString(p.tty, input); err != nil || key.Press != "" {
		return err
	}
	return p.expect("what the user typed", func(screen string) bool { return screen != before })
}

// insist presses a key until it has its effect, for an app that ignores one which comes too soon.
func (p *Person) insist(key recipe.Key) error {
	const mostTries = 30
	for range mostTries {
		if err := p.strike(recipe.Key{Press: key.Press}); err != nil {
			return err
		}
		if taken, err := p.await(2*turnPatience, func(screen string) bool { return !p.shows(screen, key.While) }); taken || err != nil {
			return err
		}
	}
	return &Unexpected{"that it took the key " + key.Press}
}

// pattern compiles one of the recipe's, once.
func (p *Person) pattern(source string) *regexp.Regexp {
	if p.patterns[source] == nil {
		p.patterns[source] = regexp.MustCompile("(?m)" + source) // reading the recipe checked it
	}
	return p.patterns[source]
}

// shows reports whether a screen matches a pattern that a recipe may leave out.
func (p *Person) shows(screen, pattern string) bool {
	return pattern != "" && p.pattern(pattern).MatchString(screen)
}

// workingDiscount makes the time in which the app works, or waits for a processor, count for little.
// It cannot count for nothing, since an animation keeps some apps at work for ever.
const workingDiscount = 20

// These limits are in idle time, so a busy machine stretches them.
const (
	glance   = 50 * time.Millisecond
	keyPause = 2 * glance
	// turnPatience is for an app that looks ready to go on after all, and callPatience is the same amid a call.
	turnPatience, callPatience = 6 * glance, 5 * time.Second
	// dialogPatience is for a dialog to close, and serverPatience for an app to start its servers before the first message.
	dialogPatience, serverPatience = 3 * time.Second, 3 * time.Second
	// screenPatience ends a run at a screen that the recipe does not know.
	screenPatience = 10 * time.Second
)

// await waits until done is true of the screen, and reports whether that was before the app had been idle for a while.
func (p *Person) await(patience time.Duration, done func(screen string) bool) (bool, error) {
	// Asking whether the app works reads a file for each of its threads, so a long wait asks less often.
	askEvery, working := max(1, int(patience/(10*glance))), false
	for glances := 0; patience > 0; glances++ {
		if done(p.display.look()) {
			return true, nil
		}
		select {
		case <-p.gone:
			return false, errGone
		case <-time.After(glance):
		}
		if glances%askEvery == 0 {
			working = p.around.Working()
		}
		if working {
			patience -= glance / workingDiscount
		} else {
			patience -= glance
		}
	}
	return false, nil
}

func (p *Person) rest(idle time.Duration) error {
	_, err := p.await(idle, func(string) bool { return false })
	return err
}

// expect is await for something that has to come.
func (p *Person) expect(what string, done func(screen string) bool) error {
	came, err := p.await(screenPatience, done)
	if !came && err == nil {
		return &Unexpected{what}
	}
	return err
}

// Unexpected is the error for a screen that the recipe does not expect.
type Unexpected struct{ awaited string }

func (u *Unexpected) Error() string {
	return "the app rests at a screen that its recipe does not expect, and does not show " + u.awaited
}
