package enginetest_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/spec"
)

// crdWith returns a CRD that has a version for each description.
func crdWith(group, plural, names string, descriptions ...string) spec.Manifest {
	text := fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[2]s.%[1]s.example.com}
spec:
  group: %[1]s.example.com
  scope: Cluster
  names: {plural: %[2]s, %[3]s}
  versions:
`, group, plural, names)

	for i, description := range descriptions {
		text += fmt.Sprintf("    - {name: v%d, served: true, storage: %t, "+
			"schema: {openAPIV3Schema: {type: object, description: %q}}}\n", i+1, i == 0, description)
	}
	return spec.Manifest{Path: group + "-" + plural + ".yaml", Data: []byte(text)}
}

// TestCRDsThatCannotBeServed puts each fault in a group of its own, so that one server judges them all.
func TestCRDsThatCannotBeServed(t *testing.T) {
	const etcdLimit = 1536 << 10
	large := strings.Repeat("x", 1_000_000)

	sound := []spec.Manifest{
		crdWith("own", "sheep", "kind: Sheep, shortNames: [sheep]", ""),
		crdWith("other", "sheep", "kind: Sheep, shortNames: [sheep]", ""),
		crdWith("near", "reels", "kind: Reel", strings.Repeat("x", etcdLimit-1500)),
		crdWith("shared", "reels", "kind: Reel", large, large),
	}
	faulty := []spec.Manifest{
		crdWith("over", "reels", "kind: Reel", strings.Repeat("x", etcdLimit-600)),
		crdWith("escaped", "reels", "kind: Reel", strings.Repeat("&", 300_000)),
		crdWith("twice", "reels", "kind: Reel", large, large+"y"),
		crdWith("request", "reels", "kind: Reel", large, large, large, large),
	}
	for group, names := range map[string]string{
		"short": "kind: Spool, shortNames: [rl]", "plural": "kind: Spool, shortNames: [reels]",
		"singular": "kind: Spool, singular: reel", "list": "kind: ReelList",
	} {
		faulty = append(faulty,
			crdWith(group, "reels", "kind: Reel, shortNames: [rl]", ""), crdWith(group, "spools", names, ""))
	}

	eachEngine(t, func(t *testing.T, engine spec.Engine) {
		g := NewWithT(t)

		server, err := engine.Start(t.Context(), spec.Target{Name: "t", Manifests: sound})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(server.Close()).To(Succeed())

		_, err = engine.Start(t.Context(), spec.Target{Name: "t", Manifests: faulty})
		for _, group := range []string{"over", "escaped", "twice", "request"} {
			g.Expect(err).To(MatchError(MatchRegexp(`(?m)^%s-reels.yaml:1: .*too large`, group)))
		}
		for _, group := range []string{"short", "plural", "singular", "list"} {
			g.Expect(err).To(MatchError(MatchRegexp(`(?m)^%s-\w+.yaml:1: .*is refused: .*is already in use`, group)))
		}
	})
}
