package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/proc"
	"github.com/unhook/unhook/spec"
)

// goSettings let `go run` work under a private HOME as it does under the user's.
var goSettings = []string{"GOCACHE", "GOMODCACHE", "GOPATH", "GOPROXY", "GONOPROXY", "GOPRIVATE", "GOSUMDB", "GONOSUMDB", "GOINSECURE", "GOTOOLCHAIN", "GOFLAGS"}

// prepare lays out the program's private folder, and returns its command and its
// whole environment, which has nothing that leads to the user's cluster or cloud.
func prepare(ctx context.Context, dir, port string, w *spec.Webhook, cluster Cluster) (command, environment []string, err error) {
	home, temp, kubeconfig := filepath.Join(dir, "home"), filepath.Join(dir, "tmp"), filepath.Join(dir, "kubeconfig")
	certDir := filepath.Join(temp, "k8s-webhook-server", "serving-certs") // controller-runtime's default
	for path, content := range map[string][]byte{
		kubeconfig:                        cluster.Kubeconfig,
		filepath.Join(certDir, "tls.crt"): cluster.Certificate.Cert,
		filepath.Join(certDir, "tls.key"): cluster.Certificate.Key,
		filepath.Join(certDir, "ca.crt"):  cluster.Certificate.Cert,
		// In a new HOME, go would start a telemetry process that outlives it.
		filepath.Join(home, ".config", "go", "telemetry", "mode"):                        []byte("off"),
		filepath.Join(home, "Library", "Application Support", "go", "telemetry", "mode"): []byte("off"),
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
			return nil, nil, err
		}
	}
	fill := strings.NewReplacer("$(PORT)", port, "$(CERT_DIR)", certDir, "$(KUBECONFIG)", kubeconfig)
	values := goEnvironment(ctx)
	maps.Copy(values, map[string]string{"HOME": home, "TMPDIR": temp, "PATH": os.Getenv("PATH")})
	for key, value := range w.Env {
		values[key] = fill.Replace(value)
	}
	maps.Copy(values, map[string]string{"KUBECONFIG": kubeconfig, "AWS_EC2_METADATA_DISABLED": "true"})
	for _, key := range slices.Sorted(maps.Keys(values)) {
		environment = append(environment, key+"="+values[key])
	}
	for _, word := range w.Command {
		command = append(command, fill.Replace(word))
	}
	return command, environment, nil
}

// goEnvironment asks go, which also reads its own configuration file. Where there is no go, no program needs it.
func goEnvironment(ctx context.Context) map[string]string {
	values := map[string]string{}
	if output, err := proc.Output(ctx, exec.Command("go", append([]string{"env", "-json"}, goSettings...)...), 1<<20); err == nil {
		_ = json.Unmarshal(output, &values) // as if there were no go
	}
	maps.DeleteFunc(values, func(_, value string) bool { return value == "" })
	return values
}

// NeedsCluster reports whether a webhook's command is given $(KUBECONFIG).
func NeedsCluster(w *spec.Webhook) bool {
	words := slices.AppendSeq(slices.Clone(w.Command), maps.Values(w.Env))
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, "$(KUBECONFIG)") })
}

// Kubeconfig returns a kubeconfig for a server on loopback.
func Kubeconfig(server string, authority []byte, token string) []byte {
	type fields = map[string]any
	config, _ := json.Marshal(fields{ // maps of strings always marshal
		"apiVersion": "v1", "kind": "Config", "current-context": "unhook",
		"clusters": []fields{{"name": "unhook", "cluster": fields{"server": server, "certificate-authority-data": authority}}},
		"users":    []fields{{"name": "unhook", "user": fields{"token": token}}},
		"contexts": []fields{{"name": "unhook", "context": fields{"cluster": "unhook", "user": "unhook"}}},
	})
	return config
}
