//go:build !unix

package proc

import (
	"errors"
	"syscall"
)

// Without process groups no process can be started, and Start says so. This
// file lets the rest of the module build there.

func joinGroup(int) *syscall.SysProcAttr   { return nil }
func signalGroup(int, syscall.Signal)      {}
func makePipe(string) error                { return errors.ErrUnsupported }
func writeExecutable(string, string) error { return errors.ErrUnsupported }
