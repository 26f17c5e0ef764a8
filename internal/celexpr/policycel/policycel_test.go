package policycel_test

import (
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/yaml"

	"github.com/unhook/unhook/internal/celexpr/policycel"
)

func policyOf(t *testing.T, text string) policycel.Policy {
	t.Helper()

	var policy policycel.Policy
	if err := yaml.UnmarshalStrict([]byte(text), &policy); err != nil {
		t.Fatal(err)
	}
	return policy
}

func TestCheck(t *testing.T) {
	for name, test := range map[string]struct {
		policy string
		// at starts the one problem, and why is in it. Both are empty for a valid policy.
		at, why string
	}{
		"a variable is known to later expressions": {
			policy: `{variables: [{name: a, expression: "1"}], validations: [{expression: variables.a == 1}]}`,
		},
		"a variable is not known to earlier ones": {
			policy: `{variables: [{name: a, expression: variables.b}, {name: b, expression: "1"}]}`,
			at:     "variables[0], `variables.b`", why: "undefined field 'b'",
		},
		"a match condition has no variables": {
			policy: `{variables: [{name: a, expression: "true"}], matchConditions: [{expression: variables.a}]}`,
			at:     "matchConditions[0]", why: "undeclared reference to 'variables'",
		},
		"a panic of the compiler is the expression's problem": {
			policy: `{validations: [{expression: "[?object.m[?'k']].size() > 0"}]}`,
			at:     "validations[0]", why: "compiler panics",
		},
		"params with a paramKind": {
			policy: `{hasParams: true, validations: [{expression: params.a == 1}]}`,
		},
		"params without one": {
			policy: `{validations: [{expression: "true"}, {expression: params.a == 1}]}`,
			at:     "validations[1]", why: "undeclared reference to 'params'",
		},
		"a validation gives a boolean": {
			policy: `{validations: [{expression: " 1 "}]}`,
			at:     "validations[0], `1`, does not compile", why: "must evaluate to bool",
		},
		"a message has no authorizer": {
			policy: `{validations: [{expression: "true", messageExpression: string(authorizer)}]}`,
			at:     "validations[0], `string(authorizer)`", why: "undeclared reference to 'authorizer'",
		},
		"an annotation gives a string": {
			policy: `{auditAnnotations: [{key: a, valueExpression: "1"}]}`,
			at:     "auditAnnotations[0]", why: "must evaluate to one of",
		},
		"a mutation has the types of patches": {
			policy: `{mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{}"}}]}`,
		},
		"a JSON patch gives a list": {
			policy: `{mutations: [{patchType: JSONPatch, jsonPatch: {expression: "Object{}"}}]}`,
			at:     "mutations[0]", why: "must evaluate to list(JSONPatch)",
		},
	} {
		t.Run(name, func(t *testing.T) {
			problems := policycel.Check(policyOf(t, test.policy))

			if test.at == "" {
				if len(problems) > 0 {
					t.Errorf("got %v", problems)
				}
				return
			}
			if len(problems) != 1 {
				t.Fatalf("got %v, want one problem", problems)
			}
			if got := problems[0].String(); !strings.HasPrefix(got, test.at) || !strings.Contains(got, test.why) {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestCompilerTakesOtherExpressionsInAPolicysPlace(t *testing.T) {
	compiler := policycel.NewCompiler(policyOf(t, `{variables: [{name: a, expression: "1"}]}`))

	if err := compiler.CompileVariable("[variables.a]").Error; err != nil {
		t.Errorf("a variable may have any type: %v", err)
	}
	if err := compiler.CompileCondition("variables.a == 1").Error; err != nil {
		t.Errorf("a condition may use a variable: %v", err)
	}
	if compiler.CompileCondition("variables.a").Error == nil {
		t.Error("a number is no condition")
	}
	if err := compiler.CompileMutation(admissionv1.PatchTypeJSONPatch, "[JSONPatch{}]").Error; err != nil {
		t.Errorf("a mutation may make a patch: %v", err)
	}
}
