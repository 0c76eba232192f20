package trial

import (
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"github.com/dyetrace/dyetrace/engine/internal/limits"
	"github.com/dyetrace/dyetrace/engine/internal/tail"
)

// output keeps the end of what the app prints, and stops a flood.
type output struct {
	tail.Buffer
	abort func(error)
}

func (o *output) Write(data []byte) (int, error) {
	if o.Total() > limits.OutputBytes {
		o.abort(fmt.Errorf("the app's output passed the limit of %d MiB", limits.OutputBytes>>20))
	}
	return o.Buffer.Write(data)
}

// watcher signals when a text passes through it.
type watcher struct {
	io.Writer
	seen   chan struct{}
	signal atomic.Value
	// carry is the end of the last write, in which the signal may have begun.
	carry string
}

func (w *watcher) watch(signal string) { w.signal.Store(signal) }

func (w *watcher) Write(data []byte) (int, error) {
	n, err := w.Writer.Write(data)
	if signal, _ := w.signal.Load().(string); signal != "" {
		text := w.carry + string(data)
		w.carry = text[max(0, len(text)-len(signal)+1):]
		if strings.Contains(text, signal) {
			select {
			case w.seen <- struct{}{}:
			default:
			}
		}
	}
	return n, err
}
