package spec_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/spec"
)

func TestAScaleThatIsGuardedOtherwiseIsTold(t *testing.T) {
	const (
		scale   = "{scale: {specReplicasPath: .spec.shelves, statusReplicasPath: .status.shelves}, status: {}}"
		bounded = "maximum: 9, "
		ruled   = "x-kubernetes-validations: [{rule: self <= 9}], "
	)
	target := func(name, keywords string) spec.Target {
		crd := edited("crd.yaml", "{status: {}}", scale, "default: 3", keywords+"default: 3")
		return spec.Target{Name: name, Manifests: []spec.Manifest{crd}}
	}

	for name, test := range map[string]struct {
		before, after string
		want          int
	}{
		"the same bound":      {bounded, bounded, 0},
		"another description": {bounded, bounded + "description: racks, ", 0},
		"a new bound":         {"", bounded, 1},
		"a lost bound":        {bounded, "", 1},
		"a new rule":          {"", ruled, 1},
		"a lost rule":         {ruled, "", 1},
		"another rule":        {ruled, "x-kubernetes-validations: [{rule: self <= 8}], ", 1},
	} {
		t.Run(name, func(t *testing.T) {
			suite := kilns(t)
			suite.Targets = []spec.Target{target("before", test.before), target("after", test.after)}

			told := notShown(run(t, suite), spec.FindingUncovered)

			g := NewWithT(t)
			g.Expect(told).To(HaveLen(test.want))
			for _, line := range told {
				g.Expect(line).To(ContainSubstring("kilns/scale"))
			}
		})
	}
}
