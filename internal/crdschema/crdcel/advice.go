package crdcel

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/crdschema"
	"github.com/unhook/unhook/internal/lists"
)

// Advice says how to lower the estimate of one rule.
type Advice struct {
	Rule    Rule
	Message string
}

// Advise explains each rule that is over its budget or, if they are over only together, the costliest.
//
// The rules are all those written in one version of a CRD. The messages call that version label, and
// point to a schema by the line that lineOf returns.
func Advise(rules []Rule, label string, lineOf func(*crdschema.Node) int) []Advice {
	var advice []Advice
	var total float64
	for _, rule := range rules {
		total += float64(rule.Estimate)
		if rule.Estimate <= RuleBudget {
			continue
		}

		message := fmt.Sprintf("the rule at %s %s has an estimated cost of %s times the budget; %s",
			label, rule.Node, factor(float64(rule.Estimate)/RuleBudget), rule.remedy(RuleBudget, lineOf))
		advice = append(advice, Advice{rule, message})
	}
	if len(advice) > 0 || total <= SchemaBudget {
		return advice
	}

	for _, rule := range rules {
		if rule.Estimate < negligibleEstimate {
			continue
		}

		// The sum fits if every rule shrinks by the same factor.
		budget := uint64(float64(rule.Estimate) * SchemaBudget / total)
		message := fmt.Sprintf("the rules of %s together have an estimated cost of %s times the budget, "+
			"and the one at %s is %.0f%% of that; %s",
			label, factor(total/SchemaBudget), rule.Node, 100*float64(rule.Estimate)/total, rule.remedy(budget, lineOf))
		advice = append(advice, Advice{rule, message})
	}
	return advice
}

const (
	// negligibleEstimate is too small a share of a schema's budget to be worth advice.
	negligibleEstimate = SchemaBudget / 100
	// tinyBound is a size at which a value adds next to nothing to an estimate.
	tinyBound = 2
)

// roundBounds are the sizes that advice may propose, the most generous first.
var roundBounds = []int64{1000, 250, 100, 50, 10}

func factor(times float64) string {
	if times > 100 {
		return "more than 100"
	}
	return fmt.Sprintf("%.3g", times)
}

// remedy says which bounds to add or lower, so that the rule's estimate fits a budget.
func (r Rule) remedy(budget uint64, lineOf func(*crdschema.Node) int) string {
	influential := r.influentialNodes()
	missing := lists.Filter(influential, func(n *crdschema.Node) bool { return writtenBound(n.Schema) == nil })
	loose := lists.Filter(influential, func(n *crdschema.Node) bool { return writtenBound(n.Schema) != nil })

	var steps []string
	if len(missing) > 0 {
		add := "add " + nameBounds(missing, lineOf)
		for _, size := range roundBounds {
			if r.estimateUnder(boundEach(missing, size)) <= budget {
				return fmt.Sprintf("%s; it fits with each at %d", add, size)
			}
		}
		steps = append(steps, add)
	}
	if len(loose) > 0 {
		steps = append(steps, "lower "+nameBounds(loose, lineOf))
	}

	if len(steps) == 0 {
		return "no bound in the schema lowers it, so simplify the rule"
	}
	return strings.Join(steps, ", and ")
}

// influentialNodes returns the schemas on whose size the estimate depends, outermost first. It makes
// every value around and inside self tiny, and then sees which raise the estimate when left as written.
func (r Rule) influentialNodes() []*crdschema.Node {
	nodes := r.Node.All()
	for parent := r.Node.Parent; parent != nil; parent = parent.Parent {
		nodes = slices.Insert(nodes, 0, parent)
	}
	sized := lists.Filter(nodes, func(n *crdschema.Node) bool { return sizeKeyword(n.Schema) != "" })

	least := r.estimateUnder(boundEach(sized, tinyBound))
	return lists.Filter(sized, func(n *crdschema.Node) bool {
		others := boundEach(sized, tinyBound)
		delete(others, n)
		return r.estimateUnder(others) > least
	})
}

// estimateUnder returns what the estimate would be with other bounds.
func (r Rule) estimateUnder(assumed bounds) uint64 {
	compiled, err := compileUnder(assumed, r.Node, r.Node.Rules()[r.Index:r.Index+1])
	if err != nil {
		return math.MaxUint64
	}
	return compiled[0].Estimate
}

func nameBounds(nodes []*crdschema.Node, lineOf func(*crdschema.Node) int) string {
	names := lists.Map(nodes, func(n *crdschema.Node) string {
		return fmt.Sprintf("%s on %s (line %d)", sizeKeyword(n.Schema), n, lineOf(n))
	})
	return strings.Join(names, " and ")
}
