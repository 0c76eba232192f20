package capture

import (
	"fmt"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
)

// Screen is what the person saw at one moment of a run in the terminal.
type Screen struct {
	At time.Duration `json:"at"`
	// Step and After say which step of the script was under way.
	Step  string      `json:"step"`
	After script.Verb `json:"after"`
	// Text has the lines that have just scrolled out of view, and then those in view.
	Text string `json:"text"`
	// Answer is what the person did about a dialog on this screen, or "".
	Answer Answer `json:"answer,omitempty"`
}

// Answer is what the person did about a dialog.
type Answer string

// The first two are for a call, and the others for a server's form.
const (
	Approved Answer = "approved"
	Refused  Answer = "refused"
	Filled   Answer = "filled"
	Declined Answer = "declined"
)

// IsApproval reports whether the screen asked the person to approve a call.
func (s Screen) IsApproval() bool { return s.Answer == Approved || s.Answer == Refused }

// Enter notes that a step begins.
func (r *Recorder) Enter(step string, verb script.Verb) {
	r.Edit(0, func(*Capture) { r.stage = Screen{Step: step, After: verb} })
}

// Stamp gives a screen its time and its step.
func (r *Recorder) Stamp(text string) Screen {
	r.mu.Lock()
	defer r.mu.Unlock()
	return Screen{At: r.Now(), Step: r.stage.Step, After: r.stage.After, Text: text}
}

// Screen records a stamped screen.
func (r *Recorder) Screen(screen Screen) {
	r.Edit(len(screen.Text), func(c *Capture) {
		r.screenBytes += len(screen.Text)
		if r.screenBytes > limits.ScreenBytes {
			r.abort(fmt.Errorf("the run's screens passed the limit of %d MiB", limits.ScreenBytes>>20))
			return
		}
		c.Screens = append(c.Screens, screen)
	})
}

// Answers lists what the person did about each dialog of a step.
func (r *Recorder) Answers(step string) (answers []Answer) {
	r.Edit(0, func(c *Capture) {
		for _, screen := range c.Screens {
			if screen.Step == step && screen.Answer != "" {
				answers = append(answers, screen.Answer)
			}
		}
	})
	return answers
}
