package workload_test

import (
	"testing"

	"github.com/unhook/unhook/internal/scaffold/draft"
	"github.com/unhook/unhook/internal/scaffold/workload"
)

func TestForMain(t *testing.T) {
	checkSettings(t, workload.Workload.ForMain, []settingsCase{{
		name:      "only the flags that it defines",
		container: `args: [serve, --leader-elect, -gates, A=true, --strict, --port=8443, --gates=B=true]`,
		flags:     "--gates --strict? --unset=x",
		args:      "--gates=A=true --strict=true --gates=B=true",
	}, {
		name:      "no port or certificate is changed",
		container: `env: [{name: WEBHOOK_PORT, value: "8443"}, {name: CERT_DIR, value: /certs}]`,
		env:       map[string]string{"WEBHOOK_PORT": "8443", "CERT_DIR": "/certs"},
	}, {
		name:      "a kubeconfig is replaced, and none is added",
		container: `args: [--guest-kubeconfig=/root/.kube/config]`,
		flags:     "--guest-kubeconfig --kubeconfig",
		args:      "--guest-kubeconfig=$(KUBECONFIG)",
	}})
}

func TestEnvironment(t *testing.T) {
	checkSettings(t, workload.Workload.ForMain, []settingsCase{{
		name: "the downward API",
		container: `resources: {limits: {memory: 1Gi, cpu: 1500m}}, env: [
  {name: NS, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}},
  {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}},
  {name: APP, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}},
  {name: ACCOUNT, valueFrom: {fieldRef: {fieldPath: spec.serviceAccountName}}},
  {name: MEMORY, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}},
  {name: CORES, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}]`,
		env: map[string]string{
			"NS": "pottery", "POD": "kiln-0", "APP": "kiln", "ACCOUNT": "potter", "MEMORY": "1024", "CORES": "2",
		},
	}, {
		name: "ConfigMaps",
		container: `envFrom: [{prefix: K_, configMapRef: {name: settings}}, {configMapRef: {name: lost}}], env: [
  {name: K_HEAT, value: "900"},
  {name: A, valueFrom: {configMapKeyRef: {name: settings, key: FUEL}}},
  {name: B, valueFrom: {configMapKeyRef: {name: settings, key: lost}}},
  {name: C, valueFrom: {configMapKeyRef: {name: lost, key: lost, optional: true}}}]`,
		env:   map[string]string{"K_FUEL": "gas", "K_HEAT": "900", "A": "gas"},
		notes: []string{"B, envFrom lost of Deployment kiln: the manifests give no value"},
	}, {
		name: "references, as the kubelet expands them",
		container: `args: ["--fuel=$(C)"],
  env: [{name: A, value: a}, {name: B, value: "$(A) $$(A) $(C) $A"}, {name: C, value: c}]`,
		flags: "--fuel",
		args:  "--fuel=c",
		env:   map[string]string{"A": "a", "B": "a $(A) $(C) $A", "C": "c"},
	}, {
		name:      "an installer's variables",
		container: `args: ['--gates=A=${A:=true},B=${B:-${C:=false}}', '--class=${D:=""}', '--zone=${ZONE}']`,
		flags:     "--gates --class --zone",
		args:      "--gates=A=true,B=false --class=",
		notes:     []string{"--zone of Deployment kiln: the manifests give no value"},
	}, {
		name: "nothing of a Secret",
		container: `args: ["--word=$(WORD)"], envFrom: [{secretRef: {name: secret}}],
  env: [{name: WORD, valueFrom: {secretKeyRef: {name: secret, key: word}}}]`,
		flags: "--word",
		notes: []string{"--word, WORD, envFrom secret of Deployment kiln: init reads no Secret"},
	}, {
		name: "nothing that unhook guards",
		container: `env: [{name: HOME, value: /}, {name: PATH, value: /}, {name: TMPDIR, value: /},
  {name: KUBECONFIG, value: /k}, {name: KUBERNETES_SERVICE_HOST, value: h}, {name: GOFLAGS, value: -x},
  {name: AWS_EC2_METADATA_DISABLED, value: "false"}, {name: LD_PRELOAD, value: /l},
  {name: KUBERNETES_MIN_VERSION, value: "1.20"}]`,
		env:   map[string]string{"KUBERNETES_MIN_VERSION": "1.20"},
		notes: []string{"AWS_EC2_METADATA_DISABLED, GOFLAGS, HOME and 5 more"},
	}, {
		name: "nothing that leads outside",
		container: `args: ["--master=https://cluster.example.com", --metrics-endpoint=/metrics], env: [
  {name: https_proxy, value: proxy.example.com}, {name: AWS_ROLE_ARN, value: potter}, {name: API_TOKEN, value: x},
  {name: KILN_ENDPOINT, value: "kiln.example.com:443"}, {name: AWS_REGION, value: north},
  {name: WEBHOOK_SECRET, value: certs}]`,
		flags: "--master --metrics-endpoint",
		args:  "--metrics-endpoint=/metrics",
		env:   map[string]string{"AWS_REGION": "north", "WEBHOOK_SECRET": "certs"},
		notes: []string{"--master, API_TOKEN, AWS_ROLE_ARN and 2 more"},
	}, {
		name: "the webhook is turned on",
		container: `args: [--enable-pod-webhook=false, --skip-webhook-validation],
  env: [{name: DISABLE_WEBHOOK, value: "true"}, {name: KILN_WEBHOOKS_ENABLED, value: "False"}]`,
		flags: "--enable-pod-webhook? --skip-webhook-validation? --enable-webhook?=false $ENABLE_WEBHOOKS $NO_WEBHOOKS",
		args:  "--enable-pod-webhook=false --skip-webhook-validation=true --enable-webhook=true",
		env: map[string]string{
			"DISABLE_WEBHOOK": "false", "KILN_WEBHOOKS_ENABLED": "true", "ENABLE_WEBHOOKS": "true",
		},
		notes: []string{"--enable-webhook=true", "DISABLE_WEBHOOK=false", "KILN_WEBHOOKS_ENABLED=true"},
	}, {
		name:  "its namespace and Service, with no Deployment",
		flags: "$SYSTEM_NAMESPACE $WEBHOOK_SERVICE $WATCH_NAMESPACE",
		env:   map[string]string{"SYSTEM_NAMESPACE": "pottery", "WEBHOOK_SERVICE": "hook"},
	}})
}

func TestMountedFiles(t *testing.T) {
	copied := func(path, content string) draft.File {
		return draft.File{Path: "test/admission/mounts/" + path, Content: content}
	}

	checkSettings(t, workload.Workload.ForMain, []settingsCase{{
		name:      "one file, by an argument",
		container: `args: [--fuel, /etc/kiln/FUEL], volumeMounts: [{name: settings, mountPath: /etc/kiln}]`,
		flags:     "--fuel",
		args:      "--fuel=../test/admission/mounts/etc/kiln/FUEL",
		files:     []draft.File{copied("etc/kiln/FUEL", "gas")},
	}, {
		name:      "items, by a default; none leaves the folder",
		container: `volumeMounts: [{name: items, mountPath: /kiln/}]`,
		flags:     "--settings=/kiln",
		args:      "--settings=../test/admission/mounts/kiln",
		files:     []draft.File{copied("kiln/heat", "1300"), copied("kiln/in/fuel", "gas")},
	}, {
		name: "a subPath, by a variable with a relative path",
		container: `env: [{name: FUEL, value: fuel.txt}],
  volumeMounts: [{name: settings, mountPath: /fuel.txt, subPath: FUEL}]`,
		env:   map[string]string{"FUEL": "../test/admission/mounts/fuel.txt"},
		files: []draft.File{copied("fuel.txt", "gas")},
	}, {
		name:      "a projected volume, less its Secret",
		container: `args: [--all=/all], volumeMounts: [{name: projected, mountPath: /all}]`,
		flags:     "--all",
		args:      "--all=../test/admission/mounts/all",
		files:     []draft.File{copied("all/server.yaml", "webhook: {port: 8443}")},
	}, {
		name: "none that no kept option names",
		container: `args: [--fuel=/kiln/FUEL, --name=kiln, --root=/],
  volumeMounts: [{name: settings, mountPath: /kiln}]`,
		flags: "--name --root",
		args:  "--name=kiln --root=/",
	}})
}
