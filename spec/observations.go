package spec

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/unhook/unhook/internal/wording"
)

// observations are what [Report.NotShown] needs of one target's answers. They
// do not grow with the answers, of which a hunt has no end.
type observations struct {
	// byCEL were refused by a CRD's rule, byPolicy refused or mutated by a
	// policy, and byWebhook refused, warned of or changed by a webhook.
	byCEL, byPolicy, byWebhook examples
	patchDiffers               examples
	// auditKeys are sorted.
	auditKeys []string
	// refusedSubresources are those to which a request was refused.
	refusedSubresources []string
	// refusedIn are the scopes in which a webhook refused a request.
	refusedIn []Scope
}

func (o *observations) add(c Case, outcome Outcome) {
	if outcome.Layer == LayerCEL {
		o.byCEL.add(c)
	}
	if outcome.Layer == LayerPolicy || slices.ContainsFunc(outcome.Calls, isMutatingPolicy) {
		o.byPolicy.add(c)
	}
	if slices.ContainsFunc(outcome.Calls, func(call Call) bool { return call.Changed || call.Objected }) {
		o.byWebhook.add(c)
	}
	if outcome.PatchDiffers {
		o.patchDiffers.add(c)
	}

	for _, key := range outcome.AuditKeys {
		if i, found := slices.BinarySearch(o.auditKeys, key); !found {
			o.auditKeys = slices.Insert(o.auditKeys, i, key)
		}
	}

	if name := c.Request.Subresource; outcome.Verdict == Rejected && !slices.Contains(o.refusedSubresources, name) {
		o.refusedSubresources = append(o.refusedSubresources, name)
	}
	for _, call := range outcome.Calls {
		if outcome.Layer == LayerWebhook && !slices.Contains(o.refusedIn, call.Scope) {
			o.refusedIn = append(o.refusedIn, call.Scope)
		}
	}
}

func isMutatingPolicy(call Call) bool { return call.Kind == MutatingPolicy }

// examples counts some cases, and keeps the first in their files, in whatever order they ran.
type examples struct {
	count int
	first caseID
}

// caseID tells a case from the others of its suite, and finds its result.
type caseID struct {
	Position
	name string
}

func (c Case) id() caseID   { return caseID{c.Position, c.Name} }
func (r Result) id() caseID { return caseID{r.Position, r.Name} }

func (s *Suite) casesByID() map[caseID]Case {
	cases := make(map[caseID]Case, len(s.Cases))
	for _, c := range s.Cases {
		cases[c.id()] = c
	}
	return cases
}

func (e *examples) add(c Case) {
	order := cmp.Or(
		cmp.Compare(c.File, e.first.File), cmp.Compare(c.Line, e.first.Line), cmp.Compare(c.Name, e.first.name))
	if e.count == 0 || order < 0 {
		e.first = c.id()
	}
	e.count++
}

// String returns such as `"a cold kiln" and 2 more cases`.
func (e examples) String() string {
	switch {
	case e.first.name == "":
		return wording.Count(e.count, "request")
	case e.count == 1:
		return fmt.Sprintf("%q", e.first.name)
	}
	return fmt.Sprintf("%q and %s", e.first.name, wording.Count(e.count-1, "more case"))
}
