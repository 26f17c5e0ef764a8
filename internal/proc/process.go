// Package proc starts processes that cannot outlive this one, however it ends.
//
// Each process group holds a guard: a small shell that reads from a pipe. Only this
// process can write to that pipe, so when it ends the shell reads the end of the
// file and kills its own group. No process id is kept, so none can go stale.
//
// A [Scratch] folder for such processes has a guard too, which removes it.
package proc

import (
	"os/exec"
	"syscall"
	"time"
)

// gracePeriod is how long a process may take to end by itself.
const gracePeriod = time.Second

// Process is a running command, with all that it starts.
type Process struct {
	guard  *guard
	exited chan struct{}
	err    error
}

// Start starts cmd in a process group of its own. The caller must call Stop.
func Start(cmd *exec.Cmd) (*Process, error) {
	guard, err := startGuard(`kill -s KILL 0`)
	if err != nil {
		return nil, err
	}

	cmd.SysProcAttr = joinGroup(guard.group())
	cmd.WaitDelay = gracePeriod // a grandchild may hold the output open
	if err := cmd.Start(); err != nil {
		guard.trigger()
		return nil, err
	}

	p := &Process{guard: guard, exited: make(chan struct{})}
	go func() {
		defer close(p.exited)
		p.err = cmd.Wait()
	}()
	return p, nil
}

// Exited is closed when the command has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Err says how the command ended. It may be called once Exited is closed.
func (p *Process) Err() error { return p.err }

// Stop asks the group to end, and then kills what is left of it.
func (p *Process) Stop() {
	signalGroup(p.guard.group(), syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(gracePeriod):
	}

	// Until the guard is waited for, its id cannot pass to another group.
	signalGroup(p.guard.group(), syscall.SIGKILL)
	p.guard.trigger()
	<-p.exited
}
