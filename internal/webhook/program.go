package webhook

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/unhook/unhook/internal/cachedir"
	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/gosource/counters"
	"github.com/unhook/unhook/internal/pace"
	"github.com/unhook/unhook/internal/proc"
	"github.com/unhook/unhook/spec"
)

// program is a webhook's command, running.
type program struct {
	address      string
	startTimeout time.Duration
	output       *output
	// ownBuild is used if the cluster has none.
	ownBuild Build
	source   gosource.Source

	// These are nil until the start has come so far. unlockPort stays so for a port that is not fixed.
	unlockPort func()
	scratch    *proc.Scratch
	process    *process
	tls        *tls.Config

	// These are nil unless the program's counters are read.
	meter *counters.Meter
	turns *pace.Turns
}

// startProgram returns once the program serves.
func startProgram(ctx context.Context, target spec.Target, cluster Cluster) (*program, error) {
	p := &program{startTimeout: startTimeout(target.Webhook)}
	if err := p.start(ctx, target, cluster); err != nil {
		return nil, errors.Join(err, p.stop())
	}
	return p, nil
}

func startTimeout(w *spec.Webhook) time.Duration {
	if filepath.Base(w.Command[0]) == "go" {
		return cmp.Or(w.StartTimeout, 15*time.Minute) // it may have to compile
	}
	return cmp.Or(w.StartTimeout, time.Minute)
}

func (p *program) start(ctx context.Context, target spec.Target, cluster Cluster) error {
	port, err := p.reservePort(ctx, target.Webhook.Port)
	if err != nil {
		return err
	}

	p.scratch, err = proc.NewScratch("")
	if err != nil {
		return err
	}
	folder := privateFolder(p.scratch.Dir)
	if err := folder.fill(cluster); err != nil {
		return err
	}

	own := folder.command(ctx, target.Webhook, port)
	own.Dir = target.Dir

	build := cmp.Or(cluster.Build, &p.ownBuild)
	cmd, probe, err := build.command(ctx, target.Webhook, own)
	if err != nil {
		return err
	}

	err = p.run(ctx, cluster, cmd, probe)
	if uncounted, ok := errors.AsType[uncountedError](err); ok {
		build.giveUp(uncounted)
		p.process.stop()
		err = p.run(ctx, cluster, own, nil)
	}

	p.source = build.source
	return err
}

// uncountedError is why a binary with counters is of no use, so that the webhook's own command must be run.
type uncountedError struct{ error }

// run starts a process, and returns once it serves. probe is nil for the webhook's own command.
func (p *program) run(ctx context.Context, cluster Cluster, cmd *exec.Cmd, probe *counters.Probe) (err error) {
	p.output = &output{}
	p.process, err = startProcess(cmd, probe, p.output)
	switch {
	case err != nil && probe != nil:
		return uncountedError{errors.New("its build cannot be run from the temporary folder; set TMPDIR")}
	case err != nil:
		return fmt.Errorf("the webhook's command cannot start: %w", err)
	}

	if p.tls, err = p.awaitServing(ctx, cluster); err != nil || probe == nil {
		return err
	}
	if p.meter, err = probe.Connect(); err != nil {
		return uncountedError{err}
	}

	p.turns = pace.NewTurns()
	return nil
}

// reservePort waits for its turn at a fixed port, or finds a free one if fixed is zero.
func (p *program) reservePort(ctx context.Context, fixed int) (port string, err error) {
	if fixed != 0 {
		locks, err := cachedir.Make("ports")
		if err != nil {
			return "", err
		}

		p.unlockPort, err = cachedir.Lock(ctx, filepath.Join(locks, strconv.Itoa(fixed)))
		if err != nil {
			return "", err
		}
	}

	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(fixed))
	if err != nil {
		return "", fmt.Errorf("the webhook's port is not free; stop the program that holds it: %w", err)
	}

	p.address = listener.Addr().String()
	_, port, _ = net.SplitHostPort(p.address) // a listener's address has a port
	return port, listener.Close()
}

// Exit says how a webhook's program has ended, and what it printed last. It is nil while the program runs.
func (b *Backend) Exit() error {
	if !b.program.hasExited() {
		return nil
	}
	return fmt.Errorf("the webhook %s; %s", b.program.describeExit(), b.program.output)
}

func (p *program) hasExited() bool {
	select {
	case <-p.process.exited:
		return true
	default:
		return false
	}
}

// isExiting allows for a connection that breaks just before its process is seen to end.
func (p *program) isExiting() bool {
	select {
	case <-p.process.exited:
		return true
	case <-time.After(100 * time.Millisecond):
		return false
	}
}

// describeExit returns such as "exited (exit status 1)".
func (p *program) describeExit() string {
	if err := p.process.err; err != nil {
		return fmt.Sprintf("exited (%s)", err)
	}
	return "exited"
}

// stop releases whatever the start came to hold.
func (p *program) stop() error {
	if p.unlockPort != nil {
		defer p.unlockPort()
	}
	p.process.stop()

	err := p.ownBuild.Close()
	if p.scratch != nil {
		err = errors.Join(err, p.scratch.Close())
	}
	return err
}
