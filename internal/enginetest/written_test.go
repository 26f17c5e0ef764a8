package enginetest_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
)

// withAllConditions returns a policy with no room for another match condition.
func withAllConditions(first string) setter {
	conditions := fmt.Sprintf("{name: first, expression: %q}", first)
	for i := 1; i < manifest.MaxConditions; i++ {
		conditions += fmt.Sprintf(`, {name: c%d, expression: "true"}`, i)
	}
	return setter{name: "full", path: "/spec/ply", value: "'two'", more: "matchConditions: [" + conditions + "],"}
}

func TestAPolicyMayHaveAsManyConditionsAsAServerAllows(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine spec.Engine) {
		g := NewWithT(t)
		server := start(t, engine, targetOf(spools, withAllConditions("!has(object.spec.ply) // unset")))

		outcome := server.Ask(t.Context(), spec.Request{Object: spool("full")})

		g.Expect(string(outcome.Stored)).To(ContainSubstring(`"ply":"two"`), outcome.Message)
		g.Expect(outcome.Calls).To(ConsistOf(HaveField("Name", "full")))
	})
}

// On envtest this condition is installed within parentheses, which would mend it.
func TestAPolicyIsJudgedAsItIsWritten(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine spec.Engine) {
		_, err := engine.Start(t.Context(), targetOf(withAllConditions("true) && (true")))

		NewWithT(t).Expect(err).To(And(
			MatchError(spec.ErrRefused), MatchError(MatchRegexp(`(?s)^all.yaml:1: .*matchConditions\[0\]`))))
	})
}

// The comparison with a real server leaves this out, since releases before 1.37 take such a name.
func TestTheNamesOfStaticConfigurationAreReserved(t *testing.T) {
	policy := setter{name: "ply.static.k8s.io", path: "/spec/ply", value: "'two'"}

	_, err := inprocess.Engine{}.Start(t.Context(), targetOf(policy))

	NewWithT(t).Expect(err).To(And(MatchError(spec.ErrRefused), MatchError(ContainSubstring("may end in .static"))))
}
