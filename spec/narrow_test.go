package spec_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/spec"
)

func TestShardsHoldEachCaseOnce(t *testing.T) {
	g := NewWithT(t)
	suite := kilns(t)

	first, err := suite.Shard(1, 2)
	g.Expect(err).To(Succeed())
	second, err := suite.Shard(2, 2)
	g.Expect(err).To(Succeed())

	g.Expect(first.Cases).To(HaveLen(3))
	g.Expect(append(first.Cases, second.Cases...)).To(ConsistOf(suite.Cases))
	g.Expect([]bool{first.Partial, second.Partial, suite.Partial}).To(Equal([]bool{true, true, false}))

	g.Expect(suite.Shard(0, 2)).Error().To(MatchError(ContainSubstring("count the parts from 1")))
	g.Expect(suite.Shard(6, 9)).Error().To(MatchError(ContainSubstring("use fewer shards")))
}

func TestSelectKeepsOnlyWhatIsAboutItsTargets(t *testing.T) {
	g := NewWithT(t)
	suite := kilns(t)
	suite.Gaps = []spec.Gap{
		{Target: "cel", Kind: spec.KindVerdict}, {Target: "cel", Kind: spec.KindCrash},
		{Target: "policy", Kind: spec.KindStored},
	}
	suite.Waivers = []spec.Waiver{{Rule: "any target's"}, {Target: "policy"}}

	withBaseline, err := suite.Select("cel", "webhook")
	g.Expect(err).To(Succeed())
	g.Expect(withBaseline.Targets).To(Equal(suite.Targets[:2]))
	g.Expect(withBaseline.Gaps).To(Equal(suite.Gaps[:2]))
	g.Expect(withBaseline.Waivers).To(Equal(suite.Waivers[:1]))

	alone, err := suite.Select("cel")
	g.Expect(err).To(Succeed())
	g.Expect(alone.Gaps).To(Equal(suite.Gaps[1:2]), "only a crash can be said of a target alone")

	g.Expect(suite.Select("polcy")).Error().To(MatchError(ContainSubstring(`did you mean "policy"?`)))
	g.Expect(suite.Select()).Error().To(MatchError(ContainSubstring("name at least one")))
}

func TestNoCandidateIsPromotedToBaseline(t *testing.T) {
	g := NewWithT(t)
	suite := kilns(t)
	suite.Targets[2].Manifests[0] = edited("crd.yaml", "shelves:", "door: {type: string, default: shut}\n"+
		strings.Repeat(" ", 16)+"shelves:")
	g.Expect(run(t, suite).Status()).To(Equal(spec.StatusFail), "policy stores a door")

	candidates, err := suite.Select("cel", "policy")

	g.Expect(err).To(Succeed())
	g.Expect(run(t, candidates).Status()).To(Equal(spec.StatusPass))
}

func TestAgainstReplacesTheCandidates(t *testing.T) {
	g := NewWithT(t)
	suite := kilns(t)

	narrowed, err := suite.Against(edited("crd.yaml", "self <= 1300", "self <= 2000"))

	g.Expect(err).To(Succeed())
	g.Expect(suite.Targets[1].Name).To(Equal("cel"), "the suite itself is not changed")
	g.Expect(reasons(run(t, narrowed).Cases[2])).To(ConsistOf(HaveSuffix("against accepts what webhook rejects")))
	g.Expect(suite.Against(spec.Manifest{Path: "nowhere"})).Error().To(MatchError(ContainSubstring("no such file")))
}
