package workload_test

import (
	"testing"

	"github.com/unhook/unhook/internal/scaffold/draft"
	"github.com/unhook/unhook/internal/scaffold/workload"
)

func TestListeners(t *testing.T) {
	checkSettings(t, workload.Workload.ForProgram, []settingsCase{{
		name:      "an address, whatever its flag is called",
		container: `args: [serve, -door, "0.0.0.0:8443", -v=2, kilns]`,
		flags:     "--metrics-addr=:8080",
		args:      "serve -door=127.0.0.1:$(PORT) -v=2 --metrics-addr=127.0.0.1:0 kilns",
	}, {
		name:      "a port and a host",
		container: `args: [--webhook-service-port=8443]`,
		flags:     "--secure-port=8443 --bind-address --db-port=5432 --host --server-address",
		args:      "--webhook-service-port=8443 --secure-port=$(PORT) --bind-address=127.0.0.1",
	}, {
		name:      "a variable",
		container: `env: [{name: KILN_PORT, value: "8443"}, {name: WEBHOOK_METRICS_PORT, value: "8001"}]`,
		env:       map[string]string{"KILN_PORT": "$(PORT)", "WEBHOOK_METRICS_PORT": "0"},
	}, {
		name:      "a default that is no constant",
		container: `image: kiln`,
		flags:     "--web.listen-address --health-port --pprof-address --metrics-bind-address=0",
		args:      "--web.listen-address=127.0.0.1:$(PORT) --health-port=0",
	}, {
		name:      "the best of several names",
		container: `image: kiln`,
		flags:     "--http-port --webhook-port --port",
		args:      "--webhook-port=$(PORT)",
	}, {
		name:      "a --port that is another server's",
		container: `args: [--port=9120], ports: [{containerPort: 9120}]`,
		args:      "--port=0",
		port:      8443,
		notes:     []string{"port 8443, since no flag was found for it; it listens where it chooses"},
	}, {
		name:      "knative",
		container: `env: [{name: SYSTEM_NAMESPACE, value: pottery}]`,
		flags:     "$WEBHOOK_PORT $REDIS_PORT",
		env: map[string]string{
			"SYSTEM_NAMESPACE": "pottery", "WEBHOOK_PORT": "$(PORT)",
			"PROFILING_PORT": "0", "METRICS_PROMETHEUS_HOST": "127.0.0.1",
		},
	}, {
		name: "no lease, and unhook's cluster",
		container: `args: [--port=8443, --leader-elect, --leader-election-id=kiln],
  env: [{name: DISABLE_LEADER_ELECTION, value: "false"}]`,
		flags: "--kubeconfig $KUBECONFIG",
		args:  "--port=$(PORT) --leader-elect=false --leader-election-id=kiln --kubeconfig=$(KUBECONFIG)",
		env:   map[string]string{"DISABLE_LEADER_ELECTION": "true"},
	}, {
		name: "no Deployment",
		flags: "--port=443 --webhook-cert-path --webhook-cert-name=tls.crt --webhook-cert-key=tls.key " +
			"--metrics-cert-path --health-probe-bind-address=:8081 --leader-elect?=false",
		args: "--port=$(PORT) --webhook-cert-path=$(CERT_DIR) --health-probe-bind-address=127.0.0.1:0",
	}, {
		name:  "no Deployment and no flag",
		port:  9443,
		notes: []string{"port 9443"},
	}})
}

func TestCertificates(t *testing.T) {
	const secret = `volumeMounts: [{name: secret, mountPath: /certs}], `

	cases := []settingsCase{{
		name:      "files in a Secret",
		container: secret + `args: [--tlsCertFile=/certs/cert, --tlsKeyFile, /certs/key, --ca=/certs/ca]`,
		args:      "--tlsCertFile=$(CERT_DIR)/tls.crt --tlsKeyFile=$(CERT_DIR)/tls.key --ca=$(CERT_DIR)/ca.crt",
	}, {
		name:      "defaults in a Secret, whatever the flags are called",
		container: secret,
		flags:     "--public=/certs/server.pem --private=/certs/server-key.pem",
		args:      "--public=$(CERT_DIR)/tls.crt --private=$(CERT_DIR)/tls.key",
	}, {
		name:      "a folder in a variable",
		container: secret + `env: [{name: KILN_PKI, value: /certs/}]`,
		env:       map[string]string{"KILN_PKI": "$(CERT_DIR)"},
	}, {
		name:      "a folder and the names of its files",
		container: `volumeMounts: [{name: scratch, mountPath: /run}], args: [--cert-dir=/run/serving]`,
		flags:     "--cert-name=cert.pem --key-file=key.pem --cert-secret-name=certs",
		args:      "--cert-dir=$(CERT_DIR) --cert-name=tls.crt --key-file=tls.key",
	}, {
		name:      "paths of files, by their names",
		container: `image: kiln`,
		flags:     "--tls-cert-path --tls-key-path --enable-tls?=false --label-key --key --metrics-tls-cert-file",
		args:      "--tls-cert-path=$(CERT_DIR)/tls.crt --tls-key-path=$(CERT_DIR)/tls.key --enable-tls=true",
	}, {
		name:      "a program that would issue its own",
		container: `args: [--dynamic-serving-ca-secret-name=ca]`,
		flags:     "--certfile --keyfile --disable-cert-rotation?=false",
		args:      "--certfile=$(CERT_DIR)/tls.crt --keyfile=$(CERT_DIR)/tls.key --disable-cert-rotation=true",
		notes:     []string{"--dynamic-serving-ca-secret-name of Deployment kiln"},
	}, {
		name:      "no client certificate is asked for",
		container: secret + `args: [--certs=/certs, --client-ca-file=/certs/ca.crt]`,
		args:      "--certs=$(CERT_DIR)",
		notes:     []string{"--client-ca-file of Deployment kiln"},
	}, {
		name:      "an authority that cannot be left out",
		container: secret + `args: [--certs=/certs, --client-ca-file=/certs/ca.pem]`,
		flags:     "--client-ca-file=/certs/ca.pem",
		args:      "--certs=$(CERT_DIR) --client-ca-file=$(CERT_DIR)/ca.crt",
	}, {
		name:      "controller-runtime's folder needs no flag",
		container: `volumeMounts: [{name: secret, mountPath: /tmp/k8s-webhook-server/serving-certs}]`,
	}, {
		name:      "a file of a Secret that is no certificate",
		container: `volumeMounts: [{name: secret, mountPath: /licence}], args: [--licence-key=/licence/key]`,
		notes:     []string{"--licence-key of Deployment kiln: the path is in a volume that only the pod has"},
	}, {
		name:      "a configuration file",
		container: `volumeMounts: [{name: projected, mountPath: /all}], args: [--config=/all/server.yaml]`,
		args:      "--config=../test/admission/mounts/all/server.yaml",
		files:     []draft.File{{Path: "test/admission/mounts/all/server.yaml", Content: "webhook: {port: 8443}"}},
		notes:     []string{"ports and certificate folders in test/admission/mounts/all/server.yaml"},
	}}

	for i := range cases {
		cases[i].flags += " --port"
		cases[i].args += " --port=$(PORT)"
	}
	checkSettings(t, workload.Workload.ForProgram, cases)
}

func TestCertificatesAtAFixedPath(t *testing.T) {
	w := deployed(t, `args: [--metrics-cert-path=/metrics-certs],
  volumeMounts: [{name: secret, mountPath: /metrics-certs}, {name: secret, mountPath: /etc/tls}]`)

	var notes draft.Notes
	got := w.ForProgram(nil, ".", ".", &notes)

	const want = "The webhook reads its certificates from /etc/tls, and no flag was found for that. " +
		"Add one, and pass it $(CERT_DIR)."
	equal(t, "obstacle", got.Obstacle, want)
	equal(t, "advice", notes.Next, []string{want})
}
