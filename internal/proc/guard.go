package proc

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
)

const (
	shell = "/bin/sh"
	// awaitParent is a script that returns when the pipe on standard input closes.
	awaitParent = `trap '' INT TERM HUP; read -r _`
)

// guard is a shell that leads a new process group, and runs a script when its pipe closes.
type guard struct {
	cmd  *exec.Cmd
	pipe *os.File
}

// startGuard starts a guard whose script has args as $1 and so on.
func startGuard(script string, args ...string) (*guard, error) {
	read, write, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = read.Close() }()

	cmd := exec.Command(shell, append([]string{"-c", awaitParent + "; " + script, "unhook-guard"}, args...)...)
	cmd.Stdin = read
	cmd.SysProcAttr = joinGroup(0)
	cmd.Dir = "/"
	cmd.Env = []string{"PATH=/usr/bin:/bin:" + cmp.Or(os.Getenv("PATH"), "/bin")}

	if err := cmd.Start(); err != nil {
		_ = write.Close()
		return nil, fmt.Errorf("starting a process needs %s, to end it with this one: %w", shell, err)
	}
	return &guard{cmd: cmd, pipe: write}, nil
}

// group returns the id of the guard's process group.
func (g *guard) group() int { return g.cmd.Process.Pid }

// trigger runs the guard's script, and waits for it.
func (g *guard) trigger() {
	_ = g.pipe.Close()
	_ = g.cmd.Wait() // the script may have killed its own shell
}
