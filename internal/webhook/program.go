package webhook

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"net"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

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

// startBackoff notices a quick program at once, and does not keep a core from a slow one.
var startBackoff = wait.Backoff{
	Duration: 2 * time.Millisecond, Factor: 1.25, Cap: 100 * time.Millisecond, Steps: math.MaxInt,
}

// awaitServing returns once the program serves, with the configuration by which to call it.
func (p *program) awaitServing(ctx context.Context, cluster Cluster) (*tls.Config, error) {
	waiting, cancel := context.WithTimeout(ctx, p.startTimeout)
	defer cancel()

	// A try is not cut short by startTimeout, so that its failure says what is wrong.
	var config *tls.Config
	lastErr := context.DeadlineExceeded
	_ = startBackoff.DelayFunc().Until(waiting, true, true, func(context.Context) (bool, error) {
		config, lastErr = p.connect(ctx, cluster)
		return lastErr == nil || p.hasExited(), nil
	})

	switch {
	case lastErr == nil:
		return config, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case p.hasExited():
		return nil, fmt.Errorf("the webhook %s before it served; %s", p.describeExit(), p.output)
	}
	return nil, fmt.Errorf("the webhook did not serve within %s (%w); "+
		"pass it $(PORT) and $(CERT_DIR), or set port or startTimeout; %s", p.startTimeout, lastErr, p.output)
}

// connect succeeds if the program presents a certificate that unhook, or its own
// registrations, vouch for. Another program on the port has neither.
func (p *program) connect(ctx context.Context, cluster Cluster) (*tls.Config, error) {
	name := "localhost"
	if len(cluster.Names) > 0 {
		name = cluster.Names[0]
	}

	config := clientConfig(cluster.Certificate.Cert, name)
	err := p.handshake(ctx, config)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); !untrusted {
		return config, err
	}

	authorities, err := cluster.OwnAuthorities(ctx)
	if err != nil {
		return nil, err
	}

	config = clientConfig(authorities, name)
	return config, p.handshake(ctx, config)
}

func (p *program) handshake(ctx context.Context, config *tls.Config) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()

	connection, err := (&tls.Dialer{Config: config}).DialContext(ctx, "tcp", p.address)
	if err != nil {
		return err
	}

	_ = connection.Close() // the handshake is all that matters
	return nil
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
