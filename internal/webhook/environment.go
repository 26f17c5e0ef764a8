package webhook

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	clientcmdv1 "k8s.io/client-go/tools/clientcmd/api/v1"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/proc"
	"github.com/unhook/unhook/spec"
)

// privateFolder holds all that a webhook's command is given on disk.
type privateFolder string

func (f privateFolder) home() string       { return filepath.Join(string(f), "home") }
func (f privateFolder) temp() string       { return filepath.Join(string(f), "tmp") }
func (f privateFolder) kubeconfig() string { return filepath.Join(string(f), "kubeconfig") }

// certDir is where controller-runtime looks by default.
func (f privateFolder) certDir() string {
	return filepath.Join(f.temp(), "k8s-webhook-server", "serving-certs")
}

func (f privateFolder) fill(cluster Cluster) error {
	files := map[string][]byte{
		f.kubeconfig():                        cluster.Kubeconfig,
		filepath.Join(f.certDir(), "tls.crt"): cluster.Certificate.Cert,
		filepath.Join(f.certDir(), "tls.key"): cluster.Certificate.Key,
		filepath.Join(f.certDir(), "ca.crt"):  cluster.Certificate.Cert,
	}

	// In a new HOME, go would start a telemetry process that outlives it.
	for _, settings := range []string{".config", "Library/Application Support"} {
		files[filepath.Join(f.home(), settings, "go", "telemetry", "mode")] = []byte("off")
	}

	for path, content := range files {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// command returns the webhook's command with its placeholders filled in. Its
// environment has nothing that leads to the user's cluster or cloud.
func (f privateFolder) command(ctx context.Context, w *spec.Webhook, port string) *exec.Cmd {
	placeholders := strings.NewReplacer("$(PORT)", port, "$(CERT_DIR)", f.certDir(), "$(KUBECONFIG)", f.kubeconfig())

	environment := goEnvironment(ctx)
	environment["HOME"] = f.home()
	environment["TMPDIR"] = f.temp()
	environment["PATH"] = os.Getenv("PATH")
	for key, value := range w.Env {
		environment[key] = placeholders.Replace(value)
	}

	// These come last, so that no suite can change them.
	environment["KUBECONFIG"] = f.kubeconfig()
	environment["AWS_EC2_METADATA_DISABLED"] = "true"

	words := lists.Map(w.Command, placeholders.Replace)
	cmd := exec.Command(words[0], words[1:]...)
	for _, key := range slices.Sorted(maps.Keys(environment)) {
		cmd.Env = append(cmd.Env, key+"="+environment[key])
	}
	return cmd
}

// goSettings let `go run` work under a private HOME as it does under the user's.
var goSettings = []string{
	"GOCACHE", "GOMODCACHE", "GOPATH", "GOPROXY", "GONOPROXY", "GOPRIVATE",
	"GOSUMDB", "GONOSUMDB", "GOINSECURE", "GOTOOLCHAIN", "GOFLAGS",
}

// goEnvironment returns the goSettings that have a value. It asks go, which also reads
// its own configuration file. Where there is no go, no program needs them.
func goEnvironment(ctx context.Context) map[string]string {
	values := map[string]string{}

	output, err := proc.Output(ctx, exec.Command("go", append([]string{"env", "-json"}, goSettings...)...), 1<<20)
	if err != nil || json.Unmarshal(output, &values) != nil {
		return map[string]string{}
	}

	maps.DeleteFunc(values, func(_, value string) bool { return value == "" })
	return values
}

// NeedsCluster reports whether a webhook's command is given $(KUBECONFIG).
func NeedsCluster(w *spec.Webhook) bool {
	words := slices.AppendSeq(slices.Clone(w.Command), maps.Values(w.Env))
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, "$(KUBECONFIG)") })
}

// Kubeconfig returns a kubeconfig for a server on loopback. It is JSON, which a
// program can read with no library for YAML.
func Kubeconfig(server string, authority []byte, token string) []byte {
	const name = "unhook"

	config, _ := json.Marshal(clientcmdv1.Config{ // strings and bytes always marshal
		APIVersion: "v1", Kind: "Config", CurrentContext: name,
		Clusters: []clientcmdv1.NamedCluster{
			{Name: name, Cluster: clientcmdv1.Cluster{Server: server, CertificateAuthorityData: authority}},
		},
		AuthInfos: []clientcmdv1.NamedAuthInfo{{Name: name, AuthInfo: clientcmdv1.AuthInfo{Token: token}}},
		Contexts: []clientcmdv1.NamedContext{
			{Name: name, Context: clientcmdv1.Context{Cluster: name, AuthInfo: name}},
		},
	})
	return config
}
