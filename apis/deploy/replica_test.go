package deploy_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A class with no spec passes the schema, and only the webhook refuses it.
const (
	badClass = `{"apiVersion": "karpenter.k8s.aws/v1beta1", "kind": "EC2NodeClass", "metadata": {"name": "bare"}}`
	refusal  = "add a spec"
)

// replica is one process of the webhook.
type replica struct {
	command *exec.Cmd
	wait    func() error
	url     string
	client  *http.Client

	mutex  sync.Mutex
	served []string // the certificates seen so far
}

func freePort(t *testing.T) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, listener.Close())
	return listener.Addr().(*net.TCPAddr).Port
}

// start runs the webhook with the pod's arguments, but on loopback.
func (c *cluster) start(t *testing.T, m manifests, port int, args ...string) *replica {
	t.Helper()

	var log bytes.Buffer
	address := []string{"--host=127.0.0.1", "--port=" + strconv.Itoa(port)}
	command := exec.CommandContext(t.Context(), c.program, slices.Concat(m.args(t), address, args)...)
	command.Env, command.Stderr = []string{"TMPDIR=" + t.TempDir()}, &log
	check(t, command.Start())

	r := &replica{command: command, wait: sync.OnceValue(command.Wait), url: fmt.Sprintf("https://127.0.0.1:%d", port)}
	t.Cleanup(func() {
		_ = r.wait() // The end of the test has killed it.
		if t.Failed() || strings.Contains(log.String(), "forbidden") {
			t.Errorf("the webhook logged:\n%s", &log)
		}
	})

	return r
}

// trust makes the replica's client check certificates as the API server does,
// but on a new connection each time, so that none goes unchecked.
func (r *replica) trust(t *testing.T, m manifests, authority []byte) {
	t.Helper()
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(authority)
	r.client = newClient(&tls.Config{
		RootCAs: roots, ServerName: dnsName(t, m.registrations()[0]), VerifyConnection: r.noteCertificate,
	})
}

func newClient(config *tls.Config) *http.Client {
	transport := &http.Transport{DisableKeepAlives: true, TLSClientConfig: config}
	return &http.Client{Timeout: time.Minute, Transport: transport}
}

func (r *replica) noteCertificate(state tls.ConnectionState) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()

	if leaf := string(state.PeerCertificates[0].Raw); !slices.Contains(r.served, leaf) {
		r.served = append(r.served, leaf)
	}
	return nil
}

// dnsName is the name by which the API server calls a registration's Service.
func dnsName(t *testing.T, registration *unstructured.Unstructured) string {
	t.Helper()
	service := hooks(t, registration)[0].ClientConfig.Service
	return service.Name + "." + service.Namespace + ".svc"
}

func (r *replica) hasServed(certificates int) func() error {
	return func() error {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		if len(r.served) < certificates {
			return fmt.Errorf("it has served %d certificates, not %d", len(r.served), certificates)
		}
		return nil
	}
}

// answers asks as the kubelet does, which checks no certificate.
func (r *replica) answers(path string, status int) func() error {
	kubelet := newClient(&tls.Config{InsecureSkipVerify: true})
	return func() error {
		response, err := kubelet.Get(r.url + path)
		if err != nil {
			return err
		}
		if response.StatusCode != status {
			err = fmt.Errorf("%s answers %s, not %d", path, response.Status, status)
		}
		return errors.Join(err, response.Body.Close())
	}
}

// refuses asks the replica directly.
func (r *replica) refuses() error {
	review := `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
		"request": {"operation": "CREATE", "object": ` + badClass + `}}`
	response, err := r.client.Post(r.url+"/validate-ec2nodeclass", "application/json", strings.NewReader(review))
	if err != nil {
		return err
	}

	body, err := io.ReadAll(response.Body)
	if err == nil && !bytes.Contains(body, []byte(refusal)) {
		err = fmt.Errorf("the webhook answers %s", body)
	}

	return errors.Join(err, response.Body.Close())
}

// refuses asks through the API server.
func (c *cluster) refuses(t *testing.T) func() error {
	return func() error {
		class := &unstructured.Unstructured{}
		if err := class.UnmarshalJSON([]byte(badClass)); err != nil {
			return err
		}

		err := c.Create(t.Context(), class, client.DryRunAll)
		if err == nil {
			return errors.New("the API server accepts a class with no spec")
		}
		if !strings.Contains(err.Error(), refusal) {
			return err
		}
		return nil
	}
}

func eventually(t *testing.T, holds func() error) {
	t.Helper()

	deadline := time.Now().Add(2 * time.Minute)
	for err := holds(); err != nil; err = holds() {
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// underTraffic repeats each request for as long as during runs. None may fail.
func underTraffic(t *testing.T, during func(), requests ...func() error) {
	t.Helper()

	done := make(chan struct{})
	var group sync.WaitGroup
	defer group.Wait()
	defer close(done)

	for _, request := range requests {
		group.Go(func() {
			for sent := 1; ; sent++ {
				if err := request(); err != nil {
					t.Errorf("request %d failed: %v", sent, err)
					return
				}
				select {
				case <-done:
					t.Logf("%d requests, none failed", sent)
					return
				case <-time.After(20 * time.Millisecond):
				}
			}
		})
	}

	during()
}
