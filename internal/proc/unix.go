//go:build unix

package proc

import (
	"errors"
	"os"
	"syscall"
)

// joinGroup puts a new process in a group; zero makes a new one.
func joinGroup(group int) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pgid: group}
}

func signalGroup(group int, signal syscall.Signal) {
	_ = syscall.Kill(-group, signal) // the group may be gone
}

func makePipe(path string) error { return syscall.Mkfifo(path, 0o600) }

// writeExecutable holds off forks, whose copy of the open file would make it
// "text file busy".
func writeExecutable(path, text string) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, []byte(text), 0o700)
}

func tryLock(file *os.File) (bool, error) {
	err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return false, nil
	}
	return err == nil, err
}
