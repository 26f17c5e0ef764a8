//go:build unix

package proc

import (
	"os"
	"syscall"
)

// joinGroup puts a new process in a group. Zero makes a new group.
func joinGroup(group int) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pgid: group}
}

func signalGroup(group int, signal syscall.Signal) {
	_ = syscall.Kill(-group, signal) // the group may be gone
}

func makePipe(path string) error { return syscall.Mkfifo(path, 0o600) }

// writeExecutable holds off forks while it writes. A child would inherit the open
// file, and running the script would then fail with "text file busy".
func writeExecutable(path, text string) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()

	return os.WriteFile(path, []byte(text), 0o700)
}
