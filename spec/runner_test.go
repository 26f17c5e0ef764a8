package spec_test

import (
	"io"
	"net/http"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/internal/fixture"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/inprocess"
)

func open(t *testing.T, suite *spec.Suite) *spec.Session {
	t.Helper()

	session, err := spec.Open(t.Context(), suite, inprocess.Engine{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })

	return session
}

// hangingKilns returns a suite of only a webhook, which hangs on its first calls, and the count of its calls.
func hangingKilns(t *testing.T, hangs int32) (*spec.Suite, *atomic.Int32) {
	var calls atomic.Int32
	suite := kilns(t)

	suite.Targets = suite.Targets[:1]
	suite.Targets[0].Manifests[1] = edited("webhook.yaml", "timeoutSeconds: 10", "timeoutSeconds: 1")
	suite.Targets[0].Webhook.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if calls.Add(1) > hangs {
			fixture.Webhook(1300).ServeHTTP(w, r)
			return
		}
		_, _ = io.Copy(io.Discard, r.Body) // only then does a server notice that its client has gone
		<-r.Context().Done()
	})

	return suite, &calls
}

func TestARetryIsReported(t *testing.T) {
	t.Parallel()
	suite, _ := hangingKilns(t, 1)

	report := run(t, only(suite, "the heat may not be 1301"))

	g := NewWithT(t)
	g.Expect(report.Cases[0].Status).To(Equal(spec.StatusPass))
	g.Expect(findings(report, spec.FindingRetried)).
		To(ConsistOf(ContainSubstring(`"the heat may not be 1301" timed out`)))
}

func TestRequestsThatTimeOutTogetherAreAllRetried(t *testing.T) {
	t.Parallel()
	const together = 4
	suite, _ := hangingKilns(t, together)
	session := open(t, suite)

	results := make(chan spec.Result)
	for range together {
		go func() { results <- session.Try(t.Context(), suite.Cases[0]) }()
	}

	for range together {
		NewWithT(t).Expect((<-results).Outcomes["webhook"]).To(HaveField("Verdict", spec.Accepted))
	}
}

func TestAWebhookThatAlwaysHangsIsNoLongerCalled(t *testing.T) {
	t.Parallel()
	suite, calls := hangingKilns(t, 1000)
	session := open(t, suite)

	var last spec.Result
	for range 10 {
		last = session.Try(t.Context(), suite.Cases[0])
	}

	g := NewWithT(t)
	g.Expect(last.Status).To(Equal(spec.StatusError))
	g.Expect(last.Outcomes["webhook"].Message).To(ContainSubstring("is no longer called"))
	g.Expect(calls.Load()).To(BeNumerically("<=", 4), "two cases, each with its retry")
}

func TestASessionReportsAsARunDoes(t *testing.T) {
	g := NewWithT(t)
	suite := kilns(t)
	suite.Gaps = []spec.Gap{{Target: "cel", Kind: spec.KindStored, Field: "spec.door", Reason: "None."}}
	session := open(t, suite)

	results := session.TryAll(t.Context(), suite.Cases)

	g.Expect(throughJSON(t, session.Report(results))).To(Equal(throughJSON(t, run(t, suite))))
	g.Expect(findings(session.Report(results), spec.FindingStaleGap)).To(HaveLen(1))
	g.Expect(findings(session.Report(results[1:]), spec.FindingStaleGap)).To(BeEmpty(), "a case is left out")
}

// Ginkgo asks a flaky case again, and reports only its last result.
func TestATryThatIsNotReportedHidesNoFinding(t *testing.T) {
	g := NewWithT(t)
	suite := kilns(t)
	addPodWebhook(suite)
	session := open(t, suite)

	g.Expect(session.Try(t.Context(), spec.Case{Name: "no request"}).Status).To(Equal(spec.StatusError))
	report := session.Report(session.TryAll(t.Context(), suite.Cases))

	g.Expect(findings(report, spec.FindingUnreached)).To(HaveExactElements(HavePrefix("error webhook:")))
}

func TestASessionCountsWhatItAdopts(t *testing.T) {
	g := NewWithT(t)
	suite := kilns(t)
	worker, collector := open(t, suite), open(t, suite)
	g.Expect(collector.Targets()[0].Trust()).NotTo(Succeed())

	result := worker.Try(t.Context(), suite.Cases[0])

	g.Expect(collector.Adopt(suite.Cases[0], result.Outcomes)).To(Equal(result))
	g.Expect(collector.Targets()[0].Trust()).To(Succeed())
}

func TestAClosedSessionGivesNoVerdict(t *testing.T) {
	suite := kilns(t)
	session := open(t, suite)

	g := NewWithT(t)
	g.Expect(session.Close()).To(Succeed())
	g.Expect(session.Try(t.Context(), suite.Cases[0]).Status).To(Equal(spec.StatusError))
}

func TestASessionRefusesTwoTargetsOnOnePort(t *testing.T) {
	suite := kilns(t)
	suite.Targets[0].Webhook = &spec.Webhook{Command: []string{"never-started"}, Port: 9443}
	suite.Targets[1].Webhook = suite.Targets[0].Webhook

	_, err := spec.Open(t.Context(), suite, inprocess.Engine{})

	NewWithT(t).Expect(err).To(MatchError(spec.ErrSamePort))
}
