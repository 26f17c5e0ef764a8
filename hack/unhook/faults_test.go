package main_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
)

// faultRun is a run of the webhook target alone, with a temporary folder of its own.
type faultRun struct {
	*exec.Cmd
	temp, notes string
}

func newFaultRun(t *testing.T, engine, fault string, edits ...string) faultRun {
	r := faultRun{temp: t.TempDir(), notes: t.TempDir()}
	dir := kilns(t, slices.Concat(gateFlag("--fault="+fault+", --notes="+r.notes), edits)...)
	suite, err := os.ReadFile(filepath.Join(dir, "unhook.yaml"))
	suite, _, _ = bytes.Cut(suite, []byte("  - name: cel"))
	NewWithT(t).Expect([]error{err, os.WriteFile(filepath.Join(dir, "unhook.yaml"), suite, 0o600)}).To(HaveEach(Succeed()))
	r.Cmd = unhookCommand(dir, "check", "--engine", engine)
	r.Env = append(os.Environ(), "TMPDIR="+r.temp, "USE_EXISTING_CLUSTER=true", "KUBECONFIG="+filepath.Join(dir, "crd.yaml"), "AWS_SECRET_ACCESS_KEY=secret")
	return r
}

// processes returns the ids of those that name the run's temporary folder, by their command.
func (r faultRun) processes() map[string]int {
	listing, _ := exec.Command("ps", "-A", "-ww", "-o", "pid=", "-o", "args=").Output()
	if !bytes.Contains(listing, []byte(strconv.Itoa(os.Getpid()))) {
		panic("ps does not list this process")
	}
	found := map[string]int{}
	for line := range strings.Lines(string(listing)) {
		if words := strings.Fields(line); strings.Contains(line, r.temp) {
			found[filepath.Base(words[1])], _ = strconv.Atoi(words[0])
		}
	}
	return found
}

func (r faultRun) leavesNothing(t *testing.T) {
	g := NewWithT(t)
	g.Eventually(r.processes, "30s").Should(BeEmpty())
	g.Eventually(func() ([]os.DirEntry, error) { return os.ReadDir(r.temp) }, "30s").Should(BeEmpty())
}

func TestAFaultyWebhookIsAnError(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ engine, policy, fault, want string }{
		{"inprocess", "Fail", "refuse-to-start", "the damper is stuck"},
		{"inprocess", "Fail", "exit", "the fire went out"},
		{"inprocess", "Ignore", "exit", "the fire went out"},
		{"inprocess", "Ignore", "hang", "did not answer"},
		{"inprocess", "Ignore", "garbage", "failed calling webhook"},
		{"inprocess", "Ignore", "huge", "limit of 16 MiB"},
		{"inprocess", "Ignore", "panic", "closed the connection"},
		{"envtest", "Fail", "exit", "the fire went out"},
		{"envtest", "Ignore", "exit", "the fire went out"},
		{"envtest", "Ignore", "hang", "did not answer"},
	} {
		t.Run(test.engine+" "+test.policy+" "+test.fault, func(t *testing.T) {
			t.Parallel()
			edits := []string{"webhook.yaml", "failurePolicy: Fail", "failurePolicy: " + test.policy}
			if test.fault == "hang" {
				edits = append(edits, "webhook.yaml", "timeoutSeconds: 10", "timeoutSeconds: 1")
			}
			run := newFaultRun(t, test.engine, test.fault, edits...)
			finish(t, run.Cmd).want(t, 2, test.want, "5 cases")
			run.leavesNothing(t)
		})
	}
}

func TestNothingOutlivesARun(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		victim string
		signal syscall.Signal
		want   string
	}{
		"Ctrl-C":              {"unhook", syscall.SIGINT, "the run was stopped"},
		"a crash":             {"unhook", syscall.SIGABRT, "goroutine"},
		"SIGKILL":             {"unhook", syscall.SIGKILL, ""},
		"a killed API server": {"kube-apiserver", syscall.SIGKILL, "the API server stopped during the run"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// The shell makes the webhook a grandchild, as `go run` does.
			run := newFaultRun(t, "envtest", "hang", "webhook.yaml", "timeoutSeconds: 10", "timeoutSeconds: 30", "unhook.yaml", "[kilnhook,", `[sh, -c, '"$@"; true', sh, kilnhook,`)
			g, output := NewWithT(t), &bytes.Buffer{}
			run.Stdout, run.Stderr = output, output
			g.Expect(run.Start()).To(Succeed())
			t.Cleanup(func() { _ = run.Process.Kill() })
			g.Eventually(func() (os.FileInfo, error) { return os.Stat(filepath.Join(run.notes, "called")) }, "5m").ShouldNot(BeNil())
			running := run.processes()
			g.Expect(running).To(And(HaveKey("kube-apiserver"), HaveKey("etcd"), HaveKey("kilnhook")))
			running["unhook"] = run.Process.Pid

			g.Expect(syscall.Kill(running[test.victim], test.signal)).To(Succeed())
			g.Expect(run.Wait()).NotTo(Succeed())
			if g.Expect(output.String()).To(ContainSubstring(test.want)); test.want != "" {
				g.Expect(run.ProcessState.ExitCode()).To(Equal(2))
			}
			run.leavesNothing(t)
		})
	}
}

func TestAWebhookGetsNoCredentials(t *testing.T) {
	t.Parallel()
	run := newFaultRun(t, "inprocess", "", "unhook.yaml", "      command:", "      env: {WHERE: \"port $(PORT)\", KUBECONFIG: /elsewhere}\n      command:")
	finish(t, run.Cmd).want(t, 0)
	g := NewWithT(t)
	environment, err := os.ReadFile(filepath.Join(run.notes, "environment"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(slices.DeleteFunc(strings.Split(string(environment), "\n"), func(line string) bool { return strings.HasPrefix(line, "GO") })).To(ConsistOf(
		"AWS_EC2_METADATA_DISABLED=true", "PATH="+os.Getenv("PATH"), MatchRegexp(`^WHERE=port \d+$`),
		HavePrefix("HOME="+run.temp), HavePrefix("TMPDIR="+run.temp), HavePrefix("KUBECONFIG="+run.temp),
	))
	run.leavesNothing(t)
}
