package typed_test

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/unhook/unhook/internal/fixture/kilns"
	"github.com/unhook/unhook/spec/typed"
)

func TestJSON(t *testing.T) {
	const head = `{"apiVersion": "pottery.example.com/v1", "kind": "Kiln", "metadata": {"name": "north"}, `

	firing := kilns.New("gas", 900)
	firing.Status.Firing = true

	loose := &unstructured.Unstructured{Object: map[string]any{"status": map[string]any{}}}
	loose.SetGroupVersionKind(kilns.Kind)
	loose.SetName("north")

	for _, test := range []struct {
		name   string
		object runtime.Object
		want   string
	}{
		{"zero values stay, but for the status", kilns.New("", 0), `"spec": {"fuel": "", "heat": 0}}`},
		{"a status that is set stays", firing, `"spec": {"fuel": "gas", "heat": 900}, "status": {"firing": true}}`},
		{"an unstructured object stays as it is", loose, `"status": {}}`},
	} {
		t.Run(test.name, func(t *testing.T) {
			g, before := NewWithT(t), test.object.DeepCopyObject()

			g.Expect(typed.JSON(scheme, test.object)).To(MatchJSON(head + test.want))
			g.Expect(test.object).To(Equal(before))
		})
	}
}

func TestJSONNamesWhatItCannotEncode(t *testing.T) {
	g := NewWithT(t)

	g.Expect(func() { typed.JSON(runtime.NewScheme(), &kilns.Kiln{}) }).
		To(PanicWith(MatchError(ContainSubstring("the scheme lacks *kilns.Kiln"))))
	g.Expect(func() { typed.JSON(scheme, (*kilns.Kiln)(nil)) }).To(PanicWith(MatchError(ContainSubstring("is nil"))))
}
