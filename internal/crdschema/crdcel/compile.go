// Package crdcel compiles the CEL rules of a CRD as a server does, and models their cost.
//
// A server estimates the most that a rule can cost, from the bounds in the schema, and refuses a
// CRD whose estimates are over budget. [Compile] gives those estimates, and [Advise] finds the
// bounds that would lower them.
//
// It is apart from package crdschema because it imports much of the API server.
package crdcel

import (
	"math"
	"math/bits"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	schemacel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/unhook/unhook/internal/crdschema"
)

// The server's limits on cost.
const (
	// RuleBudget bounds the estimate of one rule.
	RuleBudget = validation.StaticEstimatedCostLimit
	// SchemaBudget bounds the sum of the estimates in one version of a CRD.
	SchemaBudget = validation.StaticEstimatedCRDCostLimit
	// CallLimit bounds the real cost of one evaluation, in a policy too.
	CallLimit = celconfig.PerCallLimit
)

// Rule is a compiled rule. If it does not compile, Error says why.
type Rule struct {
	schemacel.CompilationResult
	// Node is the schema whose value is self, and Index the rule's place among those compiled with it.
	Node  *crdschema.Node
	Index int
	// Estimate is what a server holds against [RuleBudget]: the most that one evaluation can cost,
	// times the number of values that the rule may run on.
	Estimate uint64
}

// Compile compiles rules as if they were written on a schema. Pass node.Rules() for those that are.
func Compile(node *crdschema.Node, rules apiextensionsv1.ValidationRules) ([]Rule, error) {
	return compileUnder(nil, node, rules)
}

// compileUnder compiles rules as if the CRD had the given bounds.
func compileUnder(assumed bounds, node *crdschema.Node, rules apiextensionsv1.ValidationRules) ([]Rule, error) {
	schema, err := Structural(assumed.applyTo(node))
	if err != nil {
		return nil, err
	}
	schema.XValidations = rules

	declared := model.SchemaDeclType(schema, isResource(node))
	base := environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion())
	results, err := schemacel.Compile(schema, declared, CallLimit, base, schemacel.StoredExpressionsEnvLoader())
	if err != nil {
		return nil, err
	}

	compiled := make([]Rule, len(results))
	for i, result := range results {
		compiled[i] = Rule{CompilationResult: result, Node: node, Index: i, Estimate: estimate(assumed, node, result)}
	}
	return compiled, nil
}

// estimate multiplies the cost of one evaluation by the size of each list and map around the node.
func estimate(assumed bounds, node *crdschema.Node, compiled schemacel.CompilationResult) uint64 {
	cost := compiled.MaxCost
	for parent := node.Parent; parent != nil; parent = parent.Parent {
		if sizeKeyword(parent.Schema) == "" {
			continue
		}

		size, bounded := assumed.of(parent)
		if !bounded {
			// The server then counts as many values as fit in the largest request.
			return multiply(compiled.MaxCost, compiled.MaxCardinality)
		}
		cost = multiply(cost, uint64(max(size, 0)))
	}
	return cost
}

// multiply stops at the largest number, in place of overflowing.
func multiply(a, b uint64) uint64 {
	if overflow, product := bits.Mul64(a, b); overflow == 0 {
		return product
	}
	return math.MaxUint64
}

// isResource reports whether the node's value is a whole object, with a kind and metadata.
func isResource(node *crdschema.Node) bool {
	return node.Parent == nil || node.Schema.XEmbeddedResource
}

// SelfSchema returns the schema by which the rules of a node see its value.
func SelfSchema(node *crdschema.Node) (*structuralschema.Structural, error) {
	schema, err := Structural(node.Schema)
	if err != nil || !isResource(node) {
		return schema, err
	}
	return model.WithTypeAndObjectMeta(schema), nil
}

// Structural converts a schema to the form that the server's pruning, defaulting and CEL take.
func Structural(schema *apiextensionsv1.JSONSchemaProps) (*structuralschema.Structural, error) {
	converted, err := Unversioned(schema)
	if err != nil {
		return nil, err
	}
	return structuralschema.NewStructural(converted)
}

// Unversioned converts a schema to the form that the server's validator takes.
func Unversioned(schema *apiextensionsv1.JSONSchemaProps) (*apiextensions.JSONSchemaProps, error) {
	converted := &apiextensions.JSONSchemaProps{}
	err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(schema, converted, nil)
	return converted, err
}
