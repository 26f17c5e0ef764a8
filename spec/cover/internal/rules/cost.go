package rules

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	schemacel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// The server's limits on cost.
const (
	// RuleBudget bounds the estimate of one CRD rule, and SchemaBudget their sum.
	RuleBudget   = validation.StaticEstimatedCostLimit
	SchemaBudget = validation.StaticEstimatedCRDCostLimit
	// CallLimit bounds one evaluation.
	CallLimit = celconfig.PerCallLimit
)

// supposed holds bounds that the schema does not have.
type supposed map[*node]int64

// bound returns the keyword that limits the size of n, if one can, and its place in props.
func bound(props *apiextensionsv1.JSONSchemaProps) (string, **int64) {
	switch {
	case props.Type == "array":
		return "maxItems", &props.MaxItems
	case props.Type == "object" && props.AdditionalProperties != nil:
		return "maxProperties", &props.MaxProperties
	case props.Type == "string" || props.XIntOrString:
		return "maxLength", &props.MaxLength
	}
	return "", nil
}

// estimate returns a rule's cost, times the number of values that it may run on.
func (n *node) estimate(compiled schemacel.CompilationResult, bounds supposed) uint64 {
	cost := compiled.MaxCost
	for parent := n.parent; parent != nil; parent = parent.parent {
		_, limit := bound(&parent.props)
		switch size, isSupposed := bounds[parent]; {
		case limit == nil:
		case isSupposed:
			cost = times(cost, uint64(size))
		case *limit != nil:
			cost = times(cost, uint64(max(**limit, 0)))
		default:
			return times(compiled.MaxCost, compiled.MaxCardinality)
		}
	}
	return cost
}

func times(a, b uint64) uint64 {
	if overflow, product := bits.Mul64(a, b); overflow == 0 {
		return product
	}
	return math.MaxUint64
}

// with returns n's schema as it would be with the bounds.
func (n *node) with(bounds supposed) apiextensionsv1.JSONSchemaProps {
	props := n.props
	if size, ok := bounds[n]; ok {
		_, limit := bound(&props)
		*limit = &size
	}
	props.Properties = map[string]apiextensionsv1.JSONSchemaProps{}
	for _, child := range n.children {
		switch bounded := child.with(bounds); {
		case !child.each:
			props.Properties[child.key] = bounded
		case props.Type == "array":
			props.Items = &apiextensionsv1.JSONSchemaPropsOrArray{Schema: &bounded}
		default:
			props.AdditionalProperties = &apiextensionsv1.JSONSchemaPropsOrBool{Allows: true, Schema: &bounded}
		}
	}
	return props
}

// estimateWith returns the estimate of the site's i'th rule under other bounds.
func (s *site) estimateWith(i int, bounds supposed) uint64 {
	schema, err := structural(new(s.with(bounds)))
	if err != nil {
		return math.MaxUint64
	}
	compiled, err := s.compile(*schema, s.props.XValidations[i:i+1])
	if err != nil {
		return math.MaxUint64
	}
	return s.estimate(compiled[0], bounds)
}

// advise explains each rule that is over its budget or, if they are over only together, the dearest.
func advise(sites []*site) (advice []Advice) {
	var total float64
	for _, s := range sites {
		for i, rule := range s.rules {
			if total += float64(*rule.Estimate); *rule.Estimate > RuleBudget {
				advice = append(advice, Advice{rule.Position, fmt.Sprintf("the rule at %s %s has an estimated cost of %s times the budget; %s",
					s.label, s.name(), factor(float64(*rule.Estimate)/RuleBudget), s.mend(i, RuleBudget))})
			}
		}
	}
	if advice != nil || total <= SchemaBudget {
		return advice
	}
	for _, s := range sites {
		for i, rule := range s.rules {
			if *rule.Estimate >= SchemaBudget/100 {
				advice = append(advice, Advice{rule.Position, fmt.Sprintf("the rules of %s together have an estimated cost of %s times the budget, and the one at %s is %.0f%% of that; %s",
					s.label, factor(total/SchemaBudget), s.name(), 100*float64(*rule.Estimate)/total, s.mend(i, uint64(float64(*rule.Estimate)*SchemaBudget/total)))})
			}
		}
	}
	return advice
}

func factor(times float64) string {
	if times > 100 {
		return "more than 100"
	}
	return fmt.Sprintf("%.3g", times)
}

// mend names the bounds on which a rule's estimate depends, by trying each.
func (s *site) mend(i int, budget uint64) string {
	nodes := s.all()
	for parent := s.parent; parent != nil; parent = parent.parent {
		nodes = slices.Insert(nodes, 0, parent)
	}
	var absent, present []*node
	for _, n := range nodes {
		if _, limit := bound(&n.props); limit != nil && *limit == nil {
			absent = append(absent, n)
		} else if limit != nil {
			present = append(present, n)
		}
	}
	const small = 2
	all := func(nodes []*node, size int64) supposed {
		bounds := supposed{}
		for _, n := range nodes {
			bounds[n] = size
		}
		return bounds
	}
	least := s.estimateWith(i, all(slices.Concat(absent, present), small))
	idle := func(n *node) bool {
		bounds := all(slices.Concat(absent, present), small)
		delete(bounds, n)
		return s.estimateWith(i, bounds) <= least
	}
	missing, loose := slices.DeleteFunc(slices.Clone(absent), idle), slices.DeleteFunc(slices.Clone(present), idle)
	for _, size := range []int64{1000, 250, 100, 50, 10} {
		if len(missing) > 0 && s.estimateWith(i, all(missing, size)) <= budget {
			return fmt.Sprintf("add %s; it fits with each at %d", nameBounds(missing), size)
		}
	}
	var steps []string
	if len(missing) > 0 {
		steps = append(steps, "add "+nameBounds(missing))
	}
	if len(loose) > 0 {
		steps = append(steps, "lower "+nameBounds(loose))
	}
	return cmp.Or(strings.Join(steps, ", and "), "no bound in the schema lowers it, so simplify the rule")
}

func nameBounds(nodes []*node) string {
	names := make([]string, len(nodes))
	for i, n := range nodes {
		keyword, _ := bound(&n.props)
		names[i] = fmt.Sprintf("%s on %s (line %d)", keyword, n.name(), n.at.in(n.crd.Node).Line)
	}
	return strings.Join(names, " and ")
}
