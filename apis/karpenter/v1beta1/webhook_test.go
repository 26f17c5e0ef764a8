package v1beta1_test

import (
	"encoding/json"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/unhook/unhook/apis/karpenter/v1beta1"
)

// The corpus cannot send these: the API server refuses them before any webhook.
func TestValidateNamesWhatItCannotDecode(t *testing.T) {
	for _, test := range []struct {
		name     string
		validate func(raw, oldRaw []byte) field.ErrorList
		raw      string
		field    string
	}{
		{"a pool that is not JSON", v1beta1.ValidateNodePool, `{`, "object"},
		{"a word for a weight", v1beta1.ValidateNodePool, `{"spec":{"weight":"heavy"}}`, "spec.weight"},
		{
			"maxPods past 32 bits", v1beta1.ValidateNodeClaim,
			`{"spec":{"kubelet":{"maxPods":2147483648}}}`, "spec.kubelet.maxPods",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			if errs := test.validate([]byte(test.raw), nil); len(errs) != 1 || errs[0].Field != test.field {
				t.Errorf("got %v, want one error at %s", errs, test.field)
			}
		})
	}
}

func TestDefaultNodePoolPassesMalformedObjectsThrough(t *testing.T) {
	for _, raw := range []string{
		``, `{`, `null`, `[]`, `{}`, `{"spec":1}`, `{"spec":{"template":[]}}`,
		`{"spec":{"template":{"spec":{"requirements":null}}}}`,
		`{"spec":{"template":{"spec":{"requirements":{}}}}}`,
		`{"spec":{"template":{"spec":{"requirements":[{},null]}}}}`,
	} {
		if patch := v1beta1.DefaultNodePool([]byte(raw)); len(patch) > 0 {
			t.Errorf("%s: got %v, want no patch", raw, patch)
		}
	}
}

func TestTypesKeepAnEmptyListOfBudgets(t *testing.T) {
	// Were it dropped, the server would put the default budget in its place.
	const want = `{"budgets":[]}`
	got, err := json.Marshal(v1beta1.Disruption{Budgets: []v1beta1.Budget{}})
	if err != nil || string(got) != want {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
}
