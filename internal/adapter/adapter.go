// Package adapter is what spectest and specginkgo share: a suite that is kept
// running while each test asks about its own case, or a request that it makes up.
package adapter

import (
	"context"
	"errors"
	"strings"

	"github.com/unhook/unhook/internal/document"
	"github.com/unhook/unhook/internal/document/describe"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/report"
)

// Run is a suite whose targets have started. Different cases may be tried at once.
type Run struct {
	suite *spec.Suite
	// session is nil if the targets cannot run at once. Then every case has already run.
	session *spec.Session
	// context has the targets and the gaps, by which a failure is explained.
	context *spec.Report
	// results has a place for each case, which is nil until it is tried.
	results []*spec.Result
}

// Start starts the suite's targets. The caller must call [Run.Finish].
func Start(ctx context.Context, suite *spec.Suite, engine spec.Engine) (*Run, error) {
	if len(suite.Cases) == 0 {
		return nil, errors.New("the suite has no cases, so a run would prove nothing")
	}
	r := &Run{suite: suite, results: make([]*spec.Result, len(suite.Cases))}

	session, err := spec.Open(ctx, suite, engine)
	switch {
	case err == nil:
		r.session, r.context = session, session.Report(nil)
	case errors.Is(err, spec.ErrSamePort):
		// Such targets take turns, and a restart for each case would take far too long.
		r.context, err = spec.Run(ctx, suite, engine)
	}

	return r, err
}

// Try asks about the suite's case at index, and returns why it fails, or "" if it holds.
func (r *Run) Try(ctx context.Context, index int) string {
	var result spec.Result
	if r.session != nil {
		result = r.session.Try(ctx, r.suite.Cases[index])
	} else {
		result = r.context.Cases[index]
	}
	r.results[index] = &result

	if result.Status.Holds() {
		return ""
	}
	return report.Case(r.context, result)
}

// Outcomes are the answers to some cases, by the case's index and the target's name.
type Outcomes map[int]map[string]spec.Outcome

// Outcomes returns the answers to the cases that were tried.
func (r *Run) Outcomes() Outcomes {
	outcomes := Outcomes{}
	for index, result := range r.results {
		if result != nil {
			outcomes[index] = result.Outcomes
		}
	}
	return outcomes
}

// Adopt counts cases that another process tried.
func (r *Run) Adopt(outcomes Outcomes) {
	if r.session == nil {
		return
	}

	for index, byTarget := range outcomes {
		r.results[index] = new(r.session.Adopt(r.suite.Cases[index], byTarget))
	}
}

// Finish stops the targets, and returns the report of the cases that were tried.
// It has the findings that need a full run only if that is all of them.
func (r *Run) Finish() *spec.Report {
	if r.session == nil {
		return r.context
	}
	_ = r.session.Close() // the report has the error

	var tried []spec.Result
	for _, result := range r.results {
		if result != nil {
			tried = append(tried, *result)
		}
	}

	return r.session.Report(tried)
}

// NotShown returns that section of a report as text, less what [Failing] tells.
func NotShown(whole *spec.Report) string {
	advice := lists.Filter(whole.NotShown, func(finding spec.Finding) bool { return finding.Status.Holds() })
	if len(advice) == 0 {
		return ""
	}
	return document.NotShownText(describe.NotShown(advice))
}

// Failing returns the findings that fail a run, as text, or "" if there are none.
func Failing(findings []spec.Finding) string {
	failing := lists.Filter(findings, func(finding spec.Finding) bool { return !finding.Status.Holds() })
	return strings.Join(lists.Map(failing, report.Finding), "\n")
}
