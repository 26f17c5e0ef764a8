package main_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/internal/lists"
)

// faultRun is a run of the webhook target alone, with a temporary folder of its own.
type faultRun struct {
	*exec.Cmd
	temp string
	// notes is where kilnhook leaves its environment, and a mark when it is called.
	notes string
}

func newFaultRun(t *testing.T, engine, fault string, edits ...edit) faultRun {
	t.Helper()

	run := faultRun{temp: t.TempDir(), notes: t.TempDir()}
	alone := []edit{withoutCEL, withoutPolicy, webhookFlags("--fault="+fault, "--notes="+run.notes)}
	dir := kilns(t, slices.Concat(alone, edits)...)

	// The command must neither use the last three, nor pass them on.
	run.Cmd = unhookCommand(dir, "check", "--engine", engine)
	run.Env = append(os.Environ(), "TMPDIR="+run.temp,
		"USE_EXISTING_CLUSTER=true", "KUBECONFIG="+filepath.Join(dir, "crd.yaml"), "AWS_SECRET_ACCESS_KEY=secret")

	return run
}

// processes returns the ids of those that name the run's temporary folder, by their command.
func (r faultRun) processes() (map[string]int, error) {
	listing, err := exec.Command("ps", "-A", "-ww", "-o", "pid=", "-o", "args=").Output()
	if err != nil {
		return nil, err
	}
	if !bytes.Contains(listing, []byte(strconv.Itoa(os.Getpid()))) {
		return nil, errors.New("ps does not list this process")
	}

	found := map[string]int{}
	for line := range strings.Lines(string(listing)) {
		if !strings.Contains(line, r.temp) {
			continue
		}

		words := strings.Fields(line)
		id, err := strconv.Atoi(words[0])
		if err != nil {
			return nil, err
		}
		found[filepath.Base(words[1])] = id
	}
	return found, nil
}

func (r faultRun) leavesNothing(t *testing.T) {
	t.Helper()

	g := NewWithT(t)
	g.Eventually(r.processes, "1m", "100ms").Should(BeEmpty())
	g.Eventually(func() ([]os.DirEntry, error) { return os.ReadDir(r.temp) }, "1m").Should(BeEmpty())
}

// With failurePolicy: Ignore, a cluster would take each of these faults for an acceptance.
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
		{"envtest", "Ignore", "exit", "the fire went out"},
		{"envtest", "Ignore", "hang", "did not answer"},
	} {
		t.Run(test.engine+" "+test.policy+" "+test.fault, func(t *testing.T) {
			t.Parallel()

			edits := []edit{{"webhook.yaml", "failurePolicy: Fail", "failurePolicy: " + test.policy}}
			if test.fault == "hang" {
				edits = append(edits, webhookTimeout(1))
			}

			run := newFaultRun(t, test.engine, test.fault, edits...)
			finish(t, run.Cmd).want(t, 2, test.want, "5 cases")
			run.leavesNothing(t)
		})
	}
}

func TestNothingOutlivesARun(t *testing.T) {
	t.Parallel()

	// The shell makes the webhook a grandchild, as `go run` does.
	behindAShell := edit{"unhook.yaml", "[kilnhook,", `[sh, -c, '"$@"; true', sh, kilnhook,`}

	for _, test := range []struct {
		name, engine, victim string
		signal               syscall.Signal
		// want is empty if the command has no chance to speak.
		want string
	}{
		{"Ctrl-C", "envtest", "unhook", syscall.SIGINT, "the run was stopped"},
		{"a crash", "inprocess", "unhook", syscall.SIGABRT, "goroutine"},
		{"SIGKILL", "envtest", "unhook", syscall.SIGKILL, ""},
		{"a killed API server", "envtest", "kube-apiserver", syscall.SIGKILL, "the API server stopped during the run"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			g := NewWithT(t)

			var output bytes.Buffer
			run := newFaultRun(t, test.engine, "hang", webhookTimeout(30), behindAShell)
			run.Stdout, run.Stderr = &output, &output
			g.Expect(run.Start()).To(Succeed())
			t.Cleanup(func() { _ = run.Process.Kill() })

			called := filepath.Join(run.notes, "called")
			g.Eventually(called, "5m", "50ms").Should(BeAnExistingFile())
			running, err := run.processes()
			g.Expect(running, err).To(HaveKey("kilnhook"))
			if test.engine == "envtest" {
				g.Expect(running).To(And(HaveKey("kube-apiserver"), HaveKey("etcd")))
			}

			running["unhook"] = run.Process.Pid
			g.Expect(running).To(HaveKey(test.victim))
			g.Expect(syscall.Kill(running[test.victim], test.signal)).To(Succeed())

			g.Expect(run.Wait()).NotTo(Succeed())
			if test.want != "" {
				result{status: run.ProcessState.ExitCode(), stdout: output.String()}.want(t, 2, test.want)
			}
			run.leavesNothing(t)
		})
	}
}

func TestAWebhookGetsNoCredentials(t *testing.T) {
	t.Parallel()

	run := newFaultRun(t, "inprocess", "", edit{
		file: "unhook.yaml",
		old:  "      command:",
		new:  "      env: {WHERE: \"port $(PORT)\", KUBECONFIG: /elsewhere}\n      command:",
	})
	finish(t, run.Cmd).want(t, 0)

	environment := strings.Split(read(t, run.notes, "environment"), "\n")
	besidesGo := lists.Filter(environment, func(line string) bool { return !strings.HasPrefix(line, "GO") })
	NewWithT(t).Expect(besidesGo).To(ConsistOf(
		"AWS_EC2_METADATA_DISABLED=true", "PATH="+os.Getenv("PATH"), MatchRegexp(`^WHERE=port \d+$`),
		HavePrefix("HOME="+run.temp), HavePrefix("TMPDIR="+run.temp), HavePrefix("KUBECONFIG="+run.temp),
	))

	run.leavesNothing(t)
}
