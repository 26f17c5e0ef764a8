package deploy_test

import (
	"crypto/x509"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/open-policy-agent/cert-controller/pkg/rotator"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func (c *cluster) testSelfManaged(t *testing.T, m manifests, args ...string) {
	port, pod := freePort(t), m.pod(t).Spec
	c.install(t, m, port, nil)
	kubeconfig := c.kubeconfig(t, pod.ServiceAccountName)
	args = append(args, "--kubeconfig="+kubeconfig, "--shutdown-delay=0")

	// Two replicas race for the one Secret, as they do in a cluster.
	first, second := c.start(t, m, port, args...), c.start(t, m, freePort(t), args...)
	for _, r := range []*replica{first, second} {
		eventually(t, r.answers(pod.Containers[0].ReadinessProbe.HTTPGet.Path, http.StatusOK))
		check(t, r.answers(pod.Containers[0].LivenessProbe.HTTPGet.Path, http.StatusOK)())
		for _, registration := range m.registrations() {
			stored := registration.DeepCopy()
			check(t, c.Get(t.Context(), client.ObjectKeyFromObject(stored), stored))
			r.trust(t, m, hooks(t, stored)[0].ClientConfig.CABundle)
			check(t, r.refuses()) // Ready means that each registration has the CA already.
		}
	}

	eventually(t, c.refuses(t))
	underTraffic(t, func() {
		eventually(t, first.hasServed(3))
		eventually(t, second.hasServed(3))
	}, c.refuses(t), first.refuses, second.refuses)

	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	check(t, err)
	account, err := client.New(config, client.Options{})
	check(t, err)
	err = account.List(t.Context(), &corev1.SecretList{}, client.InNamespace(namespace))
	if !apierrors.IsForbidden(err) {
		t.Errorf("got %v when the webhook's account lists the namespace's Secrets, want Forbidden", err)
	}

	check(t, second.command.Process.Signal(syscall.SIGTERM))
	check(t, second.wait())
}

// testFolder plays cert-manager and the kubelet.
func (c *cluster) testFolder(t *testing.T, m manifests) {
	now, dir, port := time.Now(), t.TempDir(), freePort(t)
	issuer := &rotator.CertRotator{
		CAName: "test-ca", DNSName: dnsName(t, m.registrations()[0]),
		ExtKeyUsages: &[]x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}

	authority, err := issuer.CreateCACert(now.Add(-time.Hour), now.Add(time.Hour))
	check(t, err)
	issue := func(validFor time.Duration) {
		certificate, key, err := issuer.CreateCertPEM(authority, now.Add(-time.Hour), now.Add(validFor))
		check(t, err)
		mount(t, dir, map[string][]byte{"tls.crt": certificate, "tls.key": key})
	}

	c.install(t, m, port, authority.CertPEM)

	issue(-time.Minute)
	r := c.start(t, m, port, "--cert-dir="+dir)
	r.trust(t, m, authority.CertPEM)
	eventually(t, r.answers("/healthz", http.StatusOK))
	check(t, r.answers("/readyz", http.StatusInternalServerError)()) // The certificate has expired.
	issue(time.Hour)
	eventually(t, r.answers("/readyz", http.StatusOK))
	eventually(t, c.refuses(t))

	underTraffic(t, func() {
		eventually(t, r.hasServed(1))
		for served := 2; served <= 4; served++ {
			// A broken pair must not displace the one in use.
			mount(t, dir, map[string][]byte{"tls.crt": authority.CertPEM, "tls.key": []byte("not a key")})
			check(t, r.refuses())
			issue(time.Hour)
			eventually(t, r.hasServed(served))
		}
	}, c.refuses(t), r.refuses)

	// It turns unready at once, but serves on while the endpoints catch up.
	check(t, r.command.Process.Signal(syscall.SIGTERM))
	eventually(t, r.answers("/readyz", http.StatusInternalServerError))
	check(t, errors.Join(r.refuses(), c.refuses(t)()))
	check(t, r.wait())
}

// mount updates a folder as the kubelet updates a Secret's volume: by swapping one link.
func mount(t *testing.T, dir string, files map[string][]byte) {
	t.Helper()

	version, err := os.MkdirTemp(dir, "..version")
	check(t, err)
	for name, data := range files {
		check(t, os.WriteFile(filepath.Join(version, name), data, 0o600))
		if err := os.Symlink(filepath.Join("..data", name), filepath.Join(dir, name)); !errors.Is(err, os.ErrExist) {
			check(t, err)
		}
	}

	link := filepath.Join(dir, "..data")
	previous, _ := os.Readlink(link) // There is none the first time.
	check(t, os.Symlink(version, link+".new"))
	check(t, os.Rename(link+".new", link))
	check(t, os.RemoveAll(previous))
}
