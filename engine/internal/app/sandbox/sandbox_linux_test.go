package sandbox

import (
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"syscall"
	"testing"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == WardenCommand {
		if err := Warden(os.Args[2]); err != nil {
			log.Fatal(WardenCommand, ": ", err)
		}
		return
	}
	if len(os.Args) > 3 && os.Args[1] == ConfineCommand {
		log.Fatal(Confine(os.Args[2], os.Args[3:]))
	}
	m.Run()
}

// succeeds reports whether a shell command exits with status 0 in a sandbox.
func succeeds(t *testing.T, layout Layout, command string) bool {
	t.Helper()
	return succeedsWith(t, Namespaces, layout, command)
}

// succeedsWith gives the command the proxy's port in $PROXY.
func succeedsWith(t *testing.T, isolation string, layout Layout, command string) bool {
	t.Helper()
	box, err := open(layout, isolation)
	if err != nil {
		t.Fatal(err)
	}
	defer box.Proxy.Close()
	defer box.MCP.Close()
	null := func() *os.File {
		file, _ := os.OpenFile(os.DevNull, os.O_RDWR, 0)
		return file
	}
	if err := box.Start(Command{Args: []string{"/bin/bash", "-c", command}, Env: []string{"PATH=/usr/bin:/bin", fmt.Sprint("PROXY=", portOf(box.Proxy.Addr()))}, Dir: "/"}, Streams{null(), null(), null()}); err != nil {
		t.Fatal(err)
	}
	return box.Wait().Problem == ""
}

func TestASealedAppSeesOnlyItsLayout(t *testing.T) {
	user, scratch, release := t.TempDir(), t.TempDir(), t.TempDir()
	socket, err := net.Listen("unix", user+"/socket")
	if err := errors.Join(err, os.WriteFile(user+"/secret", nil, 0o644), os.WriteFile(release+"/program", nil, 0o644)); err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	// A shell can leave a folder open for all that it starts.
	inherited, err := syscall.Open(user, syscall.O_RDONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer syscall.Close(inherited)
	repository, _ := os.Getwd()
	litter := fmt.Sprint("/tmp/dyetrace-litter-", os.Getpid())

	sealed := Layout{Sealed: true, Scratch: scratch, Mounts: append(System(scratch),
		Mount{Kind: Writable, At: scratch, From: scratch}, Mount{Kind: ReadOnly, At: "/opt/app", From: release})}
	for _, command := range []string{"test -e /opt/app/program", "touch " + scratch + "/own", "mkdir " + litter, "whoami", "head -c1 /dev/urandom >/dev/null"} {
		if !succeeds(t, sealed, command) {
			t.Errorf("%s failed", command)
		}
	}
	if err := os.Remove(litter); err == nil {
		t.Error("a folder was left in the machine's /tmp")
	}
	// These work without the seal, so their failure is its doing.
	for _, command := range []string{
		"cat " + user + "/secret", "test -S " + user + "/socket", "ls " + repository, "cat " + scratch + "/../../../../.." + user + "/secret",
		"ls /var", "ls /etc/shadow", "test -w " + release + "/program || test -w /opt/app/program",
	} {
		if succeeds(t, sealed, command) || !succeeds(t, Layout{}, command) {
			t.Errorf("%s must fail with the seal, and only then", command)
		}
	}
	for _, command := range []string{
		"test -w /usr/bin", "test -w /proc/sys/kernel/core_pattern", "ls /proc/1/root/", "ls -d /proc/1/fd/*/.", "ls -d /proc/self/fd/*/secret",
		"grep -q 'CapEff:.*[1-9a-f]' /proc/self/status",
	} {
		if succeeds(t, sealed, command) {
			t.Errorf("%s worked", command)
		}
	}
}

func TestTheScratchFolderGoesWithADeadEngine(t *testing.T) {
	scratch := t.TempDir()
	box, err := open(Layout{Sealed: true, Scratch: scratch, Mounts: []Mount{{Kind: Writable, At: scratch, From: scratch}}}, Namespaces)
	if err != nil {
		t.Fatal(err)
	}
	box.control.Close()
	box.Discard()
	if _, err := os.Stat(scratch); err == nil {
		t.Error("it is still there")
	}
}
