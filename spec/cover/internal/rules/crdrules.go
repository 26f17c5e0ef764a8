package rules

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	schemacel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec/cover/internal/expr"
)

const validationsKey = "x-kubernetes-validations"

// site is a schema that has CEL rules.
type site struct {
	*node
	schema *structuralschema.Structural
	rules  []*Rule
	// inputs returns the values that a case has here. Cases that have the same share one.
	inputs func(*View) []*pair
}

func baseEnvironment() *environment.EnvSet {
	return environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion())
}

func (n *node) isResource() bool { return n.parent == nil || n.props.XEmbeddedResource }

// compile compiles rules as if they stood on a schema.
func (n *node) compile(schema structuralschema.Structural, rules apiextensionsv1.ValidationRules) ([]schemacel.CompilationResult, error) {
	schema.XValidations = rules
	return schemacel.Compile(&schema, model.SchemaDeclType(&schema, n.isResource()), CallLimit, baseEnvironment(), schemacel.StoredExpressionsEnvLoader())
}

func (n *node) site() (*site, error) {
	if len(n.props.XValidations) == 0 {
		return nil, nil
	}
	schema, err := structural(&n.props)
	if err != nil {
		return nil, err
	}
	compiled, err := n.compile(*schema, n.props.XValidations)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", n.name(), err)
	}
	s := &site{node: n, schema: schema}
	known := map[string]*pair{}
	s.inputs = memo(func(v *View) (inputs []*pair) {
		if v.GVK != n.gvk || !v.passed() {
			return nil
		}
		seen := map[*pair]bool{}
		for _, p := range n.values(v.Object, v.Old) {
			key := string(jsonval.Encode([]any{p.self, p.old})) + fmt.Sprintf("%T", p.self)
			if known[key] == nil {
				known[key] = &p
			}
			if input := known[key]; p.self != nil && !seen[input] {
				inputs, seen[input] = append(inputs, input), true
			}
		}
		return inputs
	})
	for i := range compiled {
		s.rules = append(s.rules, s.newRule(i, compiled[i]))
	}
	return s, nil
}

// evaluator returns what a compiled rule makes of an input, as the server would.
func (s *site) evaluator(program cel.Program, usesOld, optionalOld bool) func(*pair) result {
	schema := s.schema
	if s.isResource() {
		schema = model.WithTypeAndObjectMeta(schema)
	}
	return memo(func(input *pair) result {
		activation := map[string]any{"self": schemacel.UnstructuredToVal(input.self, schema)}
		switch {
		case !usesOld:
		case input.old == nil && !optionalOld:
			return result{value: types.True}
		case input.old == nil:
			activation["oldSelf"] = types.OptionalNone
		case optionalOld:
			activation["oldSelf"] = types.OptionalOf(schemacel.UnstructuredToVal(input.old, schema))
		default:
			activation["oldSelf"] = schemacel.UnstructuredToVal(input.old, schema)
		}
		return evaluate(program, activation)
	})
}

func (s *site) newRule(index int, compiled schemacel.CompilationResult) *Rule {
	written, at := s.props.XValidations[index], s.at.to(validationsKey).item(index)
	rule := s.rule(CEL, strings.TrimSpace(written.Rule), pointer{validationsKey}.item(index).to("rule")...)
	rule.at, rule.reach, rule.Estimate = at, []string{at.String()}, new(s.estimate(compiled, nil))
	optionalOld := written.OptionalOldSelf != nil && *written.OptionalOldSelf
	original := s.evaluator(compiled.Program, compiled.UsesOldSelf, optionalOld)
	message := cmp.Or(strings.TrimSpace(written.Message), "failed rule: "+rule.Text)
	rule.silent = func(v *View) bool {
		return !v.Outcome.Crashed && !v.says(message) && !slices.ContainsFunc(s.inputs(v), func(p *pair) bool { return v.Doubtful || !original(p).holds() })
	}
	rule.Peak = func(v *View) (peak uint64) {
		for _, input := range s.inputs(v) {
			peak = max(peak, original(input).cost)
		}
		return peak
	}
	rule.Changes = func() []*Change {
		descriptions, texts := []string{"remove the rule"}, []string{"true"}
		if parsed, err := expr.Parse(written.Rule); err == nil { // the engine has taken the rule
			for _, variant := range parsed.Variants() {
				descriptions, texts = append(descriptions, variant.Change), append(texts, variant.String())
			}
		}
		candidates := make(apiextensionsv1.ValidationRules, len(texts))
		for i, text := range texts {
			// A rule that no longer names oldSelf would begin to run on create, and to ratchet.
			if compiled.UsesOldSelf {
				text = "(" + text + ") || size([oldSelf]) == 0"
			}
			candidates[i] = apiextensionsv1.ValidationRule{Rule: text, OptionalOldSelf: written.OptionalOldSelf}
		}
		results, err := s.compile(*s.schema, candidates)
		changes := make([]*Change, len(texts))
		for i := range changes {
			changes[i] = &Change{Rule: rule, Description: descriptions[i]}
			if refusal := s.refusal(results, i, err, *rule.Estimate); refusal != nil {
				changes[i].Refusal = refusal.Error()
				continue
			}
			weakened := s.evaluator(results[i].Program, compiled.UsesOldSelf, optionalOld)
			changes[i].Touches = func(v *View) bool {
				return slices.ContainsFunc(s.inputs(v), func(p *pair) bool { return v.Doubtful || !original(p).same(weakened(p)) })
			}
			changes[i].apply = func(d Document) {
				d.set(at.to("rule"), candidates[i].Rule)
				d.set(at.to("message"), oneLineIfBroken(message)) // a default message would give the change away
			}
		}
		return changes
	}
	return rule
}

// refusal says why a server would not take the i'th of some compiled rules.
func (s *site) refusal(results []schemacel.CompilationResult, i int, err error, original uint64) error {
	switch {
	case err != nil:
		return err
	case results[i].Error != nil:
		return errors.New(oneLine(results[i].Error.Detail))
	case s.estimate(results[i], nil) > max(original, RuleBudget):
		return errors.New("its estimated cost is over the budget")
	}
	return nil
}

// oneLineIfBroken makes a text fit for a message, which may have no line break.
func oneLineIfBroken(text string) string {
	if strings.ContainsAny(text, "\r\n") {
		return oneLine(text)
	}
	return text
}
