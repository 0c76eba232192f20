// Package sandbox runs an app so that it sees only the files that it is given, its
// network traffic reaches only the engine, and none of its processes outlives the run.
//
// The engine starts its own binary as a warden, in new namespaces where it can. The two
// then talk over a socket, in this order:
//
//  1. The warden builds the file system that a Layout describes, listens on loopback,
//     and passes the listeners out.
//  2. The engine, which now knows the addresses for the app's config, passes in the app's
//     standard streams and its Command.
//  3. The warden runs the app, and reports its Exit.
//
// Without namespaces the warden builds nothing. Landlock then denies the app all that the Layout does not name.
// The warden ends everything when the app exits, or when the engine says stop or dies.
package sandbox

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// These first arguments make the engine's binary a warden, or have it start an app under Landlock.
const (
	WardenCommand  = "sandbox-warden"
	ConfineCommand = "sandbox-confine"
)

// confinement is what Landlock allows an app.
type confinement struct {
	Layout
	// Ports are the TCP ports that it may use.
	Ports []uint16
}

// Command is the app to start. Env is its whole environment.
type Command struct {
	Args []string
	Env  []string
	Dir  string
	// Terminal says that the standard input is a terminal, which is to be the app's controlling one.
	Terminal bool
}

// Streams are the app's standard streams.
type Streams struct{ Stdin, Stdout, Stderr *os.File }

// Exit is how the app ended.
type Exit struct {
	// Problem is "" if the app exited with status 0 or was stopped.
	Problem string
	// Status is what it exited with, and -1 if a signal ended it.
	Status int
	// CPU is the time that the app and its descendants used.
	CPU time.Duration
}

// Box is one sandbox, for one start of an app.
type Box struct {
	// Proxy and MCP accept the connections that the app makes to their addresses.
	Proxy, MCP net.Listener
	// Port is free for the program to listen on, if the Layout says that it listens.
	Port uint16

	// confined is nil unless the isolation is Landlock.
	confined *confinement
	warden   *exec.Cmd
	control  *net.UnixConn
	door     door
}

func open(layout Layout, isolation string) (*Box, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	description, err := json.Marshal(layout)
	if err != nil {
		return nil, err
	}
	control, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	knocker, theirDoor, err := socketPair()
	if err != nil {
		return nil, errors.Join(err, control.Close(), theirs.Close())
	}
	var complaint bytes.Buffer
	warden := exec.Command(self, WardenCommand, isolation)
	warden.Env, warden.Dir, warden.ExtraFiles = []string{}, "/", []*os.File{theirs, theirDoor}
	warden.Stdin, warden.Stdout = bytes.NewReader(description), &complaint
	warden.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if isolation == Namespaces {
		warden.SysProcAttr = namespaces()
	}
	err = warden.Start()
	closeAll(warden.ExtraFiles)
	if err != nil {
		control.Close()
		knocker.Close()
		return nil, cmp.Or(errors.Unwrap(err), err) // the cause alone, without this binary's path
	}
	box := &Box{warden: warden, control: control, door: door{conn: knocker}}
	if err := box.receiveListeners(layout.Listens); err != nil {
		control.Close()
		knocker.Close()
		ended := warden.Wait()
		var failure wardenFailure
		if json.Unmarshal(complaint.Bytes(), &failure) == nil {
			return nil, failure
		}
		return nil, cmp.Or(ended, err)
	}
	if isolation != Namespaces {
		box.Proxy, box.MCP = ownOnly(box.Proxy), ownOnly(box.MCP)
	}
	if isolation == Landlock {
		box.confined = &confinement{layout, []uint16{portOf(box.Proxy.Addr()), portOf(box.MCP.Addr()), box.Port}}
	}
	return box, nil
}

func portOf(address net.Addr) uint16 { return address.(*net.TCPAddr).AddrPort().Port() }

func (b *Box) receiveListeners(listens bool) error {
	files, err := receiveFiles(b.control, 2)
	if err != nil {
		return err
	}
	defer closeAll(files)
	var proxyErr, mcpErr error
	b.MCP, mcpErr = net.FileListener(files[0])
	b.Proxy, proxyErr = net.FileListener(files[1])
	if listens {
		err = binary.Read(b.door.conn, binary.BigEndian, &b.Port)
	}
	return errors.Join(proxyErr, mcpErr, err)
}

// Start starts the app. It closes the streams, which are the app's from now on.
func (b *Box) Start(command Command, streams Streams) error {
	files := []*os.File{streams.Stdin, streams.Stdout, streams.Stderr}
	defer closeAll(files)
	if b.confined != nil {
		description, err := json.Marshal(b.confined)
		if err != nil {
			return err
		}
		command.Args = append([]string{b.warden.Path, ConfineCommand, string(description)}, command.Args...)
	}
	if err := sendFiles(b.control, files); err != nil {
		return err
	}
	return json.NewEncoder(b.control).Encode(command)
}

// Interrupt sends SIGINT to the app, and not to its children. It is harmless once the app has ended.
func (b *Box) Interrupt() { _ = json.NewEncoder(b.control).Encode("interrupt") }

// Stop kills the app and all that it started. It is harmless before the app has started, and once it has ended.
func (b *Box) Stop() { _ = b.control.CloseWrite() }

// Wait waits until no process of the app is left. The listeners stay open.
func (b *Box) Wait() Exit {
	defer b.control.Close()
	defer b.door.conn.Close()
	var exit Exit
	reported := json.NewDecoder(b.control).Decode(&exit)
	if err := b.warden.Wait(); reported != nil {
		exit.Problem = fmt.Sprintf("lost its sandbox (%v)", errors.Join(reported, err))
	}
	return exit
}

// Discard closes a sandbox in which no app was started.
func (b *Box) Discard() {
	b.Stop()
	b.Wait()
	b.Proxy.Close()
	b.MCP.Close()
}
