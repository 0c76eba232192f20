// Package terminal plays the person at an app's own terminal interface. The person reads an emulated
// screen, and types what the recipe says. Each wait ends on the screen or on the wire, never on the clock alone.
package terminal

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/creack/pty"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/app/sandbox"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
)

// Env is what the terminal tells an app about itself.
var Env = map[string]string{"TERM": "xterm-256color", "LANG": "C.UTF-8"}

// Surroundings are what the person knows of a run besides the screen.
type Surroundings struct {
	Recorder *capture.Recorder
	// Working reports whether the app is using a processor or waiting for one.
	Working func() bool
	Wire    func() Wire
	// Fail ends the run.
	Fail func(error)
}

// Wire is how the app's traffic stands.
type Wire struct {
	// Requests counts those to the model, and Calls those that the servers got.
	Requests, Calls int
	// Asking says that the model has a request to answer. Calling says that its last answer made a call.
	Asking, Calling bool
	// Serving says that a server is at work on a call.
	Serving bool
	// Starting says that the app is waiting for a server to start, and Started that it has all servers' tools.
	Starting, Started bool
}

// Intent is what the person does about the next dialog. By default a call is approved and a form declined.
type Intent struct {
	Refuse bool
	// Fill has the keys that fill in a form.
	Fill []recipe.Key
}

// Person is the driver of one process in the terminal.
type Person struct {
	around   Surroundings
	guide    *recipe.Terminal
	tty      *os.File
	display  *display
	patterns map[string]*regexp.Regexp
	intent   atomic.Pointer[Intent]

	// tasks are done one after another. interrupts are seen to amid a turn.
	tasks      chan func() error
	interrupts chan struct{}
	turnEnds   chan struct{}
	// gone is closed once the app has ended.
	gone    chan struct{}
	reading sync.WaitGroup
}

var errGone = errors.New("the app has ended")

// New opens a terminal, and returns the streams to start the app with. The person enters the start's
// message as soon as the app is ready, and if patient is set, once it has its servers.
func New(start *recipe.Start, patient bool, around Surroundings) (*Person, sandbox.Streams, error) {
	tty, appsEnd, err := pty.Open()
	if err != nil {
		return nil, sandbox.Streams{}, err
	}
	p := &Person{
		around: around, guide: start.Terminal, tty: tty, display: newDisplay(around.Recorder), patterns: map[string]*regexp.Regexp{},
		tasks: make(chan func() error, 2), interrupts: make(chan struct{}, 1), turnEnds: make(chan struct{}, 1), gone: make(chan struct{}),
	}
	p.Intend(Intent{})
	p.reading.Go(func() { p.report(p.display.show(tty)) })
	p.tasks <- func() error { return p.arrive(patient) }
	p.Say(start)
	go p.work()
	return p, sandbox.Streams{Stdin: appsEnd, Stdout: appsEnd, Stderr: appsEnd}, pty.Setsize(tty, &pty.Winsize{Rows: rows, Cols: columns})
}

func (p *Person) work() {
	for {
		select {
		case task := <-p.tasks:
			if err := task(); err != nil {
				p.report(err)
				return
			}
		case <-p.gone:
			return
		}
	}
}

// report ends the run, unless the error comes from the app's having ended, which the run sees for itself.
func (p *Person) report(err error) {
	if _, ofTerminal := errors.AsType[*os.PathError](err); err != nil && !errors.Is(err, errGone) && !ofTerminal {
		p.around.Fail(err)
	}
}

// Say implements driver.Driver.
func (p *Person) Say(next *recipe.Start) bool {
	p.tasks <- func() error { return p.takeTurn(next.Terminal.Say) }
	return true
}

// Compact gives the app's own command, which is a turn like any other.
func (p *Person) Compact() { p.tasks <- func() error { return p.takeTurn(p.guide.Compact) } }

// Interrupt stops the turn that is under way.
func (p *Person) Interrupt() { p.interrupts <- struct{}{} }

// Intend says what to do about each dialog from now on.
func (p *Person) Intend(intent Intent) { p.intent.Store(&intent) }

// TurnEnds implements driver.Driver.
func (p *Person) TurnEnds() <-chan struct{} { return p.turnEnds }

// Leave implements driver.Driver.
func (p *Person) Leave() { p.tasks <- func() error { return p.enter(p.guide.Quit) } }

// Close implements driver.Driver.
func (p *Person) Close() {
	close(p.gone)
	// Where a daemon can escape the sandbox, it can hold the terminal open.
	giveUp := time.AfterFunc(time.Second, func() { p.tty.Close() })
	p.reading.Wait()
	giveUp.Stop()
	p.tty.Close()
}

// Screen is the text in view.
func (p *Person) Screen() string {
	return strings.TrimRight(p.display.look(), "\n")
}
