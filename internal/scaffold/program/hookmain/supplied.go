package hookmain

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/unhook/unhook/internal/scaffold/program/code"
)

// The frame's variables.
const (
	contextName = "ctx"
	errorName   = "err"
	loggerName  = "logger"
	managerName = "mgr"
)

const pflagPath = "github.com/spf13/pflag"

// supplied has the frame's own value of each type. It stands for every such value of the
// operator's, so that the new main need not set up that one's listeners and elections.
var supplied = map[string]string{
	"context.Context":                                      contextName,
	"github.com/go-logr/logr.Logger":                       loggerName,
	"*k8s.io/client-go/rest.Config":                        "restConfig",
	code.ControllerRuntime + "manager.Manager":             managerName,
	code.ControllerRuntime + "webhook.Server":              managerName + ".GetWebhookServer()",
	"*" + code.ControllerRuntime + "webhook.Server":        managerName + ".GetWebhookServer()",
	"*" + code.ControllerRuntime + "webhook.DefaultServer": managerName + ".GetWebhookServer()",
	"*flag.FlagSet":                                        "flag",
	"*" + pflagPath + ".FlagSet":                           pflagPath,
}

// fromManager has what stands for a variable of each type, if the operator's own way to it cannot be taken.
var fromManager = map[string]string{
	code.ControllerRuntime + "client.Client": managerName + ".GetClient()",
	code.ControllerRuntime + "client.Reader": managerName + ".GetAPIReader()",
}

func suppliedAs(t types.Type) string {
	if _, isPointer := types.Unalias(t).(*types.Pointer); isPointer {
		return supplied["*"+code.TypeName(t)]
	}
	return supplied[code.TypeName(t)]
}

// isSupplied reports whether the frame's value is to stand for an expression.
func (r rewriter) isSupplied(expr ast.Expr) bool {
	typed := r.Info(expr).Types[expr]
	if r.verbatim || !typed.IsValue() || typed.IsNil() || suppliedAs(typed.Type) == "" || r.isAssigned(expr) {
		return false
	}

	// A context or a logger that is made from another has more in it.
	if call, ok := expr.(*ast.CallExpr); ok && len(call.Args) > 0 {
		if name := suppliedAs(typed.Type); name == contextName || name == loggerName {
			return false
		}
	}

	for name := range code.Nodes[*ast.Ident](expr) {
		if variable, ok := r.Named(name).(*types.Var); ok && within(r.root, variable.Pos()) {
			return false // such as a closure's parameter
		}
	}
	return true
}

func (r rewriter) isAssigned(expr ast.Expr) bool {
	for assignment := range code.Nodes[*ast.AssignStmt](r.root) {
		for _, target := range assignment.Lhs {
			if target == expr {
				return true
			}
		}
	}
	return false
}

func (r rewriter) supply(t types.Type) string {
	value := suppliedAs(t)
	if strings.HasSuffix(code.TypeName(t), ".FlagSet") {
		r.piece.effects |= code.DefinesGlobalFlags
		return r.qualified(value, "CommandLine")
	}

	r.piece.usesManager = r.piece.usesManager || strings.HasPrefix(value, managerName)
	return value
}
