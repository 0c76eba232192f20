package sandbox

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Layout describes the file system that an app sees.
type Layout struct {
	// Sealed starts from an empty file system. Otherwise the mounts are laid over the machine's own.
	Sealed bool
	// Mounts are made in order, so a later one may lie within an earlier one.
	Mounts []Mount
	// Scratch is a folder that the warden removes if the engine dies before it can.
	Scratch string
	// MCPPort is the port of Box.MCP, or 0 for any that is free.
	MCPPort int
	// Listens says that the program is a server, which gets Box.Port to listen on.
	Listens bool
	// OwnPortsFrom is the lowest TCP port on which the app may talk to a server of its own, or 0 if it
	// has none. It matters only to Landlock, since in namespaces every port is the app's own.
	OwnPortsFrom int
}

// The values of Layout.OwnPortsFrom.
const (
	UnprivilegedPorts = 1024
	// EphemeralPorts are those that Linux gives to a server which asks for any.
	EphemeralPorts = 32768
)

// Mount is one file or folder of a Layout.
type Mount struct {
	Kind Kind
	// At is its path in the sandbox.
	At string
	// From is its path on the machine, for the kinds ReadOnly and Writable. If nothing is there, the mount is left out.
	From string
	// Text is the content of a File, or the target of a Link.
	Text string
}

// Kind is what a Mount puts in place.
type Kind string

// The kinds of mount.
const (
	ReadOnly Kind = "read-only"
	Writable Kind = "writable"
	// Hidden covers what is at the path, if anything is, with an empty file or folder.
	Hidden Kind = "hidden"
	Folder Kind = "folder"
	File   Kind = "file"
	Link   Kind = "link"
)

// systemPaths hold the system's programs and libraries, and what they need in order to run.
// /usr and /etc are not here as a whole: they also hold source trees and apps' machine-wide config.
var systemPaths = []string{
	"/bin", "/sbin", "/lib", "/lib32", "/lib64",
	"/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec", "/usr/share",
	"/usr/local/bin", "/usr/local/lib", "/usr/local/lib64", "/usr/local/libexec", "/nix/store", "/gnu/store",
	"/etc/ld.so.cache", "/etc/alternatives", "/etc/os-release",
	"/etc/ssl/certs", "/etc/ssl/cert.pem", "/etc/pki/tls/certs", "/etc/pki/ca-trust/extracted", "/etc/ca-certificates/extracted",
}

// InSystem reports whether System shows a path already.
func InSystem(path string) bool {
	return slices.ContainsFunc(systemPaths, func(dir string) bool { return strings.HasPrefix(path, dir+"/") })
}

// System is the base of a sealed layout: the machine's programs and libraries, the harmless
// devices, an empty /tmp, and one account, whose home is the given folder.
func System(home string) (mounts []Mount) {
	for _, path := range systemPaths {
		mounts = append(mounts, Mount{Kind: ReadOnly, At: path, From: path})
	}
	// The user's own folders stay out even if they lie among the system's, as /usr/share/project does.
	workDir, _ := os.Getwd() // "" is in no system folder
	for _, own := range []string{os.Getenv("HOME"), workDir} {
		if resolved, err := filepath.EvalSymlinks(own); err == nil && InSystem(resolved) {
			mounts = append(mounts, Mount{Kind: Hidden, At: resolved})
		}
	}
	for _, device := range []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"} {
		mounts = append(mounts, Mount{Kind: Writable, At: device, From: device})
	}
	for fd, name := range []string{"/dev/stdin", "/dev/stdout", "/dev/stderr"} {
		mounts = append(mounts, Mount{Kind: Link, At: name, Text: fmt.Sprint("/proc/self/fd/", fd)})
	}
	uid, gid := account()
	return append(mounts,
		Mount{Kind: Link, At: "/dev/fd", Text: "/proc/self/fd"},
		Mount{Kind: Folder, At: "/dev/shm"},
		Mount{Kind: Folder, At: "/tmp"},
		Mount{Kind: File, At: "/etc/hosts", Text: "127.0.0.1 localhost\n::1 localhost\n"},
		Mount{Kind: File, At: "/etc/passwd", Text: fmt.Sprintf("user:x:%d:%d::%s:/bin/bash\n", uid, gid, home)},
		Mount{Kind: File, At: "/etc/group", Text: fmt.Sprintf("user:x:%d:\n", gid)},
	)
}

// account is who the app is in its namespaces. It is never root, which would keep every capability there.
func account() (uid, gid int) {
	const ordinary = 1000
	return cmp.Or(os.Getuid(), ordinary), cmp.Or(os.Getgid(), ordinary)
}
