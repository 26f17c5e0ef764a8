package webhook

import (
	"context"
	"errors"
	"net"
	"sync/atomic"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
)

// ErrCalledCluster is the failure of a standalone webhook that called the API server as it started.
var ErrCalledCluster = errors.New("the webhook calls the API server through KUBECONFIG, and was started without one")

// StartStandalone starts the target's webhook with no cluster behind it, and
// returns once it can be called. [Backend.Close] releases all that it holds.
//
// A command still gets a KUBECONFIG, since many will not start without one. It
// names a decoy: see [ErrCalledCluster] and [Backend.CalledCluster].
func StartStandalone(ctx context.Context, target spec.Target, bundle *manifest.Bundle) (*Backend, error) {
	if len(target.Webhook.Command) == 0 {
		return Start(ctx, target, Cluster{})
	}

	names := ServiceNames(bundle)
	certificate, err := Mint(names...)
	if err != nil {
		return nil, err
	}

	// A program that calls the decoy would otherwise be awaited until its startTimeout.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	decoy, err := startDecoy(cancel)
	if err != nil {
		return nil, err
	}

	backend, err := Start(ctx, target, Cluster{
		Kubeconfig:  Kubeconfig("https://"+decoy.listener.Addr().String(), certificate.Cert, "none"),
		Certificate: certificate,
		Names:       names,
		OwnAuthorities: func(context.Context) ([]byte, error) {
			return nil, errors.New("it presents a certificate other than the one in $(CERT_DIR)")
		},
	})
	if decoy.called.Load() {
		_ = backend.Close() // if the program died, it was of calling the decoy
		err = ErrCalledCluster
	}
	if err != nil {
		decoy.close()
		return nil, err
	}

	backend.decoy = decoy
	return backend, nil
}

// CalledCluster reports whether a standalone webhook has called the API server.
// If so, its answers are not those that it would give in a cluster.
func (b *Backend) CalledCluster() bool {
	return b != nil && b.decoy != nil && b.decoy.called.Load()
}

// decoy is the API server in a standalone webhook's KUBECONFIG. It serves
// nothing, and notes whether it was called.
type decoy struct {
	listener net.Listener
	called   atomic.Bool
}

func startDecoy(onCall func()) (*decoy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}

	d := &decoy{listener: listener}
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			d.called.Store(true)
			onCall()
			_ = connection.Close()
		}
	}()
	return d, nil
}

func (d *decoy) close() { _ = d.listener.Close() }
