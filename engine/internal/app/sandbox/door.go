package sandbox

import (
	"encoding/binary"
	"errors"
	"net"
	"os"
	"sync"
)

// door lets the engine reach a port within a sandbox's network. For each byte that it sends,
// the warden connects to that port and passes the connection out.
type door struct {
	mu   sync.Mutex
	conn *net.UnixConn
}

// Dial connects to Port. It fails while the program does not listen there, and once it has ended.
func (b *Box) Dial() (net.Conn, error) {
	b.door.mu.Lock()
	defer b.door.mu.Unlock()
	if _, err := b.door.conn.Write([]byte{0}); err != nil {
		return nil, err
	}
	files, err := receiveFiles(b.door.conn, 1)
	if err != nil {
		return nil, err
	}
	defer closeAll(files)
	return net.FileConn(files[0])
}

// openDoor is the warden's side. It finds a free port for the program, and tells the engine of it.
func openDoor(knocks *net.UnixConn) error {
	free, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return err
	}
	go keepDoor(knocks, free.Addr().(*net.TCPAddr))
	return errors.Join(free.Close(), binary.Write(knocks, binary.BigEndian, portOf(free.Addr())))
}

// keepDoor ends when the engine closes its own.
func keepDoor(knocks *net.UnixConn, address *net.TCPAddr) {
	for {
		if _, err := knocks.Read(make([]byte, 1)); err != nil {
			return
		}
		var files []*os.File
		if conn, err := net.DialTCP("tcp4", nil, address); err == nil {
			if file, err := conn.File(); err == nil {
				files = append(files, file)
			}
			conn.Close()
		}
		_ = sendFiles(knocks, files) // the next read fails too
		closeAll(files)
	}
}
