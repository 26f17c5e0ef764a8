package workload_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/scaffold/draft"
	"github.com/unhook/unhook/internal/scaffold/workload"
	"github.com/unhook/unhook/spec"
)

func registration(service, group string) string {
	return fmt.Sprintf(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration,
  metadata: {name: %s}, webhooks: [{name: a.example.com, rules: [{apiGroups: [%s]}],
  clientConfig: {service: {namespace: pottery, name: %[1]s}}}]}`, service, group)
}

func service(name, app, ports string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Service, metadata: {name: %s},
  spec: {selector: {app: %s}, ports: [%s]}}`, name, app, ports)
}

// pods returns a workload whose pods have the label app: name.
func pods(kind, name, podSpec string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: %s},
  spec: {template: {metadata: {labels: {app: %[2]s}}, spec: {%s}}}}`, kind, name, podSpec)
}

func find(t *testing.T, notes *draft.Notes, documents ...string) workload.Workload {
	t.Helper()

	data := []byte(strings.Join(documents, "\n---\n"))
	objects, err := manifest.Read(t.Context(), spec.Target{Manifests: []spec.Manifest{{Path: "all.yaml", Data: data}}})
	if err != nil {
		t.Fatal(err)
	}
	return workload.Find(objects, notes)
}

// deployed returns the workload of a container with these fields, which serves on 8443 and may mount any volume here.
func deployed(t *testing.T, container string) workload.Workload {
	t.Helper()

	return find(t, &draft.Notes{},
		registration("hook", "pottery.example.com"),
		service("hook", "kiln", "{port: 443, targetPort: 8443}"),
		pods("Deployment", "kiln", `serviceAccountName: potter, containers: [{name: kiln, `+container+`}], volumes: [
  {name: secret, secret: {secretName: secret}}, {name: scratch, emptyDir: {}},
  {name: settings, configMap: {name: settings}},
  {name: items, configMap: {name: settings, items: [{key: FUEL, path: in/fuel}, {key: HEAT, path: ../../../heat}]}},
  {name: projected, projected: {sources: [{configMap: {name: server}}, {secret: {name: secret}}]}}]`),
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {FUEL: gas, HEAT: "1300"}}`,
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: server}, data: {server.yaml: "webhook: {port: 8443}"}}`,
		`{apiVersion: v1, kind: Secret, metadata: {name: secret}, stringData: {word: hush}}`,
	)
}

// flags reads such as "--port=8443 --verbose?=false $PORT": a ? marks a boolean, and a $ a variable.
func flags(written string) []workload.Flag {
	return lists.Map(strings.Fields(written), func(word string) workload.Flag {
		name, value, _ := strings.Cut(word, "=")
		return workload.Flag{
			Name: strings.Trim(name, "-$?"), Default: value,
			IsBool: strings.HasSuffix(name, "?"), IsVariable: name[0] == '$',
		}
	})
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// noted checks that there is one line for each of want, which contains it.
func noted(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, strings.Contains) {
		t.Errorf("the notes are %q, want lines with %q", got, want)
	}
}

// settingsCase gives a container's fields, or "" for no Deployment, and the flags of its source.
type settingsCase struct {
	name, container, flags string

	args  string
	env   map[string]string
	port  int
	files []draft.File
	// notes has a part of each line that is left out, guessed or advised, in that order.
	notes []string
}

type settingsFunc func(workload.Workload, []workload.Flag, string, string, *draft.Notes) workload.Settings

func checkSettings(t *testing.T, settings settingsFunc, cases []settingsCase) {
	t.Helper()

	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			w := workload.Workload{Namespace: "pottery", Service: "hook"}
			if c.container != "" {
				w = deployed(t, c.container)
			}

			var notes draft.Notes
			got := settings(w, flags(c.flags), "test/admission", "operator", &notes)

			equal(t, "args", got.Args, strings.Fields(c.args))
			equal(t, "env", got.Env, c.env)
			equal(t, "port", got.Port, c.port)
			equal(t, "files", got.Files, c.files)
			noted(t, slices.Concat(notes.LeftOut, notes.Guessed, notes.Next), c.notes...)
		})
	}
}
