package driver_test

import (
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/app/driver"
)

func TestTheFirstIDIsFoundWhereverTheOutputIsSplit(t *testing.T) {
	const output = "hello\nid: abc123\nthe server said id: other\n"
	for at := range len(output) {
		watcher := driver.NewIDWatcher(`id: (\w+)`)
		watcher.Watch([]byte(output[:at]))
		watcher.Watch([]byte(output[at:]))
		if watcher.ID() != "abc123" {
			t.Errorf("split at %d: %q", at, watcher.ID())
		}
	}
}
