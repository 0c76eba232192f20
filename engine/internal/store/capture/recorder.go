package capture

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
)

// Recorder fills a capture from many goroutines, on one clock.
type Recorder struct {
	began time.Time
	abort func(error)

	posts atomic.Int64

	mu       sync.Mutex
	capture  *Capture
	size     int
	finished bool
	// stage has the step that screens are stamped with.
	stage       Screen
	screenBytes int
}

// NewRecorder starts the clock. abort is called if the run records too much.
func NewRecorder(capture *Capture, abort func(error)) *Recorder {
	return &Recorder{began: time.Now(), abort: abort, capture: capture, stage: Screen{Step: string(script.Prompt), After: script.Prompt}}
}

// Now is the time since the run began.
func (r *Recorder) Now() time.Duration { return time.Since(r.began) }

// NextPost gives an HTTP request its Message.Post, which is 0 if it has a session.
func (r *Recorder) NextPost(session string) int64 {
	if session != "" {
		return 0
	}
	return r.posts.Add(1)
}

// Edit changes the capture, or an exchange in it, adding size bytes. After Finish it does nothing.
func (r *Recorder) Edit(size int, edit func(*Capture)) {
	const overhead = 256
	r.mu.Lock()
	defer r.mu.Unlock()
	r.size += size + overhead
	if r.size > limits.CaptureBytes {
		r.abort(fmt.Errorf("the run's traffic passed the limit of %d MiB", limits.CaptureBytes>>20))
	} else if !r.finished {
		edit(r.capture)
	}
}

// Exchange records a request, whose At is set already.
func (r *Recorder) Exchange(exchange *Exchange) {
	r.Edit(len(exchange.Body), func(c *Capture) { c.Exchanges = append(c.Exchanges, exchange) })
}

// Message records an MCP message, and sets its time.
func (r *Recorder) Message(message Message) {
	r.Edit(len(message.Body), func(c *Capture) {
		message.At = r.Now()
		c.MCP = append(c.MCP, &message)
	})
}

// Event records an event at a stub, and sets its time.
func (r *Recorder) Event(event Event) {
	r.Edit(0, func(c *Capture) {
		event.At = r.Now()
		c.Events = append(c.Events, event)
	})
}

// Step records how a step ended.
func (r *Recorder) Step(end StepEnd) {
	r.Edit(0, func(c *Capture) { c.Steps = append(c.Steps, end) })
}

// Finish stops recording and hands the capture over.
func (r *Recorder) Finish() *Capture {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.finished = true
	return r.capture
}
