package spec_test

import (
	"context"
	"net/http"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
)

func annotating(annotations map[string]string) http.Handler {
	return &admission.Webhook{Handler: admission.HandlerFunc(
		func(context.Context, admission.Request) admission.Response {
			response := admission.Allowed("")
			response.AuditAnnotations = annotations
			return response
		})}
}

func TestAuditKeysAreSeenAndRecorded(t *testing.T) {
	g := NewWithT(t)
	want := HaveExactElements("kilns.pottery.example.com/glaze", "kilns.pottery.example.com/potter")

	suite := kilns(t)
	suite.Targets = suite.Targets[:1]
	suite.Targets[0].Webhook.Handler = annotating(map[string]string{"potter": "a", "glaze": "b"})
	g.Expect(run(t, suite).Cases[0].Outcomes["webhook"].AuditKeys).To(want)

	path := filepath.Join(t.TempDir(), "webhook.json")
	g.Expect(spec.RecordFile(t.Context(), suite, inprocess.Engine{}, "webhook", path)).Error().NotTo(HaveOccurred())

	suite.Targets[0] = spec.Target{Name: "webhook", Recording: path}
	g.Expect(run(t, suite).Cases[0].Outcomes["webhook"].AuditKeys).To(want)
}
