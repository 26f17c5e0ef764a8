package bench_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// largeCRD returns about 480 kB of schema, as a CRD has that embeds a pod's.
func largeCRD(number int) string {
	var text strings.Builder
	fmt.Fprintf(&text, `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: loom%[1]ds.mill.example.com}
spec:
  group: mill.example.com
  scope: Namespaced
  names: {kind: Loom%[1]d, plural: loom%[1]ds}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-validations: [{rule: "!has(self.part0) || has(self.part1)"}]
        properties:
`, number)

	for part := 0; text.Len() < 480_000; part++ {
		fmt.Fprintf(&text, "          part%d:\n            type: object\n            properties:\n", part)
		for field := range 10 {
			fmt.Fprintf(&text, "              field%d: {type: string, description: One thread of the warp.}\n", field)
		}
	}
	return text.String()
}

// withCRDs writes a suite of one case, on two targets with so many large CRDs.
func (w workspace) withCRDs(b *testing.B, count int) string {
	files := map[string]string{
		"unhook.yaml": "{cases: [cases.yaml], targets: [{name: a, manifests: [crds]}, {name: b, manifests: [crds]}]}",
		"cases.yaml": "{base: {apiVersion: mill.example.com/v1, kind: Loom0, metadata: {name: a}}, " +
			"cases: [{name: a loom, expect: accepted}]}",
	}
	for i := range count {
		files[fmt.Sprintf("crds/%d.yaml", i)] = largeCRD(i)
	}

	suite := fmt.Sprint("crds", count)
	if err := os.MkdirAll(filepath.Join(w.dir, suite, "crds"), 0o700); err != nil {
		b.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(w.dir, suite, name), []byte(content), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	return suite
}

// BenchmarkLargeCRDs goes by CPU time, since the collector's is spread over the cores.
func BenchmarkLargeCRDs(b *testing.B) {
	w := newWorkspace(b)
	few, many := w.withCRDs(b, 5), w.withCRDs(b, 50)

	for b.Loop() {
		short, long := w.check(b, few), w.check(b, many)
		b.ReportMetric(long.cpuSeconds, "fifty-cpu-s")
		b.ReportMetric(long.cpuSeconds/short.cpuSeconds, "fifty/five")
		b.ReportMetric(long.megabytes, "peak-MB")
	}
}
