package sandbox

import (
	"errors"
	"fmt"
	"net"
	"os"
	"syscall"
	"testing"
	"time"
)

func TestLandlockAllowsOnlyTheLayoutAndItsPorts(t *testing.T) {
	user, scratch, release := t.TempDir(), t.TempDir(), t.TempDir()
	service, err := net.Listen("tcp", "127.0.0.1:0")
	if err := errors.Join(err, os.WriteFile(user+"/secret", nil, 0o644), os.WriteFile(release+"/program", nil, 0o644)); err != nil {
		t.Fatal(err)
	}
	defer service.Close()
	inherited, err := syscall.Open(user+"/secret", syscall.O_RDONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer syscall.Close(inherited)
	sealed := Layout{Sealed: true, Scratch: scratch, Mounts: append(System(scratch),
		Mount{Kind: Writable, At: scratch, From: scratch}, Mount{Kind: ReadOnly, At: release, From: release})}
	for _, command := range []string{"cat " + release + "/program", "touch " + scratch + "/own", "head -c1 /dev/urandom >/dev/null", ": >/dev/tcp/127.0.0.1/$PROXY"} {
		if !succeedsWith(t, Landlock, sealed, command) {
			t.Errorf("%s failed", command)
		}
	}
	// These work without Landlock, so their failure is its doing.
	reachService := fmt.Sprint(": >/dev/tcp/127.0.0.1/", portOf(service.Addr()))
	for _, command := range []string{
		"cat " + user + "/secret", "ls " + user, "touch " + user + "/new", "touch " + release + "/new", "ls /var", reachService,
		"ln -sf " + user + "/secret " + scratch + "/link && cat " + scratch + "/link", fmt.Sprint("cat <&", inherited),
		fmt.Sprintf("cat /proc/%d/environ", os.Getpid()), fmt.Sprintf("cat /proc/%d/root%s/secret", os.Getpid(), user),
	} {
		if succeedsWith(t, Landlock, sealed, command) || !succeedsWith(t, ProcessGroup, Layout{}, command) {
			t.Errorf("%s must fail with Landlock, and only then", command)
		}
	}
	// Neither an app with a server of its own nor one that may see the user's files reaches the machine's services.
	sealed.OwnPortsFrom = UnprivilegedPorts
	if succeedsWith(t, Landlock, sealed, reachService) || succeedsWith(t, Landlock, Layout{}, reachService) || !succeedsWith(t, Landlock, Layout{}, "cat "+user+"/secret") {
		t.Error("a wider layout opens a service's port, or an unsealed one hides files")
	}
}

func TestOnlyTheUsersOwnConnectionsAreAccepted(t *testing.T) {
	for uid, accepted := range map[int]bool{os.Geteuid(): true, os.Geteuid() + 1: false} {
		listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			t.Fatal(err)
		}
		client, err := net.Dial("tcp", listener.Addr().String())
		if err := errors.Join(err, listener.SetDeadline(time.Now().Add(500*time.Millisecond))); err != nil {
			t.Fatal(err)
		}
		if _, err := (ownListener{listener, uid}).Accept(); (err == nil) != accepted {
			t.Errorf("a listener for user %d: %v", uid, err)
		}
		client.Close()
		listener.Close()
	}
}
