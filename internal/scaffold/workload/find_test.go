package workload_test

import (
	"testing"

	"github.com/unhook/unhook/internal/scaffold/draft"
)

func TestFind(t *testing.T) {
	const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: kilns},
  spec: {group: pottery.example.com,
  conversion: {webhook: {clientConfig: {service: {namespace: pottery, name: hook}}}}}}`

	registered := registration("hook", "pottery.example.com")
	hook := service("hook", "kiln", "{port: 8080}, {port: 443, targetPort: 8443}")
	kiln := pods("Deployment", "kiln", "containers: [{name: kiln, image: right}]")
	other := pods("Deployment", "other", "containers: [{name: other, image: wrong}]")

	for _, c := range []struct {
		name      string
		documents []string
		image     string
		port      int
		guessed   []string
	}{
		{"by the selector", []string{registered, hook, other, kiln}, "right", 8443, nil},
		{"by a conversion webhook", []string{crd, hook, other, kiln}, "right", 8443, nil},
		{"a named port, behind a sidecar", []string{
			registered, service("hook", "kiln", "{port: 443, targetPort: tls}"),
			pods("StatefulSet", "kiln", `containers: [{name: logs, image: wrong},
  {name: kiln, image: right, ports: [{name: tls, containerPort: 6443}]}]`),
		}, "right", 6443, nil},
		{"no target port, and none declared", []string{
			registered, service("hook", "kiln", "{port: 4443}"),
			pods("DaemonSet", "kiln", "containers: [{name: rbac-proxy, image: wrong}, {name: manager, image: right}]"),
		}, "right", 4443, nil},
		{"a Service with a prefix that the registration lacks", []string{
			registered, service("pottery-hook", "kiln", "{port: 443, targetPort: 8443}"), other, kiln,
		}, "right", 8443, []string{"container kiln of Deployment kiln"}},
		{"no Service", []string{
			registered, other, pods("Deployment", "kiln", `containers: [{name: kiln, image: right, ports: [
  {name: webhook-metrics, containerPort: 8001}, {name: webhook, containerPort: 6443}]}]`),
		}, "right", 6443, []string{"container kiln of Deployment kiln"}},
		{"nothing to go by", []string{registered, other, kiln}, "", 9443, nil},
		{"no Deployment", []string{registered, hook}, "", 8443, nil},
		{"another project's webhook comes along", []string{
			crd, registration("disks", "storage.k8s.io"), registered,
			service("disks", "other", "{port: 443}"), hook, other, kiln,
		}, "right", 8443, []string{"behind Service hook"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var notes draft.Notes
			w := find(t, &notes, c.documents...)

			equal(t, "service", w.Namespace+"/"+w.Service, "pottery/hook")
			equal(t, "image", w.Image, c.image)
			noted(t, notes.Guessed, c.guessed...)
			equal(t, "port", w.ForProgram(nil, ".", ".", &notes).Port, c.port)
		})
	}
}

func TestFindSaysWhatItCannotRead(t *testing.T) {
	var notes draft.Notes
	w := find(t, &notes, pods("Deployment", "kiln", "containers: [{image: kiln, env: [{name: HEAT, value: 1300}]}]"))

	equal(t, "image", w.Image, "kiln")
	noted(t, notes.LeftOut, "a part of Deployment kiln")
}

func TestCommand(t *testing.T) {
	const env = `env: [{name: FUEL, value: wet peat}], `

	for _, c := range []struct {
		container, executable string
		subcommand, args      []string
	}{
		{`command: [/bin/kiln, hook], args: [start, --a]`, "kiln", []string{"hook", "start"}, []string{"--a"}},
		{`args: [hook, -v, "2", 2>&1]`, "", []string{"hook"}, []string{"-v", "2"}},
		{`args: [./kiln, --a]`, "kiln", nil, []string{"--a"}},
		{`command: [/tini, --, env, A=b, kiln, --a]`, "kiln", nil, []string{"--a"}},
		{`command: [sh, /start.sh, --a]`, "start.sh", nil, []string{"--a"}},
		{`command: [sh, -c, 'kiln --a "$@"', kiln, --b]`, "kiln", nil, []string{"--a", "--b"}},
		{`command: [sh, -c, 'kiln --a=$NONE --b 2>&1 | tee log']`, "kiln", nil, []string{"--a=", "--b"}},
		{
			`command: [/bin/bash, -ec], args: ["cd / && exec kiln \\\n --a=\"$FUEL\" --b='$FUEL; x' > log\n# end\n"]`,
			"kiln", nil, []string{"--a=wet peat", "--b=$FUEL; x"},
		},
	} {
		t.Run(c.container, func(t *testing.T) {
			w := deployed(t, env+c.container)

			equal(t, "executable", w.Executable, c.executable)
			equal(t, "subcommand", w.Subcommand, c.subcommand)
			equal(t, "args", w.ForProgram(nil, ".", ".", &draft.Notes{}).Args, append(c.subcommand, c.args...))
		})
	}
}
