package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"
)

// Warden is the main function of a sandbox's first process. Its standard input holds the Layout,
// and its standard output takes a wardenFailure.
func Warden(isolation string) error {
	err := keepWatch(isolation)
	if err != nil {
		errno, _ := errors.AsType[syscall.Errno](err)
		_ = json.NewEncoder(os.Stdout).Encode(wardenFailure{err.Error(), errno}) // the engine may have died
	}
	return err
}

// wardenFailure is a warden's error as the engine gets it. Errno is 0 unless a system call failed.
type wardenFailure struct {
	Message string
	Errno   syscall.Errno
}

func (f wardenFailure) Error() string { return f.Message }
func (f wardenFailure) Unwrap() error { return f.Errno }

func keepWatch(isolation string) error {
	// Capabilities belong to a thread, and the app must start from the one that dropped them.
	runtime.LockOSThread()
	var layout Layout
	if err := json.NewDecoder(os.Stdin).Decode(&layout); err != nil {
		return err
	}
	control, err := unixConn(controlFD)
	if err != nil {
		return err
	}
	knocks, err := unixConn(doorFD)
	if err != nil {
		return err
	}
	// Once the sandbox is sealed, only an open folder still leads to the scratch folder's parent.
	scratchParent, err := os.OpenRoot(filepath.Dir(layout.Scratch))
	if err != nil {
		return err
	}
	defer scratchParent.Close()
	if isolation != ProcessGroup {
		if err := withholdOpenFiles(); err != nil {
			return err
		}
	}
	if isolation == Namespaces {
		if err := furnish(layout); err != nil {
			return err
		}
	}
	listeners, err := listen(layout.MCPPort)
	if err == nil && layout.Listens {
		err = openDoor(knocks)
	}
	if err != nil {
		return err
	}
	err = json.NewEncoder(control).Encode(obey(control, listeners, isolation))
	if err != nil && layout.Scratch != "" { // the engine has died
		err = errors.Join(err, scratchParent.RemoveAll(filepath.Base(layout.Scratch)))
	}
	return err
}

// withholdOpenFiles keeps the app from inheriting a file or folder that the user's shell has left open.
func withholdOpenFiles() error {
	open, err := os.ReadDir("/proc/self/fd")
	for _, entry := range open {
		fd, _ := strconv.Atoi(entry.Name()) // the names are numbers
		syscall.CloseOnExec(fd)
	}
	return err
}

// listen opens the ports of the MCP servers and of the proxy.
func listen(mcpPort int) (files []*os.File, err error) {
	for _, port := range []int{mcpPort, 0} {
		listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
		if err != nil {
			return nil, err
		}
		file, err := listener.File()
		if err := errors.Join(err, listener.Close()); err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// obey passes the listeners out and runs the app that the engine names. The engine may stop before it names one.
func obey(control *net.UnixConn, listeners []*os.File, isolation string) Exit {
	err := sendFiles(control, listeners)
	closeAll(listeners)
	if err != nil {
		return Exit{}
	}
	streams, err := receiveFiles(control, 3)
	if err != nil {
		return Exit{}
	}
	orders := json.NewDecoder(control)
	var command Command
	if orders.Decode(&command) != nil {
		return Exit{}
	}
	adoptOrphans()
	app, err := syscall.ForkExec(command.Args[0], command.Args, &syscall.ProcAttr{
		Dir: command.Dir, Env: command.Env, Sys: &syscall.SysProcAttr{Setsid: true, Setctty: command.Terminal},
		Files: []uintptr{streams[0].Fd(), streams[1].Fd(), streams[2].Fd()},
	})
	closeAll(streams)
	if err != nil {
		return Exit{Problem: fmt.Sprintf("could not be started: %v", err)}
	}
	return supervise(app, orders, isolation)
}

// supervise waits until the app exits or the engine stops sending, then kills what is left.
func supervise(app int, orders *json.Decoder, isolation string) (exit Exit) {
	victims := -app // its process group
	if isolation == Namespaces && os.Getpid() == 1 {
		victims = -1 // everything else in this PID namespace
	}
	killAll := func() {
		// A daemon leaves the process group, and becomes the warden's child when its parent ends.
		for _, pid := range append(ownChildren(), victims) {
			_ = syscall.Kill(pid, syscall.SIGKILL) // fails if it has just ended
		}
	}

	var stopped, interrupted atomic.Bool
	go func() {
		// Each further order is an interrupt. They end when the engine says stop, or dies.
		for orders.Decode(new(any)) == nil {
			interrupted.Store(true)
			_ = syscall.Kill(app, syscall.SIGINT) // fails if it has just ended
		}
		stopped.Store(true)
		killAll()
	}()
	for ended := false; ; {
		var status syscall.WaitStatus
		var usage syscall.Rusage
		pid, err := syscall.Wait4(-1, &status, 0, &usage)
		if errors.Is(err, syscall.EINTR) {
			continue
		} else if err != nil {
			return exit
		}
		exit.CPU += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		if pid != app {
			if ended {
				killAll()
			}
			continue
		}
		ended, exit.Status = true, status.ExitStatus()
		switch {
		case stopped.Load():
		case status.Signaled():
			exit.Problem = fmt.Sprintf("was killed by a signal (%v)", status.Signal())
		case status.ExitStatus() != 0:
			exit.Problem = fmt.Sprintf("exited with status %d", status.ExitStatus())
		}
		if interrupted.Load() && !stopped.Load() {
			// The app's last words to a stdio server, such as a cancellation, may still be in the pipe.
			time.Sleep(time.Second)
		}
		killAll()
	}
}
