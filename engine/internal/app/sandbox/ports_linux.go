package sandbox

import (
	"iter"
	"math"
	"net"
	"os"
	"strconv"
	"strings"
)

// socket is a line of the kernel's tables of TCP sockets.
type socket struct {
	port, remotePort uint16
	listens          bool
	// owner is -1 once the socket is closed, when the tables name root.
	owner int
}

// sockets lists the TCP sockets of this network namespace.
func sockets() iter.Seq[socket] {
	const local, remote, state, owner, inode, listening = 1, 2, 3, 7, 9, "0A"
	port := func(address string) uint16 {
		_, digits, _ := strings.Cut(address, ":")
		number, _ := strconv.ParseUint(digits, 16, 16) // the table's heading gives 0
		return uint16(number)
	}
	return func(yield func(socket) bool) {
		for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
			text, _ := os.ReadFile(table) // a kernel without IPv6 has only the first
			for line := range strings.Lines(string(text)) {
				fields := strings.Fields(line)
				uid, _ := strconv.Atoi(fields[owner]) // as for the port
				if fields[inode] == "0" {
					uid = -1
				}
				if !yield(socket{port(fields[local]), port(fields[remote]), fields[state] == listening, uid}) {
					return
				}
			}
		}
	}
}

// freePorts lists the ports from the lowest up on which no program listens now. A lowest of 0 gives none.
func freePorts(lowest int) (ports []uint16) {
	if lowest == 0 {
		return nil
	}
	taken := map[uint16]bool{}
	for s := range sockets() {
		taken[s.port] = taken[s.port] || s.listens
	}
	for port := lowest; port <= math.MaxUint16; port++ {
		if !taken[uint16(port)] {
			ports = append(ports, uint16(port))
		}
	}
	return ports
}

// ownOnly drops the connections of other users. Without a network namespace any local user can reach a
// sandbox's ports, and could otherwise add to a capture or spend the API key of a live run.
func ownOnly(listener net.Listener) net.Listener { return ownListener{listener, os.Geteuid()} }

type ownListener struct {
	net.Listener
	uid int
}

func (l ownListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil || peerUID(conn) == l.uid {
			return conn, err
		}
		conn.Close()
	}
}

// peerUID is the user who owns the other end of a loopback connection, or -1 if that end is gone.
func peerUID(conn net.Conn) int {
	// Reading a table can miss a line while other sockets come and go.
	for range 5 {
		for s := range sockets() {
			if s.port == portOf(conn.RemoteAddr()) && s.remotePort == portOf(conn.LocalAddr()) && s.owner >= 0 {
				return s.owner
			}
		}
	}
	return -1
}
