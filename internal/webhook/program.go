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
	"github.com/unhook/unhook/internal/proc"
	"github.com/unhook/unhook/spec"
)

// program is a webhook's command, running.
type program struct {
	process *proc.Process
	scratch *proc.Scratch
	output  *proc.Tail
	address string
	timeout time.Duration
	release func()
}

func startProgram(ctx context.Context, target spec.Target, cluster Cluster) (_ *program, err error) {
	w := target.Webhook
	p := &program{output: &proc.Tail{}, timeout: cmp.Or(w.StartTimeout, time.Minute), release: func() {}}
	if filepath.Base(w.Command[0]) == "go" {
		p.timeout = cmp.Or(w.StartTimeout, 15*time.Minute)
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, p.stop())
		}
	}()
	port, err := p.reserve(ctx, w.Port)
	if err != nil {
		return nil, err
	}
	if p.scratch, err = proc.NewScratch(""); err != nil {
		return nil, err
	}
	words, environment, err := prepare(ctx, p.scratch.Dir, port, w, cluster)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = target.Dir, environment, p.output, p.output
	if p.process, err = proc.Start(cmd); err != nil {
		return nil, fmt.Errorf("the webhook's command cannot start: %w", err)
	}
	return p, nil
}

// reserve finds a free port, or waits for its turn at a fixed one.
func (p *program) reserve(ctx context.Context, port int) (string, error) {
	if port != 0 {
		locks, err := cachedir.Make("ports")
		if err != nil {
			return "", err
		}
		unlock, err := cachedir.Lock(ctx, filepath.Join(locks, strconv.Itoa(port)))
		if err != nil {
			return "", err
		}
		p.release = unlock
	}
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return "", fmt.Errorf("the webhook's port is not free; stop the program that holds it: %w", err)
	}
	p.address = listener.Addr().String()
	_, number, _ := net.SplitHostPort(p.address) // a listener's address has a port
	return number, listener.Close()
}

// awaitServing returns once the program presents a certificate that unhook, or
// its own registrations, vouch for. Another program on the port has neither.
func (p *program) awaitServing(ctx context.Context, cluster Cluster) (*tls.Config, error) {
	name := cmp.Or(append(cluster.Names, "localhost")...)
	deadline := time.After(p.timeout)
	for pause := 2 * time.Millisecond; ; pause = min(pause*5/4, 100*time.Millisecond) {
		config := clientConfig(cluster.Certificate.Cert, name)
		err := p.shakeHands(ctx, config)
		if _, foreign := errors.AsType[*tls.CertificateVerificationError](err); foreign {
			var authorities []byte
			if authorities, err = cluster.OwnAuthorities(ctx); err == nil {
				config = clientConfig(authorities, name)
				err = p.shakeHands(ctx, config)
			}
		}
		if err == nil {
			return config, nil
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-p.process.Exited():
			return nil, fmt.Errorf("the webhook %s before it served; %s", p.exit(), p.output)
		case <-deadline:
			return nil, fmt.Errorf("the webhook did not serve within %s (%w); pass it $(PORT) and $(CERT_DIR), or set port or startTimeout; %s", p.timeout, err, p.output)
		case <-time.After(pause):
		}
	}
}

func (p *program) shakeHands(ctx context.Context, config *tls.Config) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	connection, err := (&tls.Dialer{Config: config}).DialContext(ctx, "tcp", p.address)
	if err == nil {
		_ = connection.Close()
	}
	return err
}

func (p *program) hasExited() bool {
	select {
	case <-p.process.Exited():
		return true
	default:
		return false
	}
}

// isExiting allows for a connection that breaks just before its process is seen to end.
func (p *program) isExiting() bool {
	select {
	case <-p.process.Exited():
		return true
	case <-time.After(100 * time.Millisecond):
		return false
	}
}

func (p *program) exit() string {
	if err := p.process.Err(); err != nil {
		return fmt.Sprintf("exited (%s)", err)
	}
	return "exited"
}

func (p *program) stop() error {
	defer p.release()
	if p.process != nil {
		p.process.Stop()
	}
	if p.scratch != nil {
		return p.scratch.Close()
	}
	return nil
}
