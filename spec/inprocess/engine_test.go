package inprocess_test

import (
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
)

// start runs a target that has the fixture's CRD, and these manifests.
func start(t *testing.T, manifests string) spec.Server {
	t.Helper()

	server, err := inprocess.Engine{}.Start(t.Context(), spec.Target{Manifests: []spec.Manifest{
		{Path: "crd.yaml", Data: []byte(fixture.Files()["crd.yaml"])},
		{Path: "more.yaml", Data: []byte(manifests)},
	}})
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() {
		if err := server.Close(); err != nil {
			t.Error(err)
		}
	})
	return server
}

func TestAVersionThatTheReleaseHasRemovedFails(t *testing.T) {
	policy := fixture.Files()["policy.yaml"]
	if findings := start(t, policy).Setup().Findings; len(findings) > 0 {
		t.Errorf("in v1, got %+v", findings)
	}

	findings := start(t, strings.Replace(policy, "k8s.io/v1", "k8s.io/v1beta1", 1)).Setup().Findings
	if len(findings) != 1 || findings[0].Kind != spec.FindingTranslated || findings[0].Status != spec.StatusFail {
		t.Errorf("in v1beta1, got %+v", findings)
	}
}
