package main_test

import (
	"bytes"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/unhook/unhook/internal/fixture"
)

type huntJSON struct {
	Tries    int
	Stopped  bool
	Findings []struct {
		Object, OldObject json.RawMessage
		Differences       []struct{ Target, Kind string }
		Outcomes          map[string]struct{ Verdict string }
	}
}

func huntParse(t *testing.T, stdout string) (found huntJSON) {
	t.Helper()
	if err := json.Unmarshal([]byte(stdout), &found); err != nil || found.Findings == nil {
		t.Fatalf("not a hunt's report: %v\n%s", err, stdout)
	}
	return found
}

// huntKilns has a policy that forgets updates, which the fixture's cases then do not show.
func huntKilns(t *testing.T) string {
	t.Helper()
	return kilns(t, "policy.yaml", `"object.spec.?heat`, `"oldObject != null || object.spec.?heat`,
		"unhook.yaml", "  - name: cel\n    manifests: [crd.yaml]\n", "")
}

func TestHuntWritesCasesThatFailUntilMended(t *testing.T) {
	for _, engine := range []string{"inprocess", "envtest"} {
		t.Run(engine, func(t *testing.T) {
			dir := huntKilns(t)
			unhook(t, dir, "hunt", "--engine", engine, "--tries", "150", "--write", "cases", "--report", "json=found.json").
				want(t, 1, "Kiln update, policy accepts what webhook rejects at spec.heat", "patch: {spec: {heat: 1301}}", "cases/found.yaml")
			saved, err := os.ReadFile(filepath.Join(dir, "found.json"))
			if err != nil {
				t.Fatal(err)
			}
			found := huntParse(t, string(saved))
			first := found.Findings[0]
			if found.Tries != 150 || first.OldObject == nil || first.Differences[0].Target != "policy" || first.Outcomes["webhook"].Verdict != "rejected" {
				t.Errorf("the report is %s", saved)
			}
			unhook(t, dir, "check").want(t, 1, "cases/found.yaml")
			if err := os.WriteFile(filepath.Join(dir, "policy.yaml"), []byte(fixture.Files()["policy.yaml"]), 0o644); err != nil {
				t.Fatal(err)
			}
			unhook(t, dir, "check").want(t, 0)
		})
	}
}

func TestHuntPassesWhenTargetsAgree(t *testing.T) {
	dir := kilns(t, "unhook.yaml", "  - name: cel\n    manifests: [crd.yaml]\n", "")
	ran := unhook(t, dir, "hunt", "--tries", "300", "--output", "json", "--write", "found.yaml").want(t, 0, "found.yaml was not written")
	if found := huntParse(t, ran.stdout); found.Tries != 300 || len(found.Findings) != 0 {
		t.Errorf("the report is %s", ran.stdout)
	}
}

func TestHuntReportsForCI(t *testing.T) {
	dir := huntKilns(t)
	unhook(t, dir, "hunt", "--tries", "150", "--output", "github", "--report", "junit=junit.xml", "--report", "markdown=summary.md").
		want(t, 1, "::error file=unhook.yaml,line=", "heat: 1301")
	for _, file := range []string{"junit.xml", "summary.md"} {
		if saved, _ := os.ReadFile(filepath.Join(dir, file)); !strings.Contains(string(saved), "1301") {
			t.Errorf("%s lacks the request:\n%s", file, saved)
		}
	}
}

func TestHuntRefusesBadFlagsBeforeItWorks(t *testing.T) {
	dir := kilns(t, "unhook.yaml", `"--port=$(PORT)"`, `--fault=refuse-to-start`)
	unhook(t, dir, "hunt", "--write", "cases/kiln.yaml").want(t, 2, "cases/kiln.yaml exists")
	unhook(t, dir, "hunt", "--tries", "0").want(t, 2, "--tries cannot be 0")
	unhook(t, dir, "hunt", "--time", "-1s").want(t, 2, "--time cannot be -1s")
	unhook(t, dir, "hunt").want(t, 2, "the damper is stuck")
}

func TestHuntDoesNotPassOverADeadWebhook(t *testing.T) {
	dir := kilns(t, "unhook.yaml", "[kilnhook,", "[kilnhook, --fault=exit,")
	unhook(t, dir, "hunt", "--tries", "100").want(t, 2, "the fire went out", "ERROR")
}

func TestHuntKeepsItsFindingsOnCtrlC(t *testing.T) {
	var calls atomic.Int64
	underWay := make(chan struct{})
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if calls.Add(1) == 300 {
			close(underWay)
		}
		fixture.Webhook(1400).ServeHTTP(w, r)
	}))
	defer server.Close()
	dir := kilns(t, "unhook.yaml", `command: [kilnhook, "--port=$(PORT)", "--cert-dir=$(CERT_DIR)"]`, "url: "+server.URL+"\n      caFile: ca.pem")
	if err := os.WriteFile(filepath.Join(dir, "ca.pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o644); err != nil {
		t.Fatal(err)
	}
	var stdout bytes.Buffer
	cmd := unhookCommand(dir, "hunt", "--time", "1h", "--output", "json", "--write", "found.yaml")
	cmd.Stdout, cmd.Stderr = &stdout, t.Output()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		t.Fatalf("the hunt ended by itself: %v\n%s", err, &stdout)
	case <-underWay:
	}
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	<-ended
	if found := huntParse(t, stdout.String()); cmd.ProcessState.ExitCode() != 1 || !found.Stopped || len(found.Findings) == 0 {
		t.Errorf("exit status %d, with %s", cmd.ProcessState.ExitCode(), &stdout)
	}
	if saved, _ := os.ReadFile(filepath.Join(dir, "found.yaml")); !strings.Contains(string(saved), "heat: 1301") {
		t.Errorf("the cases are %q", saved)
	}
}
