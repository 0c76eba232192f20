// Package driver sits where the user would: at the standard streams of one process of an app.
// It hands over the user's messages, reads what the app prints, and notices when a turn is over.
//
// One driver is for an app that takes a single message among its arguments, and one for an app
// that takes each message on its standard input. A login takes no message, and runs on a terminal.
package driver

import (
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/app/sandbox"
)

// Driver is the user's end of one process.
type Driver interface {
	// Say gives the running process the message of a further start.
	// It reports false if the process takes none, so that a new one has to be started.
	Say(next *recipe.Start) bool
	// TurnEnds signals each turn that ends while the process lives on.
	TurnEnds() <-chan struct{}
	// Leave tells the process that the user has gone, so that it saves its conversation and exits.
	Leave()
	// Close reads the rest of the output, once the process has ended.
	Close()
}

// New picks the driver for a start, and returns the streams to start the app with. All that the app prints
// goes to output. calling reports whether the model is amid a tool call, when no turn can end.
func New(start *recipe.Start, output io.Writer, calling func() bool) (Driver, sandbox.Streams, error) {
	byArguments := &arguments{turnEnds: make(chan struct{}, 1)}
	var streams sandbox.Streams
	var stdinErr, stdoutErr, stderrErr error
	watcher := &turnWatcher{output: output, signal: start.TurnEnd, seen: byArguments.turnEnds, calling: calling}
	var chosen Driver = byArguments
	if start.Stdin == "" {
		streams.Stdin, stdinErr = os.Open(os.DevNull)
	} else {
		byInput := &standardInput{output: byArguments}
		streams.Stdin, byInput.toApp, stdinErr = os.Pipe()
		byInput.Say(start)
		chosen, watcher.onJSON = byInput, func(line string) { byInput.answer(start.Answers, line) }
	}
	streams.Stdout, stdoutErr = byArguments.pipeTo(watcher)
	streams.Stderr, stderrErr = byArguments.pipeTo(output)
	return chosen, streams, errors.Join(stdinErr, stdoutErr, stderrErr)
}

// arguments drives a process whose one message is on its command line. So it only reads.
type arguments struct {
	turnEnds chan struct{}
	pipes    []*os.File
	reading  sync.WaitGroup
}

func (*arguments) Say(*recipe.Start) bool      { return false }
func (*arguments) Leave()                      {}
func (a *arguments) TurnEnds() <-chan struct{} { return a.turnEnds }

func (a *arguments) Close() {
	// Without namespaces a daemon can escape and hold a pipe open, so the wait has an end.
	giveUp := time.AfterFunc(time.Second, a.closePipes)
	a.reading.Wait()
	giveUp.Stop()
	a.closePipes()
}

func (a *arguments) closePipes() {
	for _, pipe := range a.pipes {
		pipe.Close()
	}
}

// pipeTo returns a file for the app to write to, whose content is copied to a writer.
func (a *arguments) pipeTo(writer io.Writer) (*os.File, error) {
	fromApp, appsEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	a.pipes = append(a.pipes, fromApp)
	a.reading.Go(func() { _, _ = io.Copy(writer, fromApp) }) // it fails only after Close
	return appsEnd, nil
}

// standardInput drives a process that reads one message after another.
type standardInput struct {
	toApp  *os.File
	output *arguments
}

// Say writes in the background, so that an app that does not read meets the run's deadline and blocks nothing.
func (s *standardInput) Say(next *recipe.Start) bool {
	go func() { _, _ = io.WriteString(s.toApp, next.Stdin) }()
	return true
}

// answer replies to a line of JSON that is one of the recipe's questions.
func (s *standardInput) answer(answers []recipe.Answer, line string) {
	for _, answer := range answers {
		isAsked := true
		for path, value := range answer.When {
			isAsked = isAsked && gjson.Get(line, path).Str == value
		}
		if isAsked {
			s.Say(&recipe.Start{Stdin: strings.ReplaceAll(answer.Stdin, "$ID", gjson.Get(line, answer.ID).Raw)})
		}
	}
}

func (s *standardInput) TurnEnds() <-chan struct{} { return s.output.TurnEnds() }
func (s *standardInput) Leave()                    { s.toApp.Close() }

func (s *standardInput) Close() {
	s.Leave()
	s.output.Close()
}
