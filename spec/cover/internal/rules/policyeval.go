package rules

import (
	"slices"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	plugincel "k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/apiserver/pkg/cel/lazy"

	"github.com/unhook/unhook/spec"
)

// evaluator works out the expressions of one policy.
type evaluator struct {
	compile func(t *term, text string) plugincel.CompilationResult
	program func(*term) cel.Program
	// scene returns a case under the policy as it is written.
	scene func(*View) *scene
}

func newEvaluator(p *policy) evaluator {
	declared := func(t *term) plugincel.OptionalVariableDeclarations {
		return plugincel.OptionalVariableDeclarations{HasParams: p.hasParams, HasAuthorizer: true, HasPatchTypes: t.Kind == Mutation}
	}
	compiler := sync.OnceValue(func() *plugincel.CompositedCompiler {
		compiler, err := plugincel.NewCompositedCompiler(baseEnvironment())
		if err != nil {
			panic(err) // it depends on no input
		}
		for _, t := range p.terms {
			if t.Kind == Variable {
				compiler.CompileAndStoreVariable(t.accessor(t.Text).(plugincel.NamedExpressionAccessor), declared(t), environment.StoredExpressions)
			}
		}
		return compiler
	})
	var e evaluator
	e.compile = func(t *term, text string) plugincel.CompilationResult {
		return compiler().CompileCELExpression(t.accessor(text), declared(t), environment.StoredExpressions)
	}
	e.program = memo(func(t *term) cel.Program { return e.compile(t, t.Text).Program })
	e.scene = memo(func(v *View) *scene {
		return p.newScene(v, func(s *scene, t *term) result { return evaluate(e.program(t), s.activation) })
	})
	return e
}

// scene holds the value of each term in one case, once it is asked for.
type scene struct {
	activation map[string]any
	value      func(*term) result
}

func (p *policy) newScene(v *View, work func(*scene, *term) result) *scene {
	variables := lazy.NewMapValue(types.NewObjectType("kubernetes.variables"))
	s := &scene{activation: map[string]any{"object": orNull(v.Object), "oldObject": orNull(v.Old), "variables": variables}}
	s.value = memo(func(t *term) result { return work(s, t) })
	for _, t := range p.terms {
		if t.Kind == Variable {
			variables.Append(t.name, func(*lazy.MapValue) ref.Val { return s.value(t).value })
		}
	}
	return s
}

func orNull(object map[string]any) ref.Val {
	if object == nil {
		return types.NullValue
	}
	return types.DefaultTypeAdapter.NativeToValue(object)
}

func (p *policy) value(t *term, v *View) result { return p.scene(v).value(t) }

// matched reports whether no match condition is known to turn the case away.
func (p *policy) matched(v *View) bool {
	return !slices.ContainsFunc(p.terms, func(t *term) bool { return t.Kind == Condition && !t.blind && p.value(t, v).value == types.False })
}

// touches reports whether putting a program in t's place changes what a
// validation or a match condition makes of the case.
func (p *policy) touches(t *term, users []*term, program cel.Program, v *View) bool {
	if v.Doubtful {
		return true
	}
	if t.Kind != Condition && !p.matched(v) {
		return false
	}
	if t.blind {
		return true
	}
	original := p.scene(v)
	changed := evaluate(program, original.activation)
	if changed.same(original.value(t)) {
		return false
	}
	if t.Kind != Variable {
		return true
	}
	weakened := p.newScene(v, func(s *scene, other *term) result {
		switch {
		case other == t:
			return changed
		case slices.Contains(users, other):
			return evaluate(p.program(other), s.activation)
		}
		return original.value(other)
	})
	return slices.ContainsFunc(users, func(user *term) bool {
		return user.Kind != Variable && (user.blind || user.explanation != "" && !original.value(user).holds() || !weakened.value(user).same(original.value(user)))
	})
}

func (p *policy) peak(t *term, v *View) uint64 {
	called := slices.ContainsFunc(v.Outcome.Calls, func(call spec.Call) bool { return call.Kind == spec.ValidatingPolicy && call.Name == p.Name })
	if !called {
		return 0
	}
	return p.value(t, v).cost
}
