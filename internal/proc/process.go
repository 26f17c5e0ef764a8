// Package proc starts processes that cannot outlive this one, however it ends.
//
// Each process group holds a small shell that reads from a pipe. Only this
// process can write to that pipe, so when it ends the shell reads the end of the
// file and kills its own group. No process id is kept, so none can go stale.
package proc

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"
)

const (
	shell = "/bin/sh"
	// grace is how long a process may take to end by itself.
	grace = time.Second
	// awaitParent returns when the pipe on standard input closes.
	awaitParent = `trap '' INT TERM HUP; read -r _`
)

// Process is a running command, with all that it starts.
type Process struct {
	cmd    *exec.Cmd
	guard  *guard
	exited chan struct{}
	err    error
}

// Start starts cmd in a process group of its own. The caller must call Stop.
func Start(cmd *exec.Cmd) (*Process, error) {
	g, err := startGuard(`kill -s KILL 0`)
	if err != nil {
		return nil, err
	}
	cmd.SysProcAttr = joinGroup(g.cmd.Process.Pid)
	cmd.WaitDelay = grace // a grandchild may hold the output open
	if err := cmd.Start(); err != nil {
		g.fire()
		return nil, err
	}
	p := &Process{cmd: cmd, guard: g, exited: make(chan struct{})}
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
	signalGroup(p.guard.cmd.Process.Pid, syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(grace):
	}
	// Until the guard is waited for, its id cannot pass to another group.
	signalGroup(p.guard.cmd.Process.Pid, syscall.SIGKILL)
	p.guard.fire()
	<-p.exited
}

// guard is a shell that runs a script when its pipe closes.
type guard struct {
	cmd  *exec.Cmd
	pipe *os.File
}

func startGuard(script string, args ...string) (*guard, error) {
	read, write, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = read.Close() }()
	cmd := exec.Command(shell, append([]string{"-c", awaitParent + "; " + script, "unhook-guard"}, args...)...)
	cmd.Stdin, cmd.SysProcAttr, cmd.Dir = read, joinGroup(0), "/"
	cmd.Env = []string{"PATH=/usr/bin:/bin:" + cmp.Or(os.Getenv("PATH"), "/bin")}
	if err := cmd.Start(); err != nil {
		_ = write.Close()
		return nil, fmt.Errorf("starting a process needs %s, to end it with this one: %w", shell, err)
	}
	return &guard{cmd, write}, nil
}

// fire runs the guard's script, and waits for it.
func (g *guard) fire() {
	_ = g.pipe.Close()
	_ = g.cmd.Wait() // it may have killed itself
}
