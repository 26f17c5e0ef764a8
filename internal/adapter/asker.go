package adapter

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/document"
	"github.com/unhook/unhook/internal/document/describe"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
)

// Asker keeps a suite's targets running, for requests that tests make up. It is safe for concurrent use.
type Asker struct {
	// suite is a copy, which is partial until [Asker.Finish] is told otherwise.
	suite      *spec.Suite
	wasPartial bool
	session    *spec.Session
	// context has the targets and the gaps, by which a result is explained.
	context *spec.Report

	mutex   sync.Mutex
	results []spec.Result
}

// NewAsker starts the suite's targets. The caller must call [Asker.Finish].
func NewAsker(ctx context.Context, suite *spec.Suite, engine spec.Engine) (*Asker, error) {
	partial := *suite
	partial.Partial = true

	session, err := spec.Open(ctx, &partial, engine)
	if err != nil {
		return nil, err
	}
	return &Asker{suite: &partial, wasPartial: suite.Partial, session: session, context: session.Report(nil)}, nil
}

// Ask tries a case. The error says why the answers prove nothing, and shows them.
func (a *Asker) Ask(ctx context.Context, c spec.Case) (spec.Result, error) {
	result := a.session.Try(ctx, c)

	a.mutex.Lock()
	a.results = append(a.results, result)
	a.mutex.Unlock()

	if result.Status == spec.StatusError {
		return result, errors.New(a.Text(result))
	}

	targets := a.session.Targets()
	doubts := []error{checkKind(targets[0], c.Request)}
	for _, target := range targets {
		doubts = append(doubts, target.Trust())
	}
	if doubt := errors.Join(doubts...); doubt != nil {
		return result, errors.New(a.Text(result, describe.Remark{What: "these answers do not count: " + doubt.Error()}))
	}

	return result, nil
}

// checkKind refuses a request of a kind that none of the baseline's webhooks is for. In a run of cases,
// the report shows which calls were made. A spec that passes shows nothing.
func checkKind(baseline spec.TargetReport, request spec.Request) error {
	kind := KindOf(request).String()

	hasWebhook := false
	for _, enforcer := range baseline.Enforcers {
		if enforcer.Kind != spec.ValidatingWebhook && enforcer.Kind != spec.MutatingWebhook {
			continue
		}
		if len(enforcer.Kinds) == 0 || slices.Contains(enforcer.Kinds, kind) {
			return nil
		}
		hasWebhook = true
	}

	if hasWebhook {
		return fmt.Errorf("no webhook of %s is for %s; add one, or leave that target out with Suite.Select",
			baseline.Name, kind)
	}
	return nil
}

// KindOf returns the kind of the object that a request is about.
func KindOf(request spec.Request) schema.GroupKind {
	object := request.Object
	if object == nil {
		object = request.OldObject
	}

	head := jsonval.HeadOf(object)
	return schema.FromAPIVersionAndKind(head.APIVersion, head.Kind).GroupKind()
}

// Suite returns the suite whose targets run.
func (a *Asker) Suite() *spec.Suite { return a.suite }

// Text shows each target's answer, how they differ, and further remarks.
func (a *Asker) Text(result spec.Result, further ...describe.Remark) string {
	return document.EntryText(describe.RunOf(a.context, false).Entry(result, further...))
}

// Finish stops the targets, and returns the report of all that was asked. It has the findings
// that need a full run only if every test ran, and the suite has no cases of its own.
func (a *Asker) Finish(everyTest bool) *spec.Report {
	_ = a.session.Close() // the report has the error

	a.mutex.Lock()
	defer a.mutex.Unlock()

	a.suite.Partial = a.wasPartial || !everyTest
	return a.session.Report(a.results)
}
