package sandbox

import (
	"errors"
	"net"
	"os"
	"syscall"
)

// These are the warden's ends of its two sockets to the engine. The door is for Box.Dial.
const controlFD, doorFD = 3, 4

func socketPair() (ours *net.UnixConn, theirs *os.File, err error) {
	// The lock keeps a concurrent start from inheriting the pair, which would hide the engine's death.
	syscall.ForkLock.RLock()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(fds[0])
		syscall.CloseOnExec(fds[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, err
	}
	ours, err = unixConn(fds[0])
	return ours, os.NewFile(uintptr(fds[1]), "control"), err
}

func unixConn(fd int) (*net.UnixConn, error) {
	file := os.NewFile(uintptr(fd), "control")
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	return conn.(*net.UnixConn), nil
}

// sendFiles passes open files to the process at the other end.
func sendFiles(control *net.UnixConn, files []*os.File) error {
	var fds []int
	for _, file := range files {
		fds = append(fds, int(file.Fd()))
	}
	_, _, err := control.WriteMsgUnix([]byte{0}, syscall.UnixRights(fds...), nil)
	return err
}

// receiveFiles takes what sendFiles has passed.
func receiveFiles(control *net.UnixConn, count int) (files []*os.File, err error) {
	const bytesPerFD = 4
	rights := make([]byte, syscall.CmsgSpace(count*bytesPerFD))
	_, size, _, _, err := control.ReadMsgUnix(make([]byte, 1), rights)
	if err != nil {
		return nil, err
	}
	messages, err := syscall.ParseSocketControlMessage(rights[:size])
	if err != nil || len(messages) != 1 {
		return nil, errors.Join(errors.New("no files were passed"), err)
	}
	fds, err := syscall.ParseUnixRights(&messages[0])
	for _, fd := range fds {
		files = append(files, os.NewFile(uintptr(fd), "passed"))
	}
	if len(files) != count {
		closeAll(files)
		return nil, errors.Join(errors.New("too few files were passed"), err)
	}
	return files, nil
}

func closeAll(files []*os.File) {
	for _, file := range files {
		file.Close()
	}
}
