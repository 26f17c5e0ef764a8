package webhook_test

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// With $HOOK_MODE set, the test binary is a webhook's program.
func TestMain(m *testing.M) {
	if mode := os.Getenv("HOOK_MODE"); mode != "" {
		log.Fatal(runProgram(mode, os.Args[1], os.Args[2]))
	}
	os.Exit(m.Run())
}

func runProgram(mode, port, certDir string) error {
	switch mode {
	case "fail":
		return errors.New("no such flag")
	case "call the cluster":
		callCluster()
		time.Sleep(time.Hour)
	case "own certificate":
		certDir = "."
	}

	mux := http.NewServeMux()
	mux.Handle("/", answering(allowed))
	mux.HandleFunc("/exit", func(http.ResponseWriter, *http.Request) { log.Fatal("out of dye") })
	mux.HandleFunc("/cluster", func(http.ResponseWriter, *http.Request) { callCluster() })
	mux.HandleFunc("/environment", func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(os.Environ())
	})
	addPanics(mux)
	return http.ListenAndServeTLS("127.0.0.1:"+port, certDir+"/tls.crt", certDir+"/tls.key", mux)
}

// callCluster returns once the server in $KUBECONFIG has hung up.
func callCluster() {
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		log.Fatal(err)
	}
	_, _ = tls.Dial("tcp", strings.TrimPrefix(config.Host, "https://"), nil)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeFile(t *testing.T, name string, data []byte) string {
	t.Helper()

	if err := os.WriteFile(name, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

// overTLS serves the handler on loopback, until the test ends.
func overTLS(t *testing.T, handler http.Handler) *spec.Webhook {
	certificate := must(webhook.Mint())

	server := httptest.NewUnstartedServer(handler)
	server.TLS = must(certificate.ServerConfig())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)

	caFile := writeFile(t, filepath.Join(t.TempDir(), "ca.crt"), certificate.Cert)
	return &spec.Webhook{URL: server.URL + "/", CAFile: caFile}
}

func program(mode string) spec.Target {
	return spec.Target{Webhook: &spec.Webhook{
		Command: []string{must(os.Executable()), "$(PORT)", "$(CERT_DIR)"},
		Env:     map[string]string{"HOOK_MODE": mode},
	}}
}

// standalone returns a relay to a program, which the caller must close.
func standalone(t *testing.T, target spec.Target) (*webhook.Relay, *webhook.Backend) {
	t.Helper()

	backend, err := webhook.StartStandalone(t.Context(), target, &manifest.Bundle{})
	if err != nil {
		t.Fatal(err)
	}

	relay := &webhook.Relay{}
	relay.Connect(backend)
	return relay, backend
}

func TestAURLMustBeVouchedFor(t *testing.T) {
	w := overTLS(t, answering(allowed))

	writeFile(t, w.CAFile, must(webhook.Mint()).Cert)
	summary, _ := ask(t.Context(), connected(t, w), "/")
	wantError(t, summary.Failure, "certificate signed by unknown authority")

	writeFile(t, w.CAFile, []byte("text"))
	_, err := webhook.Start(t.Context(), spec.Target{Webhook: w}, webhook.Cluster{})
	wantError(t, err, "holds no PEM certificate")
}

func TestProgramsThatDoNotStart(t *testing.T) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer func() { _ = listener.Close() }()

	atTakenPort := program("serve")
	atTakenPort.Webhook.Port = listener.Addr().(*net.TCPAddr).Port

	for name, test := range map[string]struct {
		webhook *spec.Webhook
		want    []string
	}{
		"a missing program": {&spec.Webhook{Command: []string{"./missing"}}, []string{"command cannot start"}},
		"a taken port":      {atTakenPort.Webhook, []string{"port is not free"}},
		"an early exit": {
			program("fail").Webhook, []string{"exited (exit status 1) before it served", "no such flag"},
		},
		"a call of the cluster": {program("call the cluster").Webhook, []string{webhook.ErrCalledCluster.Error()}},
		"one that never listens": {
			&spec.Webhook{Command: []string{"sleep", "3600"}, StartTimeout: 50 * time.Millisecond},
			[]string{"did not serve within 50ms", "pass it $(PORT)", "it printed nothing"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			temp := t.TempDir()
			t.Setenv("TMPDIR", temp)
			t.Setenv("XDG_CACHE_HOME", t.TempDir())

			_, err := webhook.StartStandalone(t.Context(), spec.Target{Webhook: test.webhook}, &manifest.Bundle{})
			for _, want := range test.want {
				wantError(t, err, want)
			}
			if left := must(filepath.Glob(temp + "/unhook-*")); len(left) > 0 {
				t.Errorf("%s is left behind", left)
			}
		})
	}
}

func TestAProgramThatDiesIsAFailure(t *testing.T) {
	relay, _ := standalone(t, program("serve"))
	if summary, _ := ask(t.Context(), relay, "/"); summary.Failure != nil {
		t.Error(summary.Failure)
	}

	summary, _ := ask(t.Context(), relay, "/exit")
	wantError(t, summary.Failure, "failed calling webhook")

	// On a busy machine the connection breaks well before the process is seen to end.
	for try := 0; try < 300 && !strings.Contains(fmt.Sprint(summary.Failure), "exited"); try++ {
		summary, _ = ask(t.Context(), relay, "/")
	}
	wantError(t, summary.Failure, "it exited (exit status 1)")

	err := relay.Close()
	wantError(t, err, "exited (exit status 1) during the run")
	wantError(t, err, "out of dye")
}

func TestAProgramGetsNothingOfTheUsers(t *testing.T) {
	t.Setenv("A_SECRET", "the user's")
	target := program("serve")
	target.Webhook.Env["KUBECONFIG"] = "the-users-own"
	target.Webhook.Env["CERTS"] = "$(CERT_DIR)"

	_, backend := standalone(t, target)
	var pairs []string
	if err := json.Unmarshal(post(t.Context(), backend, "/environment", "", "").Body.Bytes(), &pairs); err != nil {
		t.Error(err)
	}
	if err := backend.Close(); err != nil {
		t.Error(err)
	}

	got := map[string]string{}
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		got[key] = value
	}
	if got["A_SECRET"] != "" || got["AWS_EC2_METADATA_DISABLED"] != "true" || got["PATH"] != os.Getenv("PATH") {
		t.Errorf("got the environment %q", pairs)
	}

	private := filepath.Dir(got["HOME"])
	for _, key := range []string{"TMPDIR", "KUBECONFIG", "CERTS"} {
		if !strings.HasPrefix(got[key], private+"/") {
			t.Errorf("%s is %s, outside %s", key, got[key], private)
		}
	}
	if _, err := os.Stat(private); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("%s outlives the program: %v", private, err)
	}
}

func TestALateCallOfTheClusterIsSeen(t *testing.T) {
	relay, backend := standalone(t, program("serve"))
	if backend.CalledCluster() {
		t.Error("the cluster is called before any request")
	}

	ask(t.Context(), relay, "/cluster")
	if !backend.CalledCluster() {
		t.Error("the call is not seen")
	}

	if err := relay.Close(); err != nil {
		t.Error(err)
	}
}

func TestAProgramWithItsOwnCertificate(t *testing.T) {
	const name = "hook.dye.svc"
	own, target := must(webhook.Mint(name)), program("own certificate")
	target.Dir = t.TempDir()
	writeFile(t, filepath.Join(target.Dir, "tls.crt"), own.Cert)
	writeFile(t, filepath.Join(target.Dir, "tls.key"), own.Key)

	// Its registrations first have no authority, then a stale one, and then the right one.
	asked := 0
	backend, err := webhook.Start(t.Context(), target, webhook.Cluster{
		Certificate: must(webhook.Mint(name)), Names: []string{name},
		OwnAuthorities: func(context.Context) ([]byte, error) {
			asked++
			switch asked {
			case 1:
				return nil, errors.New("not yet")
			case 2:
				return must(webhook.Mint(name)).Cert, nil
			}
			return own.Cert, nil
		},
	})
	if err != nil {
		t.Fatal(err)
	}

	if got := post(t.Context(), backend, "/", "", "").Body.String(); got != allowed || asked < 3 {
		t.Errorf("got %s, after %d looks at the registrations", got, asked)
	}
	if err := backend.Close(); err != nil {
		t.Error(err)
	}
}
