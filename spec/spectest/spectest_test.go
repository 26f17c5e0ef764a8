package spectest_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/spectest"
)

// TestKilns holds, unless its parent process spoils it.
func TestKilns(t *testing.T) {
	suite, err := spec.Load("../../internal/fixture/project")
	if err != nil {
		t.Fatal(err)
	}
	suite.Targets[0].Webhook = &spec.Webhook{Handler: fixture.Webhook(1300)}
	switch os.Getenv("SPOIL") {
	case "webhook":
		suite.Targets[0].Webhook.Handler = fixture.Webhook(2000)
	case "gap":
		suite.Gaps = []spec.Gap{{Position: spec.Position{File: "unhook.yaml", Line: 7}, Target: "cel", Kind: spec.KindStored, Field: "spec", Reason: "None."}}
	case "file":
		spectest.RunFile(t, "nowhere.yaml", inprocess.Engine{})
	}
	if report := spectest.Run(t, suite, inprocess.Engine{}); len(report.Cases) != 5 {
		t.Errorf("%d cases ran, want 5", len(report.Cases))
	}
}

func TestRunFails(t *testing.T) {
	for spoil, wants := range map[string][]string{
		"webhook": {"--- FAIL: TestKilns/kiln/the_heat_may_not_be_1301", "--- PASS: TestKilns/kiln/the_heat_may_be_1300", "    ../../internal/fixture/project/cases/kiln.yaml:9: "},
		"gap":     {"--- FAIL: TestKilns ", "unhook.yaml:7", "matches no difference"},
		"file":    {"--- FAIL: TestKilns ", "nowhere.yaml"},
	} {
		child := exec.Command(os.Args[0], "-test.run=TestKilns", "-test.v")
		child.Env = append(os.Environ(), "SPOIL="+spoil)
		output, err := child.CombinedOutput()
		for _, want := range wants {
			if err == nil || !strings.Contains(string(output), want) {
				t.Errorf("with a spoiled %s, want a failure with %q, got %v:\n%s", spoil, want, err, output)
			}
		}
	}
}
