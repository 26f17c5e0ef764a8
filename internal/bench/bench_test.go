package bench_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/unhook/unhook/corpus"
	"github.com/unhook/unhook/envtest"
	_ "github.com/unhook/unhook/internal/fixture/quiet"
	"github.com/unhook/unhook/spec"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// workspace is a folder with the command and the webhook built, and our suite made to use them.
type workspace struct{ dir, suite string }

func newWorkspace(b *testing.B) workspace {
	w := workspace{dir: b.TempDir()}
	build := exec.Command("go", "build", "-o", w.dir, "../../hack/unhook", "../../apis/cmd/webhook")
	if output, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%s: %s", err, output)
	}

	must(envtest.Binaries(b.Context(), ""))

	relocate := strings.NewReplacer(
		"go, run, ../apis/cmd/webhook", "./webhook",
		"../apis", must(filepath.Abs("../../apis")),
	)
	w.suite = relocate.Replace(string(must(os.ReadFile("../../corpus/unhook.yaml"))))

	log.SetLogger(logr.Discard())
	return w
}

// withCopies writes the suite, with the corpus so many times over.
func (w workspace) withCopies(b *testing.B, copies int) string {
	name := fmt.Sprint("times", copies)
	for i := range copies {
		if err := os.CopyFS(filepath.Join(w.dir, name, fmt.Sprint(i)), corpus.FS()); err != nil {
			b.Fatal(err)
		}
	}

	suite := strings.Replace(w.suite, "cases: [nodepool, nodeclaim, ec2nodeclass]", "cases: ["+name+"]", 1)
	if err := os.WriteFile(filepath.Join(w.dir, name+".yaml"), []byte(suite), 0o600); err != nil {
		b.Fatal(err)
	}

	return name + ".yaml"
}

// cost is what a run took. Its memory is the peak.
type cost struct{ seconds, cpuSeconds, megabytes float64 }

// check runs the command.
func (w workspace) check(b *testing.B, args ...string) cost {
	cmd := exec.Command("./unhook", append([]string{"check"}, args...)...)
	cmd.Dir = w.dir
	start := time.Now()
	if output, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%s: %s", err, output)
	}

	// Maxrss is in bytes on macOS, and in KiB elsewhere.
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1e6
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}

	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return cost{seconds: time.Since(start).Seconds(), cpuSeconds: cpu.Seconds(), megabytes: peak}
}

func BenchmarkOneCase(b *testing.B) {
	w := newWorkspace(b)
	suite := w.withCopies(b, 1)
	one := "{base: times1/0/nodepool/_base.yaml, cases: [{name: one, expect: accepted}]}"
	if err := os.WriteFile(filepath.Join(w.dir, "one.yaml"), []byte(one), 0o600); err != nil {
		b.Fatal(err)
	}

	var alone, picked []float64
	for b.Loop() {
		for range 9 {
			first := w.check(b, suite, "--cases", "one.yaml").seconds
			second := w.check(b, suite, "--run", "nodepool/budgets.yaml: an empty list stays empty").seconds
			alone, picked = append(alone, first), append(picked, second)
		}
	}

	slices.Sort(alone)
	slices.Sort(picked)
	b.ReportMetric(alone[len(alone)/2], "own-file-s")
	b.ReportMetric(picked[len(picked)/2], "from-corpus-s")
}

func BenchmarkEngines(b *testing.B) {
	w := newWorkspace(b)
	suite := w.withCopies(b, 1)
	for b.Loop() {
		fast := w.check(b, suite).seconds
		slow := w.check(b, suite, "--engine", "envtest").seconds
		b.ReportMetric(fast, "inprocess-s")
		b.ReportMetric(slow, "envtest-s")
		b.ReportMetric(slow/fast, "envtest/inprocess")
	}
}

func BenchmarkTenfold(b *testing.B) {
	w := newWorkspace(b)
	once, tenfold := w.withCopies(b, 1), w.withCopies(b, 10)
	for b.Loop() {
		short, long := w.check(b, once), w.check(b, tenfold)
		b.ReportMetric(long.seconds, "tenfold-s")
		b.ReportMetric(long.seconds/short.seconds, "tenfold/once")
		b.ReportMetric(long.megabytes, "peak-MB")
	}
}

// BenchmarkGate holds the envtest engine against its floor, on the corpus's
// creates: a bare program cannot store a legacy object.
func BenchmarkGate(b *testing.B) {
	w := newWorkspace(b)
	suite := must(spec.Load(filepath.Join(w.dir, w.withCopies(b, 1)))).Filter(func(c spec.Case) bool {
		isPlainCreate := c.Request.OldObject == nil && c.Request.Given == nil
		return isPlainCreate && bytes.Contains(c.Request.Object, []byte("/v1beta1"))
	})

	for b.Loop() {
		start := time.Now()
		floor(b, w, suite)
		bare := time.Since(start)

		start = time.Now()
		if status := must(spec.Run(b.Context(), suite, envtest.Engine{})).Status(); !status.Holds() {
			b.Fatalf("the gate ends in %s", status)
		}
		gate := time.Since(start)

		b.ReportMetric(bare.Seconds(), "floor-s")
		b.ReportMetric(gate.Seconds(), "gate-s")
		b.ReportMetric(gate.Seconds()/bare.Seconds(), "gate/floor")
	}
}
