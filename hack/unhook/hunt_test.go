package main_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"sync/atomic"
	"testing"

	"github.com/unhook/unhook/internal/fixture"
)

type huntReport struct {
	Tries    int
	Stopped  bool
	Findings []struct {
		Object, OldObject json.RawMessage
		Differences       []struct{ Target, Kind string }
		Outcomes          map[string]struct{ Verdict string }
	}
}

// forgetsUpdates is a fault of the policy that the kilns' cases do not show.
var forgetsUpdates = edit{"policy.yaml", `"object.spec.?heat`, `"oldObject != null || object.spec.?heat`}

func TestHuntWritesCasesThatFailUntilMended(t *testing.T) {
	t.Parallel()

	for _, engine := range []string{"inprocess", "envtest"} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()

			dir := kilns(t, forgetsUpdates, withoutCEL)
			unhook(t, dir, "hunt", "--engine", engine, "--tries=150", "--write=cases", "--report=json=found.json").
				want(t, 1, "Kiln update, policy accepts what webhook rejects at spec.heat",
					"patch: {spec: {heat: 1301}}", "cases/found.yaml")

			saved := read(t, dir, "found.json")
			report := decode[huntReport](t, saved)
			if report.Tries != 150 || len(report.Findings) == 0 {
				t.Fatalf("want findings in 150 tries:\n%s", saved)
			}

			first := report.Findings[0]
			isUpdate := first.OldObject != nil
			if !isUpdate || first.Differences[0].Target != "policy" || first.Outcomes["webhook"].Verdict != "rejected" {
				t.Errorf("want an update on which policy differs from a webhook that rejects:\n%s", saved)
			}

			unhook(t, dir, "check").want(t, 1, "cases/found.yaml")

			must(t, files{"policy.yaml": fixture.Files()["policy.yaml"]}.writeTo(dir))
			unhook(t, dir, "check").want(t, 0)
		})
	}
}

func TestHuntKeepsItsFindingsOnCtrlC(t *testing.T) {
	t.Parallel()

	var calls atomic.Int64
	underWay := make(chan struct{})
	dir := kilnsServedBy(t, func(w http.ResponseWriter, r *http.Request) {
		if calls.Add(1) == 300 {
			close(underWay)
		}
		fixture.Webhook(1400).ServeHTTP(w, r)
	})

	var stdout bytes.Buffer
	cmd := unhookCommand(dir, "hunt", "--time", "1h", "--output", "json", "--write", "found.yaml")
	cmd.Stdout, cmd.Stderr = &stdout, t.Output()
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Process.Kill() })

	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		t.Fatalf("the hunt ended by itself: %v\n%s", err, &stdout)
	case <-underWay:
	}

	must(t, cmd.Process.Signal(os.Interrupt))
	status, err := exitStatus(<-ended)
	must(t, err)

	report := decode[huntReport](t, stdout.String())
	if status != 1 || !report.Stopped || len(report.Findings) == 0 {
		t.Errorf("want status 1 and a stopped hunt with findings, and got status %d:\n%s", status, &stdout)
	}
	wantIn(t, read(t, dir, "found.yaml"), "heat: 1301")
}
