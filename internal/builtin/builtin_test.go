package builtin_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/unhook/unhook/internal/builtin"
)

func TestMask(t *testing.T) {
	began := time.Now()
	withTimes := strings.NewReplacer(
		"NOW", began.UTC().Format(time.RFC3339),
		"EARLIER", began.Add(-time.Hour).UTC().Format(time.RFC3339),
		"LATER", began.Add(time.Hour).UTC().Format(time.RFC3339),
	)

	const (
		pod     = "apiVersion: v1, kind: Pod"
		signing = "apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest"
	)
	for _, test := range []struct{ name, kind, written, stored, want string }{
		{
			name: "a stamp", kind: pod,
			stored: `status: {conditions: [{lastTransitionTime: "NOW"}, {type: Ready}]}`,
			want:   `status: {conditions: [{lastTransitionTime: <now>}, {type: Ready}]}`,
		},
		{
			name: "the case's own time", kind: pod,
			written: `status: {conditions: [{lastTransitionTime: "NOW"}]}`,
			stored:  `status: {conditions: [{lastTransitionTime: "NOW"}]}`,
		},
		{
			name: "a mutator's time", kind: pod,
			stored: `status: {conditions: [{lastTransitionTime: "EARLIER"}, {lastTransitionTime: "LATER"}]}`,
		},
		{
			name: "another field", kind: pod,
			stored: `metadata: {annotations: {at: "NOW"}}, status: {conditions: [{lastProbeTime: "NOW"}]}`,
		},
		{
			name: "another group's kind", kind: "apiVersion: example.com/v1, kind: Pod",
			stored: `status: {conditions: [{lastTransitionTime: "NOW"}]}`,
		},
		{
			name: "a device's taint", kind: "apiVersion: resource.k8s.io/v1, kind: ResourceSlice",
			stored: `spec: {devices: [{taints: [{timeAdded: "NOW"}]}]}`,
			want:   `spec: {devices: [{taints: [{timeAdded: <now>}]}]}`,
		},
		{
			name: "a requester", kind: signing,
			stored: `spec: {extra: {unhook/trace: ["7"], authentication.kubernetes.io/credential-id: [a]}}`,
			want:   `spec: {}`,
		},
		{name: "a requester's own key", kind: signing, stored: `spec: {extra: {team: [a]}}`},
		{
			name: "a LimitRange with no name", kind: "apiVersion: v1, kind: LimitRange",
			stored: `metadata: {name: 3f1c2a9e-55aa-4c0b-9d27-0a1b2c3d4e5f}`, want: `metadata: {name: <uid>}`,
		},
		{
			name: "a token", kind: "apiVersion: authentication.k8s.io/v1, kind: TokenRequest",
			stored: `status: {token: abc, expirationTimestamp: "LATER"}`,
			want:   `status: {token: <token>, expirationTimestamp: <expiry>}`,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			g := NewWithT(t)
			object := func(members string) json.RawMessage {
				raw, err := yaml.YAMLToJSON([]byte("{" + test.kind + ", " + withTimes.Replace(members) + "}"))
				g.Expect(err).NotTo(HaveOccurred())
				return raw
			}

			want := test.want
			if want == "" {
				want = test.stored
			}
			got := builtin.Written{object(test.written)}.Mask(object(test.stored), began)
			g.Expect(got).To(MatchJSON(object(want)))
		})
	}
}
