package enginetest_test

import (
	"encoding/pem"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/spec"
)

// edited returns one of the fixture's files, with each pair of texts exchanged.
func edited(t *testing.T, name string, pairs ...string) spec.Manifest {
	t.Helper()

	text := fixture.Files()[name]
	for ; len(pairs) > 0; pairs = pairs[2:] {
		if !strings.Contains(text, pairs[0]) {
			t.Fatalf("%s lacks %q", name, pairs[0])
		}
		text = strings.Replace(text, pairs[0], pairs[1], 1)
	}
	return spec.Manifest{Path: name, Data: []byte(text)}
}

// withPolicy returns the fixture's CRD, and its policy with each pair of texts exchanged.
func withPolicy(t *testing.T, pairs ...string) []spec.Manifest {
	t.Helper()
	return []spec.Manifest{edited(t, "crd.yaml"), edited(t, "policy.yaml", pairs...)}
}

func TestWhatTheServerRefuses(t *testing.T) {
	const unbounded = `{type: array, items: {type: string}, ` +
		`x-kubernetes-validations: [{rule: "self.all(a, self.exists_one(b, a == b))"}]}`

	rows := []struct {
		name      string
		manifests []spec.Manifest
		want      string
	}{
		{
			"a rule that costs too much",
			[]spec.Manifest{edited(t, "crd.yaml", "{type: integer, default: 3}", unbounded)},
			`(?s)^crd.yaml:1: .*estimated rule cost exceeds budget`,
		},
		{
			"a policy that does not compile",
			withPolicy(t, "object.spec.?heat", "objekt.spec.?heat"),
			`(?s)^policy.yaml:\d+: .*undeclared reference to 'objekt'.*`,
		},
		{
			"a misspelt key in a policy",
			withPolicy(t, "validations:", "validation:"),
			`^policy.yaml:1: .*unknown field "spec.validation"`,
		},
		{
			"a binding with an unknown action",
			withPolicy(t, "[Deny]", `["No"]`),
			`^policy.yaml:13: .*validationActions.*Unsupported value: "No"`,
		},
	}

	eachEngine(t, func(t *testing.T, engine spec.Engine) {
		for _, row := range rows {
			t.Run(row.name, func(t *testing.T) {
				_, err := engine.Start(t.Context(), spec.Target{Name: "t", Manifests: row.manifests})
				NewWithT(t).Expect(err).To(And(MatchError(spec.ErrRefused), MatchError(MatchRegexp(row.want))))
			})
		}
	})
}

func TestAWebhookAtAURL(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine spec.Engine) {
		g := NewWithT(t)
		server := httptest.NewTLSServer(fixture.Webhook(1300))
		defer server.Close()

		authority := filepath.Join(t.TempDir(), "ca.pem")
		certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
		g.Expect(os.WriteFile(authority, certificate, 0o600)).To(Succeed())

		suite, err := spec.Load("../fixture/project")
		g.Expect(err).NotTo(HaveOccurred())
		suite.Targets = suite.Targets[:1]
		suite.Targets[0].Webhook = &spec.Webhook{URL: server.URL, CAFile: authority}

		report, err := spec.Run(t.Context(), suite, engine)

		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(report.Status()).To(Equal(spec.StatusPass), "%+v", report)
	})
}
