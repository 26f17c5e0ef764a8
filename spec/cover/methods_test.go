package cover_test

import (
	"testing"

	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/cover"
)

// None of these cases has, as it is written, the object that the server judges.
func TestACaseCountsHoweverItIsSent(t *testing.T) {
	const scalable = "{scale: {specReplicasPath: .spec.heat, statusReplicasPath: .status.heat}, status: {}}"

	for name, test := range map[string]struct{ keys, path, change string }{
		"a scale": {
			"subresource: scale, patch: {spec: {replicas: 1301}}, expect: rejected", "spec.heat", "remove the rule",
		},
		"a patch of a default": {
			"method: patch, patch: [{op: replace, path: /spec/shelves, value: 10}], expect: rejected",
			"spec.shelves", "remove maximum",
		},
	} {
		t.Run(name, func(t *testing.T) {
			suite := kilns(t,
				edit{"crd.yaml", "{status: {}}", scalable},
				edit{"crd.yaml", "default: 3", "default: 3, maximum: 9"},
				edit{"cases/kiln.yaml", "cases:\n", "cases:\n  - {name: sent, oldPatch: {}, " + test.keys + "}\n"})
			suite, err := suite.Filter(func(c spec.Case) bool { return c.Name == "sent" }).Select("cel")
			if err != nil {
				t.Fatal(err)
			}

			wantFates(t, run(t, suite, cover.Options{}), fates{test.path + ": " + test.change: {cover.Noticed}})
		})
	}
}
