package record

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sys/unix"

	"github.com/dyetrace/dyetrace/engine/internal/app/sandbox"
	"github.com/dyetrace/dyetrace/engine/internal/support/excerpt"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
	"github.com/dyetrace/dyetrace/engine/internal/support/secret"
)

// program is a stdio server's command, which one recording may start several times in turn.
type program struct {
	source  Source
	secrets *secret.Set
	// stderr is that of the latest start.
	stderr *excerpt.Tail
}

// process is a connection to a running stdio server. The SDK's CommandTransport would signal only
// the process itself, and so leave behind what a wrapper such as npx has started.
type process struct {
	mcp.Connection
	group  int
	exited chan struct{}
	// unread is the server's own end of its stdin, which shows whether it has taken what was written.
	unread  *os.File
	written atomic.Bool
}

// start runs the server. Once it exits or breaks the framing, reading from the connection says so.
func (p *program) start(ctx context.Context) (connection, error) {
	path, err := p.source.program()
	if err != nil {
		return nil, fmt.Errorf("the server will not start: %w", err)
	}
	command := exec.Command(path, p.source.Command[1:]...)
	command.Dir = p.source.Dir
	command.Env = command.Environ()
	for name, value := range p.source.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	stdin, toStdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	stdout, toStdout := io.Pipe()
	messages, toMessages := io.Pipe()
	conn, err := (&mcp.IOTransport{Reader: messages, Writer: toStdin}).Connect(ctx)
	if err != nil {
		stdin.Close()
		toStdin.Close()
		return nil, err
	}
	p.stderr = &excerpt.Tail{}
	command.Stdin, command.Stdout, command.Stderr, command.WaitDelay = stdin, toStdout, p.stderr, time.Second
	command.SysProcAttr = sandbox.Child()
	if err := command.Start(); err != nil {
		conn.Close()
		stdin.Close()
		return nil, fmt.Errorf("the server will not start: %w", err)
	}
	running := &process{Connection: conn, group: command.Process.Pid, exited: make(chan struct{}), unread: stdin}
	go func() {
		_ = command.Wait() // ProcessState says it
		stdin.Close()
		toStdout.CloseWithError(fmt.Errorf("the server ended (%v)", command.ProcessState))
		close(running.exited)
	}()
	go func() {
		toMessages.CloseWithError(relayMessages(toMessages, stdout, p.secrets))
		_, _ = io.Copy(io.Discard, stdout) // a server may still write while it shuts down
	}()
	return running, nil
}

// Write hides a broken pipe, since the next Read tells why the server ended.
func (p *process) Write(ctx context.Context, message jsonrpc.Message) error {
	// A write to a full pipe does not heed its context.
	defer context.AfterFunc(ctx, func() { p.Close() })()
	_ = p.Connection.Write(ctx, message)
	p.written.Store(true)
	return nil
}

func (p *process) starting() bool {
	if !p.written.Load() {
		return true
	}
	pipe, err := p.unread.SyscallConn()
	if err != nil {
		return false
	}
	waiting := false
	_ = pipe.Control(func(descriptor uintptr) { // fails once the server has ended
		watched := []unix.PollFd{{Fd: int32(descriptor), Events: unix.POLLIN}}
		_, err := unix.Poll(watched, 0)
		for errors.Is(err, unix.EINTR) {
			_, err = unix.Poll(watched, 0)
		}
		waiting = watched[0].Revents&unix.POLLIN != 0
	})
	return waiting
}

// hangUp closes the server's stdin, and gives it the grace to exit by itself. SIGTERM and then
// SIGKILL go to its whole process group, also after it has exited, for any children that are left.
func (p *process) hangUp(grace time.Duration) {
	p.Close()
	p.awaitExit(grace)
	_ = syscall.Kill(-p.group, syscall.SIGTERM) // a wrapper such as docker passes this one on
	p.awaitExit(time.Second)
	_ = syscall.Kill(-p.group, syscall.SIGKILL) // fails if none is left
	<-p.exited
}

func (p *process) awaitExit(limit time.Duration) {
	select {
	case <-p.exited:
	case <-time.After(limit):
	}
}

// relayMessages passes lines on for as long as they are JSON-RPC, and says why it stopped.
func relayMessages(to io.Writer, from io.Reader, secrets *secret.Set) error {
	lines := bufio.NewScanner(from)
	lines.Buffer(nil, limits.StudyBytes)
	for lines.Scan() {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		if _, err := jsonrpc.DecodeMessage(line); err != nil {
			return fmt.Errorf("the server wrote something other than JSON-RPC to stdout, where logs do not belong: %q", excerpt.Start(secrets.Hide(string(line)), 200))
		}
		if _, err := fmt.Fprintf(to, "%s\n", line); err != nil {
			return err
		}
	}
	return lines.Err()
}
