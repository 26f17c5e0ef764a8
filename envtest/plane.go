package envtest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/proc"
)

const (
	// startTimeout allows for a machine that is busy compiling.
	startTimeout = 3 * time.Minute
	startTries   = 3
)

// plane is a running kube-apiserver and etcd.
type plane struct {
	version  *version.Version
	features features
	scratch  *proc.Scratch
	control  *envtest.ControlPlane
	output   *proc.Tail
	host     string
	client   *http.Client
	etcd     *clientv3.Client
	// lost says that the API server stopped answering.
	lost atomic.Bool
	// unavailable says that a 503 did not pass.
	unavailable atomic.Bool

	discovered sync.Map // of group version to []manifest.Resource
}

func startPlane(ctx context.Context, binaries binaries, features features) (p *plane, err error) {
	// Another process may take a port between its choice and its use.
	for range startTries {
		p = &plane{version: binaries.version, features: features, output: &proc.Tail{}}
		if p.scratch, err = proc.NewScratch(""); err != nil {
			return nil, err
		}
		if err = p.start(ctx, binaries.dir); err == nil {
			return p, nil
		}
		if _ = p.stop(); ctx.Err() != nil { // the failure to start says more
			return nil, context.Cause(ctx)
		}
	}
	return nil, fmt.Errorf("the servers of Kubernetes %s did not start: %w; %s", p.version, err, p.output)
}

// start uses envtest's ControlPlane and not its Environment, which lets the
// environment name another cluster or other binaries.
func (p *plane) start(ctx context.Context, dir string) error {
	apiServer := &envtest.APIServer{CertDir: filepath.Join(p.scratch.Dir, "certs"), Out: p.output, Err: p.output, StartTimeout: startTimeout}
	etcd := &envtest.Etcd{DataDir: filepath.Join(p.scratch.Dir, "data"), Out: p.output, Err: p.output, StartTimeout: startTimeout}
	var errs [3]error
	apiServer.Path, errs[0] = p.scratch.Wrap(filepath.Join(dir, "kube-apiserver"))
	etcd.Path, errs[1] = p.scratch.Wrap(filepath.Join(dir, "etcd"))
	errs[2] = os.Mkdir(apiServer.CertDir, 0o700)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	flags := apiServer.Configure()
	// The server needs no route to a network, and finds no Service through one.
	flags.Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none").Set("enable-aggregator-routing", "true")
	flags.Set("enable-priority-and-fairness", "false").Set("profiling", "false")
	if len(p.features.gates) > 0 {
		flags.Set("feature-gates", strings.Join(p.features.gates, ",")).Set("runtime-config", strings.Join(p.features.apis, ","))
	}
	p.control = &envtest.ControlPlane{APIServer: apiServer, Etcd: etcd}
	defer context.AfterFunc(ctx, p.scratch.Kill)()
	if err := p.control.Start(); err != nil {
		return err
	}
	user, err := p.control.AddUser(envtest.User{Name: admit.Admin.Name, Groups: admit.Admin.Groups[:1]}, &rest.Config{})
	if err != nil {
		return err
	}
	tls, err := rest.TLSConfigFor(user.Config())
	if err != nil {
		return err
	}
	p.host = strings.TrimSuffix(user.Config().Host, "/")
	p.client = &http.Client{Transport: &http.Transport{TLSClientConfig: tls, MaxIdleConnsPerHost: 64, DisableCompression: true}}
	p.etcd, err = clientv3.New(clientv3.Config{Endpoints: []string{etcd.URL.Host}, Logger: zap.NewNop(), MaxCallSendMsgSize: 4 << 20})
	return err
}

// stop kills the servers, which hold nothing worth a graceful end.
func (p *plane) stop() error {
	var lost error
	if p.lost.Load() {
		lost = fmt.Errorf("the API server stopped during the run; %s", p.output)
	}
	if p.etcd != nil {
		_ = p.etcd.Close() // it reports the cancellation that it causes
		p.client.CloseIdleConnections()
	}
	p.scratch.Kill()
	if p.control != nil {
		// Each call waits for its process, and fails only if that has already gone.
		_, _ = p.control.APIServer.Stop(), p.control.Etcd.Stop()
	}
	return errors.Join(lost, p.scratch.Close())
}
