package bench_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// withGoRun writes the suite with its own `go run` command, and these further keys of its webhook.
func (w workspace) withGoRun(b *testing.B, name, keys string) string {
	suite := strings.NewReplacer(
		"./webhook", "go, -C, "+must(filepath.Abs("../.."))+", run, ./apis/cmd/webhook",
		"    webhook:\n", "    webhook:\n"+keys,
		"cases: [nodepool, nodeclaim, ec2nodeclass]", "cases: [times1]",
	).Replace(w.suite)

	if err := os.WriteFile(filepath.Join(w.dir, name), []byte(suite), 0o600); err != nil {
		b.Fatal(err)
	}
	return name
}

// BenchmarkSource holds a check that lists the webhook's rejections against one that does not.
func BenchmarkSource(b *testing.B) {
	w := newWorkspace(b)
	w.withCopies(b, 1)
	with, without := w.withGoRun(b, "with.yaml", ""), w.withGoRun(b, "without.yaml", "      source: []\n")

	// These fill the build cache, and the first shows that the source is read.
	w.check(b, with, "--min", "100")
	w.check(b, without)

	ratio := func(turns int, args ...string) float64 {
		var ratios []float64
		for range turns {
			read := w.check(b, append([]string{with}, args...)...).seconds
			ratios = append(ratios, read/w.check(b, append([]string{without}, args...)...).seconds)
		}

		slices.Sort(ratios)
		return ratios[turns/2]
	}

	for b.Loop() {
		b.ReportMetric(ratio(5), "full-with/without")
		b.ReportMetric(ratio(9, "--run", "nodepool/budgets.yaml: an empty list stays empty"), "one-with/without")
	}
}
