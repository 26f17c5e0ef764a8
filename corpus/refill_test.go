package corpus_test

import (
	"context"
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/corpus"
	"github.com/unhook/unhook/internal/casefile"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/update"
)

// expectRefill has one engine fill in a copy of the corpus that lacks its answers, and holds the other to the result.
func expectRefill(ctx context.Context, filling, other spec.Engine) {
	folder := GinkgoT().TempDir()
	Expect(os.CopyFS(folder, corpus.FS())).To(Succeed())

	loadCopy := func() (*spec.Suite, error) {
		suite, err := spec.Load(".", spec.WithCases(folder), spec.AllowUnanswered())
		if err == nil {
			suite.Partial = false // these are all the cases, so a gap that falls out of use is stale
		}
		return suite, err
	}
	removeAnswers(loadCopy)

	report, err := update.Run(ctx, loadCopy, filling, update.Options{})
	Expect(err).NotTo(HaveOccurred())
	Expect(whatFails(report)).To(BeEmpty())

	report, err = update.Run(ctx, loadCopy, other, update.Options{
		Written: func(path string, _ int) { Fail("a second update changed " + path) },
	})
	Expect(err).NotTo(HaveOccurred())
	Expect(whatFails(report)).To(BeEmpty())

	refilled, err := loadCopy()
	Expect(err).NotTo(HaveOccurred())
	for i, c := range refilled.Cases {
		if report.Cases[i].Outcomes["webhook"].Layer == spec.LayerWebhook {
			Expect(c.Errors).To(HaveEach(And(
				HaveField("Field", Not(BeEmpty())), HaveField("Message", Not(BeEmpty())))), c.Name)
		}
	}
}

// removeAnswers keeps the layer, by which a case says that its unknown field is meant.
func removeAnswers(load func() (*spec.Suite, error)) {
	suite, err := load()
	Expect(err).NotTo(HaveOccurred())

	for _, path := range lists.Distinct(lists.Map(suite.Cases, func(c spec.Case) string { return c.File })) {
		data, _, err := casefile.Update(path, func(_ string, written casefile.Expectation) casefile.Goal {
			return casefile.Goal{Expectation: casefile.Expectation{Layer: written.Layer}}
		})
		Expect(err).NotTo(HaveOccurred())
		Expect(os.WriteFile(path, data, 0o644)).To(Succeed())
	}

	suite, err = load()
	Expect(err).NotTo(HaveOccurred())
	Expect(lists.Map(suite.Cases, func(c spec.Case) spec.Verdict { return c.Expect })).To(HaveEach(BeEmpty()))
}

func whatFails(report *spec.Report) []string {
	var failing []string
	for _, result := range report.Cases {
		if !result.Status.Holds() {
			failing = append(failing, result.Position.String()+": "+result.Name)
		}
	}
	for _, finding := range report.Findings {
		if !finding.Status.Holds() {
			failing = append(failing, finding.Message)
		}
	}
	return failing
}
