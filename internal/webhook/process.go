package webhook

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"

	"github.com/unhook/unhook/internal/gosource/counters"
	"github.com/unhook/unhook/internal/proc"
)

// process is a webhook's own command, or the binary that stands in for its `go run`.
// Both print the same and end in the same way, so that no error depends on whether the source was read.
type process struct {
	running *proc.Process
	// probe is nil for the webhook's own command.
	probe *counters.Probe

	// err says how it ended, once exited is closed.
	exited chan struct{}
	err    error
}

// errGoRun is how `go run` ends after any failure of its program, which it prints.
var errGoRun = errors.New("exit status 1")

// startProcess takes over the probe, even if it fails.
func startProcess(cmd *exec.Cmd, probe *counters.Probe, output io.Writer) (*process, error) {
	if probe != nil {
		output = &withoutWarning{to: output}
	}
	cmd.Stdout, cmd.Stderr = output, output

	running, err := proc.Start(cmd)
	if err != nil {
		probe.Close()
		return nil, err
	}

	p := &process{running: running, probe: probe, exited: make(chan struct{})}
	go func() {
		defer close(p.exited)
		<-running.Exited()

		p.err = running.Err()
		if _, failed := errors.AsType[*exec.ExitError](p.err); failed && probe != nil {
			_, _ = fmt.Fprintln(output, p.err) // it cannot fail
			p.err = errGoRun
		}
	}()
	return p, nil
}

// stop ends the process. p may be nil.
func (p *process) stop() {
	if p != nil {
		p.running.Stop()
		p.probe.Close()
		<-p.exited
	}
}

// withoutWarning drops [counters.Warning], which is printed in one piece.
type withoutWarning struct {
	to      io.Writer
	dropped bool
}

func (w *withoutWarning) Write(data []byte) (int, error) {
	kept := data
	if !w.dropped {
		kept = bytes.Replace(data, []byte(counters.Warning), nil, 1)
		w.dropped = len(kept) < len(data)
	}

	_, err := w.to.Write(kept)
	return len(data), err
}
