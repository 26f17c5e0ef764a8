package policycel

import (
	"fmt"
	"strings"
	"sync"

	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/unhook/unhook/internal/lists"
)

// Problem is an expression that does not compile.
type Problem struct {
	// Key is the list in the policy's spec that has the expression, such as "validations", and Index its place there.
	Key   string
	Index int
	// Expression is the text, and Detail the compiler's complaint.
	Expression, Detail string
}

// String says which expression does not compile, and why.
func (p Problem) String() string {
	return fmt.Sprintf("%s[%d], `%s`, does not compile: %s", p.Key, p.Index, p.Expression, p.Detail)
}

// plainCompiler knows no variables, which a match condition cannot use.
var plainCompiler = sync.OnceValue(func() cel.Compiler { return cel.NewCompiler(baseEnvironment()) })

// Check returns the expressions for which a server would refuse to create the policy. It compiles
// with the functions that a new expression may use, which are fewer than those that a stored one may.
func Check(policy Policy) []Problem {
	var c checker
	conditions := lists.Map(policy.MatchConditions, ofCondition)
	c.compile(plainCompiler(), "matchConditions", conditions, policy.conditionScope())

	compiler := c.withVariables(policy)
	c.compile(compiler, "validations", lists.Map(policy.Validations, ofValidation), policy.conditionScope())
	c.compile(compiler, "validations", lists.Map(policy.Validations, ofMessage), policy.messageScope())
	c.compile(compiler, "auditAnnotations", lists.Map(policy.AuditAnnotations, ofAnnotation), policy.conditionScope())
	c.compile(compiler, "mutations", lists.Map(policy.Mutations, ofMutation), policy.mutationScope())
	return c.problems
}

// checker collects the problems of one policy.
type checker struct{ problems []Problem }

// withVariables compiles the policy's variables, and returns a compiler that knows them.
// As in the server, only a mutating policy may name variables without having one.
func (c *checker) withVariables(policy Policy) cel.Compiler {
	if len(policy.Variables)+len(policy.Mutations) == 0 {
		return plainCompiler()
	}

	compiler := newComposited()
	for i, variable := range lists.Map(policy.Variables, ofVariable) {
		c.try("variables", i, variable, func() cel.CompilationResult {
			return compiler.CompileAndStoreVariable(variable, policy.conditionScope(), environment.NewExpressions)
		})
	}
	return compiler
}

func (c *checker) compile(compiler cel.Compiler, key string, accessors []cel.ExpressionAccessor, declared scope) {
	for i, accessor := range accessors {
		if accessor != nil {
			c.try(key, i, accessor, func() cel.CompilationResult {
				return compiler.CompileCELExpression(accessor, declared, environment.NewExpressions)
			})
		}
	}
}

// try notes the problem of one expression. CEL's checker panics on a few, such as [?m[?k]], as it would in a server.
func (c *checker) try(key string, index int, accessor cel.ExpressionAccessor, compile func() cel.CompilationResult) {
	note := func(detail string) {
		text := strings.TrimSpace(accessor.GetExpression())
		c.problems = append(c.problems, Problem{Key: key, Index: index, Expression: text, Detail: detail})
	}
	defer func() {
		if reason := recover(); reason != nil {
			note(fmt.Sprintf("CEL's compiler panics on it, so write it another way: %v", reason))
		}
	}()

	if result := compile(); result.Error != nil {
		note(result.Error.Detail)
	}
}
