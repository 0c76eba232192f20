package run

import (
	"fmt"

	"github.com/dyetrace/dyetrace/engine/internal/app/driver"
	"github.com/dyetrace/dyetrace/engine/internal/support/excerpt"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
)

// keptOutput is how many bytes of an app's output its capture keeps.
const keptOutput = 4096

// output keeps the end of what the app prints, and stops a flood.
type output struct {
	tail         excerpt.Tail
	abort        func(error)
	conversation *driver.IDWatcher
	// screen is what a terminal last showed.
	screen string
}

func (o *output) Write(data []byte) (int, error) {
	if o.tail.Total() > limits.OutputBytes {
		o.abort(fmt.Errorf("the app's output passed the limit of %d MiB", limits.OutputBytes>>20))
	}
	o.conversation.Watch(data)
	return o.tail.Write(data)
}
