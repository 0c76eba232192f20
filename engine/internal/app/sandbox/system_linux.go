package sandbox

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// Child makes a process group for a helper program, whose leader dies with this process.
func Child() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// Working reports whether any thread of the app is running, waiting for a processor or waiting for the disk.
func (b *Box) Working() bool {
	for pending := []string{strconv.Itoa(b.warden.Process.Pid)}; len(pending) > 0; pending = pending[1:] {
		// A process that has just ended has no files, and is not working.
		threads, _ := filepath.Glob("/proc/" + pending[0] + "/task/*")
		for _, thread := range threads {
			stat, _ := os.ReadFile(thread + "/stat")
			if state := stat[bytes.LastIndexByte(stat, ')')+1:]; bytes.HasPrefix(state, []byte(" R")) || bytes.HasPrefix(state, []byte(" D")) {
				return true
			}
		}
		for _, thread := range threads {
			children, _ := os.ReadFile(thread + "/children")
			pending = append(pending, strings.Fields(string(children))...)
		}
	}
	return false
}

// adoptOrphans makes this process the parent of each descendant whose own parent ends.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) } // every supported kernel has it

// ownChildren lists the ids of this process's children.
func ownChildren() (pids []int) {
	lists, _ := filepath.Glob("/proc/self/task/*/children") // the pattern is well formed
	for _, list := range lists {
		children, _ := os.ReadFile(list) // a thread that has just ended has none
		for child := range strings.FieldsSeq(string(children)) {
			if pid, err := strconv.Atoi(child); err == nil {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}
