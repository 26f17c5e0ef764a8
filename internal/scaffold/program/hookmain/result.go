package hookmain

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/scaffold/program/code"
)

func (s *slice) result(text string) Main {
	main := Main{
		Text: text, IsKnative: s.wanted == code.Admits, Reach: s.reach, LeftOut: s.leftOut(), Guessed: s.guessed(),
	}

	main.Steps = lists.Map(s.kept(), func(step *step) ast.Node { return step.node })

	// A dependency counts only if it has webhooks of its own.
	for _, object := range s.reach.Objects {
		if s.Declaration(object) == nil {
			continue
		}

		module := s.Owner(object.Pos()).Module
		isKnown := slices.ContainsFunc(main.Modules, func(m *packages.Module) bool { return m.Path == module.Path })
		if !isKnown && (code.IsLocal(module) || s.EffectsOf(object).Has(s.wanted)) {
			main.Modules = append(main.Modules, module)
		}
	}
	return main
}

// leftOut returns a line for each step that the webhooks may depend on, and that is not kept.
func (s *slice) leftOut() []string {
	var lines []string
	for _, step := range s.steps {
		refusal, isRefused := s.refused[step]

		// That controllers are left out goes without saying, unless a setting goes with them.
		isNews := !refusal.obvious || isConditional(step.node) || s.purpose(step) != ""
		if isRefused && isNews && !step.isOpened && s.wants[step] != unwanted {
			lines = append(lines, s.describe(step)+s.purpose(step)+": "+refusal.reason)
		}
	}
	return lines
}

// firstRefusal says why no webhook is kept.
func (s *slice) firstRefusal() string {
	first := s.steps[slices.IndexFunc(s.steps, (*step).makesWebhooks)]
	return s.describe(first) + " cannot be run alone: " + s.refused[first].reason
}

func (s *slice) describe(step *step) string {
	what := "the statement"
	if call := wholeCall(step.node); call != nil && s.Named(call.Fun) != nil {
		what = "the call of " + s.Named(call.Fun).Name()
	}
	return what + " at " + s.Where(step.node.Pos())
}

// purpose returns a clause that names what a step would set for the webhooks, if anything.
func (s *slice) purpose(step *step) string {
	for _, place := range s.writes(step) {
		if s.isReadByWebhooks(place.Object, step) {
			return ", which sets " + place.Object.Pkg().Name() + "." + place.Object.Name()
		}
	}
	return ""
}

// guessed returns a line for each value that the webhooks get otherwise than in the operator.
func (s *slice) guessed() []string {
	lines := slices.Clone(s.assumed)
	for _, variable := range s.out.unset {
		lines = append(lines, fmt.Sprintf("%s, of %s, has its zero value: the operator's own cannot be made here",
			variable.Name(), s.Where(variable.Pos())))
	}

	for _, variable := range s.out.copied {
		if s.isWritten(variable) && s.isReadInPlace(variable) {
			lines = append(lines, fmt.Sprintf("%s, of %s, is not set for the webhooks: it cannot be imported",
				variable.Name(), s.Where(variable.Pos())))
		}
	}
	return lines
}

func (s *slice) isWritten(variable types.Object) bool {
	return slices.ContainsFunc(s.kept(), func(step *step) bool {
		return slices.ContainsFunc(s.writes(step), func(p code.Place) bool { return p.Object == variable })
	})
}

// isReadInPlace reports whether imported code reads a variable, and so does not see its copy.
func (s *slice) isReadInPlace(variable types.Object) bool {
	for _, object := range s.reach.Objects {
		isCopy := s.out.declared[object]
		if declaration := s.Declaration(object); declaration != nil && !isCopy && object.Pkg() == variable.Pkg() {
			for name := range code.Nodes[*ast.Ident](declaration) {
				if s.Named(name) == variable {
					return true
				}
			}
		}
	}
	return false
}
