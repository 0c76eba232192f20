package record

import (
	"os"
	"syscall"
	"testing"
)

// The Go runtime signals its own threads, which interrupts a look at the pipe.
func TestASignalDoesNotMakeARunningServerSeemToStart(t *testing.T) {
	stdin, toStdin, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer stdin.Close()
	defer toStdin.Close()
	running := &process{unread: stdin}
	running.written.Store(true)
	go func() {
		for t.Context().Err() == nil {
			_ = syscall.Kill(os.Getpid(), syscall.SIGURG)
		}
	}()
	for look := range 300_000 {
		if running.starting() {
			t.Fatalf("look %d found something in an empty pipe", look)
		}
	}
}
