package hookmain

import (
	"cmp"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/scaffold/program/code"
)

// want is why a step is kept.
type want int

const (
	unwanted want = iota
	// helpful is a step that changes something which the webhooks may read.
	helpful
	// needed is a step without which another would lack a value.
	needed
)

// slice is the part of a trace that the webhooks depend on.
type slice struct {
	*trace
	wants   map[*step]want
	refused map[*step]refusal
	// reads has the places that the kept steps read, each with the first that did.
	reads map[code.Place]*step
	// sake has, for a step that is kept only for a helpful one's sake, that one.
	sake map[*step]*step

	// out is the kept steps as they are written, and reach is what they may run.
	out   *writer
	reach code.Reach
}

// newSlice adds to refused the steps that turn out to be unsafe.
func newSlice(t *trace, refused map[*step]refusal) *slice {
	for {
		s := &slice{
			trace: t, refused: refused,
			wants: map[*step]want{}, reads: map[code.Place]*step{}, sake: map[*step]*step{},
		}
		if s.grow() {
			return s
		}
	}
}

// grow keeps steps until none lacks anything. It reports false once it has refused
// one, since those kept for that one's sake may no longer be wanted.
func (s *slice) grow() bool {
	for {
		s.out = write(s)
		if s.refuseUnsafe() {
			return false
		}
		s.reach = s.Reach(s.out.served()...)

		before := len(s.reads) + len(s.wants)
		for place, reader := range s.out.reads {
			s.reads[place] = cmp.Or(s.reads[place], reader)
		}
		for _, step := range s.steps {
			if s.wants[step] == unwanted {
				s.consider(step)
			}
		}
		if len(s.reads)+len(s.wants) == before {
			return true
		}
	}
}

func (s *slice) kept() []*step {
	return lists.Filter(s.steps, func(step *step) bool {
		_, isRefused := s.refused[step]
		return s.wants[step] != unwanted && !isRefused
	})
}

// consider notes a step as wanted, if it is.
func (s *slice) consider(step *step) {
	// Kinds that are added to a scheme on some condition are a controller's, and so is the condition.
	writes := lists.Filter(s.writes(step), func(place code.Place) bool {
		return !code.IsScheme(place.Object.Type()) || !isConditional(step.node)
	})
	isForWebhooks := func(place code.Place) bool { return s.isReadByWebhooks(place.Object, step) }

	switch reader := s.readerOf(writes...); {
	case step.isOpened && reader == nil: // what it does is in other steps
	case step.makesWebhooks(), s.out.manager != nil && s.buildsScheme(step):
		s.wants[step] = needed
	case s.Effects(step.node).Has(code.Indexes) && s.reaches(code.ListsByField):
		s.wants[step] = needed
	case reader != nil:
		s.wants[step], s.sake[step] = needed, s.sake[reader]
	case slices.ContainsFunc(writes, isForWebhooks), s.enrichesContext(step):
		s.wants[step], s.sake[step] = helpful, step
	}
}

func (s *slice) reaches(effect code.Effect) bool {
	_, found := s.First(s.reach, effect)
	return found
}

// writes returns the places that a step writes, under the names that other steps know them by.
func (t *trace) writes(step *step) []code.Place {
	if step.role == binding {
		return []code.Place{{Object: step.parameter}}
	}
	return lists.Map(t.Writes(step.node), func(place code.Place) code.Place {
		return code.Place{Object: t.resolve(place.Object), Field: place.Field}
	})
}

func (s *slice) isRead(written code.Place) bool { return s.readerOf(written) != nil }

// readerOf returns a kept step that reads one of some places, or nil. One that is needed for its own sake comes first.
func (s *slice) readerOf(written ...code.Place) *step {
	var readers []*step
	for read, reader := range s.reads {
		overlaps := func(place code.Place) bool {
			return place.Object == read.Object && (place.Field == read.Field || place.Field == nil || read.Field == nil)
		}
		if slices.ContainsFunc(written, overlaps) {
			readers = append(readers, reader)
		}
	}
	if len(readers) == 0 {
		return nil
	}

	return slices.MinFunc(readers, func(a, b *step) int {
		return slices.Index(s.steps, s.sake[a]) - slices.Index(s.steps, s.sake[b])
	})
}

// plumbing matches the package of a variable, or of its type, that has no say in a webhook's answer.
var plumbing = regexp.MustCompile(
	`(^|/)(k?log(r|s|ger|ging)?|slog|zap|metrics?|tracing|sync|p?flag)[./]|/client_golang/`)

// isReadByWebhooks passes over plumbing, unless the step itself assigns it: then it may be nil otherwise.
func (s *slice) isReadByWebhooks(variable types.Object, step *step) bool {
	if !code.IsGlobal(variable) || !s.reach.Has(variable) {
		return false
	}

	isIt := func(target ast.Expr) bool { return s.Named(target) == variable }
	assignment, ok := step.node.(*ast.AssignStmt)
	return ok && slices.ContainsFunc(assignment.Lhs, isIt) ||
		!plumbing.MatchString(code.FullName(variable)) && !plumbing.MatchString(code.TypeName(variable.Type()))
}

// buildsScheme finds such as AddToScheme(mgr.GetScheme()), which writes no variable.
func (t *trace) buildsScheme(step *step) bool {
	isScheme := func(expr ast.Expr) bool { return code.IsScheme(t.TypeOf(expr)) }
	if step.node == nil || step.makesWebhooks() || isConditional(step.node) {
		return false
	}

	for call := range code.Nodes[*ast.CallExpr](step.node) {
		fills := slices.ContainsFunc(call.Args, isScheme)
		if receiver := t.Receiver(call); receiver != nil {
			// A local variable that has kinds to add is a controller's.
			fills = isScheme(receiver) || fills && code.IsGlobal(t.PlaceOf(receiver).Object)
		}
		if fills && t.Changes(call) && !isInClosure(step.node, call) {
			return true
		}
	}
	return false
}

// enrichesContext finds ctx = With(ctx, …), by which a knative webhook is given its settings.
func (t *trace) enrichesContext(step *step) bool {
	isContext := func(expr ast.Expr) bool { return suppliedAs(t.TypeOf(expr)) == contextName }

	call := wholeCall(step.node)
	if _, ok := step.node.(*ast.AssignStmt); !ok || call == nil || t.wanted != code.Admits {
		return false
	}

	// The frame has its own options, logger and elections.
	callee := t.Named(call.Fun)
	isForWebhooks := t.EffectsOf(callee).Has(code.FillsContext) ||
		strings.Contains(code.FullName(callee), "/informers/factory/filtered.") ||
		code.FullName(callee) == code.Knative+"injection.WithNamespaceScope"

	return isForWebhooks && isContext(call) && slices.ContainsFunc(call.Args, isContext)
}
