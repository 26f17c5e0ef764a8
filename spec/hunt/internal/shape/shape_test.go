package shape_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt/internal/shape"
)

// specWith returns the node of a spec that has these properties.
func specWith(t *testing.T, properties string) *shape.Node {
	t.Helper()

	crd := fmt.Appendf(nil, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: vats.dye.example.com},
  spec: {group: dye.example.com, scope: Namespaced, names: {kind: Vat, plural: vats}, versions: [
    {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {
      spec: {type: object, properties: {%s}}}}}}]}}`, properties)

	bundle, err := manifest.Load(t.Context(), spec.Target{Name: "vats", Manifests: []spec.Manifest{{Data: crd}}})
	if err != nil {
		t.Fatal(err)
	}
	return shape.Read([]*manifest.Bundle{bundle}).Kinds[0].Root.Field("spec")
}

func TestATypeOfKubernetesIsKnownByItsFields(t *testing.T) {
	g := NewWithT(t)

	n := specWith(t, `
  alive: {type: object, properties: {exec: {type: object, properties: {command: {type: string}}},
    httpGet: {type: object}, tcpSocket: {type: object}, periodSeconds: {type: integer},
    timeoutSeconds: {type: integer}, failureThreshold: {type: integer}}},
  stirring: {type: object, properties: {periodSeconds: {type: integer}, timeoutSeconds: {type: integer}}}`)

	g.Expect(n.Nearest("alive.exec.command").Embedded).To(BeTrue(), "a probe of an older Kubernetes")
	g.Expect(n.Nearest("alive").Embedded).To(BeFalse(), "the field that holds it is the operator's own")
	g.Expect(n.Nearest("stirring.periodSeconds").Embedded).To(BeFalse(), "two names alike make no probe")
}

func TestAUnionHasTheMemberThatItsTagNames(t *testing.T) {
	g := NewWithT(t)

	heat := specWith(t, `heat: {type: object, required: [type], properties: {
    type: {type: string, enum: [Steam, OpenFire]}, steam: {type: integer}, openFire: {type: boolean},
    note: {type: string}}}`).Field("heat")

	sample := jsonval.Map{"type": "Steam", "steam": jsonval.Int(1)}
	g.Expect(heat.Sample(0, 0)).To(Equal(sample))
	g.Expect(heat.Field("openFire").Choosing(sample)).To(Equal(jsonval.Map{"type": "OpenFire"}))
	g.Expect(heat.Field("note").Choosing(sample)).To(Equal(sample))
}
