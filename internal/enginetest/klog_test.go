package enginetest_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/spec"
)

const inChild = "UNHOOK_TEST_KLOG"

// The other tests make webhooks fail on purpose, which the API server's code logs.
func init() {
	log.SetLogger(logr.Discard()) // or controller-runtime complains after 30 seconds
	if os.Getenv(inChild) == "" {
		klog.SetLogger(logr.Discard())
	}
}

// klog's settings belong to a process, so this test starts one, which imports both engines as a user's does.
func TestKlogHasTheUsersLinesAndNoOthers(t *testing.T) {
	if os.Getenv(inChild) != "" {
		eachEngine(t, logAroundARun)
		return
	}
	t.Parallel()

	var logged strings.Builder
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env, child.Stderr = append(os.Environ(), inChild+"=1"), &logged
	output, err := child.Output()

	g := NewWithT(t)
	g.Expect(err).NotTo(HaveOccurred(), "%s", output)
	g.Expect(strings.Split(strings.TrimSpace(logged.String()), "\n")).To(ConsistOf(
		HaveSuffix("] before inprocess.Engine"), HaveSuffix("] after inprocess.Engine"),
		HaveSuffix("] before envtest.Engine"), HaveSuffix("] after envtest.Engine"),
	))
}

func logAroundARun(t *testing.T, engine spec.Engine) {
	g := NewWithT(t)
	suite, err := spec.Load("../fixture/project")
	g.Expect(err).NotTo(HaveOccurred())
	suite.Targets = suite.Targets[:1]
	suite.Targets[0].Webhook = &spec.Webhook{Handler: fixture.Webhook(1300)}

	klog.Infof("before %T", engine)
	report, err := spec.Run(t.Context(), suite, engine)
	klog.Infof("after %T", engine)

	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(report.Status()).To(Equal(spec.StatusPass))
}
