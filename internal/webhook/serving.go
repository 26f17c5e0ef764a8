package webhook

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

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
