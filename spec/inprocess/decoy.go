package inprocess

import (
	"context"
	"errors"
	"net"
	"sync/atomic"

	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// decoy is the cluster in a webhook's KUBECONFIG. It serves nothing, and notes
// whether the webhook came to it: then its answers are not those of a cluster.
type decoy struct {
	listener net.Listener
	used     atomic.Bool
}

func (d *decoy) err() error {
	if d == nil || !d.used.Load() {
		return nil
	}
	return unsupported("a webhook that calls the API server through KUBECONFIG")
}

func (d *decoy) close() {
	if d != nil {
		_ = d.listener.Close()
	}
}

func (s *server) startWebhook(ctx context.Context, target spec.Target, names []string) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cluster := webhook.Cluster{Names: names, OwnAuthorities: func(context.Context) ([]byte, error) {
		return nil, errors.New("it presents a certificate other than the one in $(CERT_DIR)")
	}}
	if len(target.Webhook.Command) > 0 {
		if cluster.Certificate, err = webhook.Mint(names...); err != nil {
			return err
		}
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		s.decoy = &decoy{listener: listener}
		cluster.Kubeconfig = webhook.Kubeconfig("https://"+listener.Addr().String(), cluster.Certificate.Cert, "none")
		go func() {
			for {
				connection, err := listener.Accept()
				if err != nil {
					return
				}
				s.decoy.used.Store(true)
				cancel()
				_ = connection.Close()
			}
		}()
	}
	backend, err := webhook.Start(ctx, target, cluster)
	s.relay.Connect(backend)
	if refusal := s.decoy.err(); refusal != nil {
		return refusal
	}
	return err
}
