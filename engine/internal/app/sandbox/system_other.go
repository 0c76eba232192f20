//go:build !linux

package sandbox

import (
	"errors"
	"net"
	"syscall"
)

func namespaces() *syscall.SysProcAttr { return nil }

func furnish(Layout) error { return errors.ErrUnsupported }

func probeLandlock() error { return errors.ErrUnsupported }

// Confine needs Landlock, which only Linux has.
func Confine(string, []string) error { return errors.ErrUnsupported }

// Only Linux says cheaply whose a connection is.
func ownOnly(listener net.Listener) net.Listener { return listener }

// Child makes a process group for a helper program.
func Child() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// Working is always false, since only Linux shows it cheaply. Waits then go by the clock.
func (*Box) Working() bool { return false }

// Only Linux lets a process adopt and list its descendants. Elsewhere a daemon survives the run.
func adoptOrphans()      {}
func ownChildren() []int { return nil }
