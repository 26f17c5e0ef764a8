package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/open-policy-agent/cert-controller/pkg/rotator"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

const authorityDuration = 10 * 365 * 24 * time.Hour

// selfManaged has cert-controller keep a certificate in a Secret and its CA in
// the registrations. It serves straight from the Secret, since a mounted copy
// would trail it by a minute or more.
type selfManaged struct {
	manager manager.Manager
	rotator *rotator.CertRotator
	current atomic.Pointer[tls.Certificate]
}

func newSelfManaged(opts options) (certificates, error) {
	config, err := clusterConfig(opts.kubeconfig)
	if err != nil {
		return nil, fmt.Errorf("--cert-secret needs a cluster; outside a pod, give --kubeconfig: %w", err)
	}

	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return byName{next: next, names: map[string]string{
			"secrets":                         opts.certSecret,
			"mutatingwebhookconfigurations":   opts.registration,
			"validatingwebhookconfigurations": opts.registration,
		}}
	})

	mgr, err := manager.New(config, manager.Options{
		Metrics: metrics.Options{BindAddress: "0"},
		Cache:   cache.Options{DefaultNamespaces: map[string]cache.Config{opts.namespace: {}}},
	})
	if err != nil {
		return nil, err
	}

	return &selfManaged{manager: mgr, rotator: &rotator.CertRotator{
		SecretKey:      types.NamespacedName{Namespace: opts.namespace, Name: opts.certSecret},
		CAName:         opts.service + "-ca",
		CAOrganization: "unhook",
		DNSName:        opts.service + "." + opts.namespace + ".svc",
		Webhooks: []rotator.WebhookInfo{
			{Name: opts.registration, Type: rotator.Mutating},
			{Name: opts.registration, Type: rotator.Validating},
		},
		IsReady:                make(chan struct{}),
		CaCertDuration:         authorityDuration,
		ServerCertDuration:     opts.certDuration,
		LookaheadInterval:      opts.certRenewBefore,
		RotationCheckFrequency: min(opts.certRenewBefore, opts.certDuration-opts.certRenewBefore, 4*time.Hour) / 4,
	}}, nil
}

// clusterConfig never falls back to the user's own kubeconfig.
func clusterConfig(kubeconfig string) (*rest.Config, error) {
	if kubeconfig == "" {
		return rest.InClusterConfig()
	}
	return clientcmd.BuildConfigFromFlags("", kubeconfig)
}

func (s *selfManaged) Start(ctx context.Context) (err error) {
	s.rotator.CertDir, err = os.MkdirTemp("", "webhook-certificate")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(s.rotator.CertDir)) }()

	if err := s.manager.GetAPIReader().Get(ctx, s.rotator.SecretKey, &corev1.Secret{}); err != nil {
		return fmt.Errorf("--cert-secret must name a Secret that exists, even if empty, and that can be read: %w", err)
	}
	if err := rotator.AddRotator(s.manager, s.rotator); err != nil {
		return err
	}

	secrets, err := s.manager.GetCache().GetInformer(ctx, &corev1.Secret{})
	if err != nil {
		return err
	}

	onChange := toolscache.ResourceEventHandlerFuncs{
		AddFunc:    s.load,
		UpdateFunc: func(_, object any) { s.load(object) },
	}
	if _, err := secrets.AddEventHandler(onChange); err != nil {
		return err
	}

	return s.manager.Start(ctx)
}

// load keeps the last good certificate while the Secret holds none.
func (s *selfManaged) load(object any) {
	secret, ok := object.(*corev1.Secret)
	if !ok || len(secret.Data) == 0 {
		return
	}

	chain := secret.Data[corev1.TLSCertKey]
	certificate, err := tls.X509KeyPair(chain, secret.Data[corev1.TLSPrivateKeyKey])
	if err == nil {
		s.current.Store(&certificate)
		// The rotator takes this file as the sign that the certificate has arrived.
		err = os.WriteFile(filepath.Join(s.rotator.CertDir, corev1.TLSCertKey), chain, 0o600)
	}
	if err != nil {
		log.Log.Error(err, "Cannot load the certificate", "secret", s.rotator.SecretKey)
	}
}

func (s *selfManaged) GetCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	if certificate := s.current.Load(); certificate != nil {
		return certificate, nil
	}
	return nil, errors.New("no certificate has been issued yet")
}

func (s *selfManaged) trusted() error {
	select {
	case <-s.rotator.IsReady:
		return nil
	default:
		return errors.New("the registrations do not have the CA yet")
	}
}

// byName narrows each list and watch of a resource to one name, so that RBAC can
// grant that object alone. The rotator would ask for every Secret in the
// namespace, and has no option for this.
type byName struct {
	next  http.RoundTripper
	names map[string]string
}

func (b byName) RoundTrip(request *http.Request) (*http.Response, error) {
	if name, ok := b.names[path.Base(request.URL.Path)]; ok && request.Method == http.MethodGet {
		request = request.Clone(request.Context())
		query := request.URL.Query()
		query.Set("fieldSelector", fields.OneTermEqualSelector("metadata.name", name).String())
		request.URL.RawQuery = query.Encode()
	}
	return b.next.RoundTrip(request)
}
