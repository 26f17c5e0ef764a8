package envtest

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/unhook/unhook/envtest/internal/gateway"
	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// maxExits is how often a program may exit with no answer between, before it is left dead.
const maxExits = 10

// program keeps a webhook's command running. Only a request that runs alone may restart it, or set its fields.
type program struct {
	target  spec.Target
	cluster webhook.Cluster
	relay   *webhook.Relay
	gateway *gateway.Gateway

	// backend is nil if the last start failed.
	backend *webhook.Backend
	// startup ends the gateway's first phase.
	startup sync.Once

	// spoilt says that the process may hold something of an earlier case, or lack something of the target's.
	spoilt bool
	// givenUp is why the program is no longer restarted.
	givenUp error

	// firstExit is told when the target stops: a restart does not excuse it.
	firstExit error
	exits     atomic.Int32
}

// exitError is a program that ended by itself.
type exitError struct{ error }

func (p *program) start(ctx context.Context) (err error) {
	p.backend, err = webhook.Start(ctx, p.target, p.cluster)
	p.relay.Connect(p.backend)
	return err
}

// restart puts a new process in place of the program's. Its caches are not sent withheld.
func (p *program) restart(ctx context.Context, withheld admit.Object) error {
	if exit := p.backend.Close(); exit != nil {
		p.firstExit = cmp.Or(p.firstExit, exit)
		p.exits.Add(1)
	}
	p.backend = nil
	p.relay.Connect(nil)

	if p.exits.Load() >= maxExits {
		return fmt.Errorf("the webhook exited %d times in a row, and is no longer restarted", maxExits)
	}

	p.gateway.Restart(withheld)
	defer p.gateway.Serve()

	if err := p.start(ctx); err != nil {
		return fmt.Errorf("the webhook could not be restarted: %w", err)
	}
	p.gateway.AwaitStartup(ctx)
	return nil
}

// awaitCaches is [gateway.Gateway.AwaitCaches], and fails too if the program is not running.
func (p *program) awaitCaches(ctx context.Context) (changed time.Time, err error) {
	p.startup.Do(func() {
		p.gateway.AwaitStartup(ctx)
		p.gateway.Serve()
	})
	return p.gateway.AwaitCaches(ctx, p.checkRunning)
}

func (p *program) checkRunning() error {
	if p.backend == nil {
		return exitError{cmp.Or(p.givenUp, errNotRunning)}
	}
	if exit := p.backend.Exit(); exit != nil {
		return exitError{exit}
	}
	return nil
}

// reset returns once the program runs and its caches are current, while no case's objects are stored.
func (p *program) reset(ctx context.Context) error {
	if p.givenUp != nil {
		return p.givenUp
	}
	if !p.spoilt {
		if _, err := p.awaitCaches(ctx); err == nil || ctx.Err() != nil {
			return err
		}
	}

	p.spoilt = true
	err := p.restart(ctx, admit.Object{})
	if err == nil {
		_, err = p.awaitCaches(ctx)
	}

	// No case is to blame, so the next would fare no better.
	if err != nil && ctx.Err() == nil {
		p.givenUp = explainBehind(err, "one of those objects in the target's manifests")
		return p.givenUp
	}
	p.spoilt = err != nil
	return err
}
