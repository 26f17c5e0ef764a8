package program_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/fixture/gomodule"
	"github.com/unhook/unhook/internal/scaffold/draft"
	"github.com/unhook/unhook/internal/scaffold/program"
	"github.com/unhook/unhook/internal/scaffold/shipped"
)

const manifests = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: kilns}
webhooks:
  - name: kilns.example.com
    sideEffects: None
    clientConfig: {service: {name: hook, namespace: pottery, path: %s}}
---
apiVersion: v1
kind: Service
metadata: {name: hook, namespace: pottery}
spec: {selector: {app: hook}, ports: [{port: 443, targetPort: 8443}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: hook, namespace: pottery}
spec:
  template:
    metadata: {labels: {app: hook}}
    spec:
      volumes: [{name: tls, secret: {secretName: tls}}]
      containers:
        - name: hook
          image: example.com/hook
          args: [--chain=/tls/tls.crt, --secret-key=/tls/tls.key]
          env: [{name: GLAZE, value: matte}]
          volumeMounts: [{name: tls, mountPath: /tls}]
`

func TestFind(t *testing.T) {
	finder := program.NewFinder(gomodule.Extract(t, "testdata/project.txtar"))

	const newMain = "go run -C operator ./test/admission/webhook/main.go"
	for _, test := range []struct {
		name, path, command, cluster, namespace, note string
		port                                          int
	}{
		{
			name: "a program of its own gets its Deployment's flags", path: "/own",
			command: "go run -C plain ./cmd/own --chain=$(CERT_DIR)/tls.crt --secret-key=$(CERT_DIR)/tls.key " +
				"--listen=127.0.0.1:$(PORT)",
			note: "own program, in ./plain/cmd/own",
		},
		{
			name: "one with no flag for its port", path: "/fixed", port: 8443, note: "./plain/cmd/fixed",
			command: "go run -C plain ./cmd/fixed --chain=$(CERT_DIR)/tls.crt --secret-key=$(CERT_DIR)/tls.key",
		},
		{name: "one that calls a cloud is never named", path: "/cloudy", note: "./plain/cmd/cloudy calls a cloud"},
		{name: "nor one with controllers", path: "/busy", note: "./plain/cmd/busy runs controllers"},
		{name: "nor another for one that cannot be read", path: "/broken", note: "./broken could not be read"},
		{name: "nor an operator that does not compile", path: "/garbled", note: "./operator/cmd/garbled"},
		{name: "nor an example", path: "/mock", note: "the program of the webhooks in config"},
		{
			name: "one that does not compile is left for check to report", path: "/unfinished", port: 8443,
			command: "go run -C plain ./cmd/unfinished --chain=$(CERT_DIR)/tls.crt --secret-key=$(CERT_DIR)/tls.key",
		},
		{
			name: "an operator gets a new main, in its own module", path: "/alone", command: newMain,
			namespace: "pottery", note: "the webhooks in ./operator/cmd/alone",
		},
		{
			name: "a webhook that reads the cluster says where", path: "/reading", command: newMain,
			cluster: "it reads the cluster, at operator/internal/hooks/hooks.go:22", note: "./operator/cmd/reading",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			objects, err := shipped.Parse("config/all.yaml", fmt.Appendf(nil, manifests, test.path))
			if err != nil {
				t.Fatal(err)
			}

			var notes draft.Notes
			component := shipped.Component{Folder: "config", Objects: objects}
			found := finder.Find(t.Context(), component, "test/admission", &notes)

			if got := strings.Join(found.Command, " "); got != test.command || found.Port != test.port {
				t.Errorf("got the command %q on port %d, want %q on %d", got, found.Port, test.command, test.port)
			}
			if found.NeedsCluster != test.cluster {
				t.Errorf("it needs a cluster since %q, want %q", found.NeedsCluster, test.cluster)
			}
			if found.Env["GLAZE"] != "matte" || found.Env["POD_NAMESPACE"] != test.namespace {
				t.Errorf("got the environment %v, want GLAZE, and the namespace %q", found.Env, test.namespace)
			}
			said := strings.Join(slices.Concat(notes.Found, notes.LeftOut), "\n")
			if !strings.Contains(said, test.note) {
				t.Errorf("the notes lack %q:\n%s", test.note, said)
			}

			// The operator's test folder is a module of its own, which must not try to build the file.
			isIgnored := func(file draft.File) bool {
				return file.Path == "operator/test/admission/webhook/main.go" &&
					strings.Contains(file.Content, "//go:build ignore")
			}
			if got, want := slices.ContainsFunc(found.Files, isIgnored), test.command == newMain; got != want {
				t.Errorf("got the files %v", found.Files)
			}
		})
	}
}

func TestFindInOneFolderOfAModule(t *testing.T) {
	objects, err := shipped.Parse("config/all.yaml", fmt.Appendf(nil, manifests, "/own"))
	if err != nil {
		t.Fatal(err)
	}

	finder := program.NewFinder(gomodule.Extract(t, "testdata/project.txtar") + "/plain/cmd")
	found := finder.Find(t.Context(), shipped.Component{Objects: objects}, "test/admission", &draft.Notes{})

	if got := strings.Join(found.Command, " "); !strings.HasPrefix(got, "go run ./own ") {
		t.Errorf("got the command %q, want that of ./own", got)
	}
}

func TestARegistrationByURLNamesThePathToo(t *testing.T) {
	byService := string(fmt.Appendf(nil, manifests, "/own"))
	byURL := strings.Replace(byService,
		"service: {name: hook, namespace: pottery, path: /own}", `url: "https://hook.example.com/own"`, 1)
	objects, err := shipped.Parse("config/all.yaml", []byte(byURL))
	if err != nil {
		t.Fatal(err)
	}

	finder := program.NewFinder(gomodule.Extract(t, "testdata/project.txtar"))
	found := finder.Find(t.Context(), shipped.Component{Objects: objects}, "test/admission", &draft.Notes{})

	if got := strings.Join(found.Command, " "); !strings.HasPrefix(got, "go run -C plain ./cmd/own ") {
		t.Errorf("got the command %q, want that of ./cmd/own", got)
	}
}
