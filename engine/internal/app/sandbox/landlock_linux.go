package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/landlock-lsm/go-landlock/landlock"
	llsyscall "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// tcpABI is the first version of Landlock that restricts TCP. It came with Linux 6.7.
const tcpABI = 4

func probeLandlock() error {
	version, err := llsyscall.LandlockGetABIVersion()
	switch {
	case isDenial(err):
		return fmt.Errorf("%w Landlock (%w)", errRefused, err)
	case err == nil && version < tcpABI:
		return fmt.Errorf("%w Landlock for TCP ports (that needs Linux 6.7)", errRefused)
	}
	return err
}

// Confine restricts this process with Landlock, and then replaces it with the app. It is a process of its
// own so that the warden stays outside the restriction, where the app can neither trace nor signal it.
func Confine(description string, app []string) error {
	// Capabilities belong to a thread, and the app must start from the one that dropped them.
	runtime.LockOSThread()
	var c confinement
	if err := json.Unmarshal([]byte(description), &c); err != nil {
		return err
	}
	// BestEffort adds what a newer kernel can restrict, such as UDP. Alone it would also accept no Landlock at all.
	if err := errors.Join(probeLandlock(), landlock.V10.BestEffort().Restrict(c.rules()...)); err != nil {
		return err
	}
	// An app that root starts would otherwise keep all of root's capabilities.
	var none [2]unix.CapUserData
	if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]); err != nil {
		return err
	}
	return unix.Exec(app[0], app, os.Environ())
}

// neededIfPresent are system files that programs can do without, but fail on if they exist and cannot be read.
// Each process of an app needs its own /proc/self. Landlock still keeps other processes' files and environment from it.
var neededIfPresent = []string{
	"/proc", "/sys/devices/system/cpu", "/etc/nsswitch.conf", "/etc/mime.types",
	"/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf", "/usr/local/ssl/openssl.cnf", "/etc/crypto-policies",
}

// rules allow what the layout would show in namespaces. Landlock moves nothing, so each mount counts at its source.
func (c confinement) rules() (rules []landlock.Rule) {
	// Port 0 lets the app listen on a port of the kernel's choice.
	rules = append(rules, landlock.BindTCP(0))
	for _, port := range append(c.Ports, freePorts(c.OwnPortsFrom)...) {
		rules = append(rules, landlock.BindTCP(port), landlock.ConnectTCP(port))
	}
	if !c.Sealed {
		return append(rules, allow("/", Writable))
	}
	var hidden []string
	for _, mount := range c.Mounts {
		if mount.Kind == Hidden {
			hidden = append(hidden, mount.At)
		}
	}
	for _, path := range neededIfPresent {
		rules = append(rules, allow(path, ReadOnly))
	}
	for _, mount := range resolve(c.Mounts) {
		switch mount.Kind {
		case File:
			rules = append(rules, allow(mount.At, ReadOnly))
		case ReadOnly, Writable:
			for _, path := range around(mount.From, hidden) {
				rules = append(rules, allow(path, mount.Kind))
			}
		}
	}
	return rules
}

func allow(path string, kind Kind) landlock.Rule {
	info, err := os.Stat(path)
	switch isDir := err == nil && info.IsDir(); {
	case isDir && kind == Writable:
		return landlock.RWDirs(path).WithRefer().WithIoctlDev().WithResolveUnix()
	case isDir:
		return landlock.RODirs(path)
	case kind == Writable:
		return landlock.RWFiles(path).WithIoctlDev()
	}
	return landlock.ROFiles(path).IgnoreIfMissing()
}

// around lists the paths that cover a folder except for its hidden parts, since a Landlock rule has no exceptions.
func around(path string, hidden []string) (paths []string) {
	if slices.Contains(hidden, path) {
		return nil
	}
	if !slices.ContainsFunc(hidden, func(part string) bool { return strings.HasPrefix(part, path+"/") }) {
		return []string{path}
	}
	entries, _ := os.ReadDir(path) // what cannot be listed stays out
	for _, entry := range entries {
		// A rule for a link would allow what it leads to.
		if entry.Type()&os.ModeSymlink == 0 {
			paths = append(paths, around(filepath.Join(path, entry.Name()), hidden)...)
		}
	}
	return paths
}
