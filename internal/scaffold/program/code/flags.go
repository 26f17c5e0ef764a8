package code

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/scaffold/workload"
)

// Patterns for [FullName].
const (
	flagPackage      = `(flag|github.com/spf13/pflag)\.`
	flagFunction     = `((Bool|Duration|Float|Int|IP|String|Text|Uint)\w*|VarP?F?|Func)`
	flagDefinition   = flagPackage + `(FlagSet\.)?` + flagFunction
	featureGatesFlag = `k8s.io/component-base/featuregate\.\w+\.AddFlag`
)

var isFlagDefinition, isFeatureGatesFlag = oneOf(flagDefinition).MatchString, oneOf(featureGatesFlag).MatchString

// Flags returns those that some code defines, and the variables of the
// environment that it reads, itself or in the project's functions that it calls.
func (m *Module) Flags(nodes ...ast.Node) []workload.Flag {
	var flags []workload.Flag
	for _, node := range m.withReach(nodes) {
		for call := range Nodes[*ast.CallExpr](node) {
			switch callee := m.Named(call.Fun); {
			case len(call.Args) == 0: // the code may not compile
			case isFeatureGatesFlag(FullName(callee)):
				flags = append(flags, workload.Flag{Name: "feature-gates"})
			case FullName(callee) == "os.Getenv" || FullName(callee) == "os.LookupEnv":
				name, _ := m.Constant(call.Args[0])
				flags = append(flags, workload.Flag{Name: name, IsVariable: true})
			case FullName(callee) == Knative+"webhook.PortFromEnv":
				flags = append(flags, workload.Flag{Name: "WEBHOOK_PORT", IsVariable: true})
			case isFlagDefinition(FullName(callee)):
				flags = append(flags, m.flagOf(call, callee))
			}
		}
	}
	return lists.Distinct(lists.Filter(flags, func(flag workload.Flag) bool { return flag.Name != "" }))
}

// Constants returns the values that some code names, itself or in the project's functions that it calls.
func (m *Module) Constants(nodes ...ast.Node) map[string]bool {
	values := map[string]bool{}
	for _, node := range m.withReach(nodes) {
		for expr := range Nodes[ast.Expr](node) {
			if value, ok := m.Constant(expr); ok {
				values[value] = true
			}
		}
	}
	return values
}

// withReach adds to some code the project's declarations that it leads to.
func (m *Module) withReach(nodes []ast.Node) []ast.Node {
	all := slices.Clone(nodes)
	for _, object := range m.Reach(nodes...).Objects {
		if declaration := m.Declaration(object); declaration != nil {
			all = append(all, declaration)
		}
	}
	return all
}

// flagOf reads a definition by its parameters, which both libraries call name and value.
func (m *Module) flagOf(call *ast.CallExpr, callee types.Object) workload.Flag {
	signature, ok := callee.Type().(*types.Signature)
	if !ok {
		return workload.Flag{} // the conversion to a type, such as pflag.IPMask
	}

	var flag workload.Flag
	for parameter, argument := range m.Arguments(call, signature) {
		switch parameter.Name() {
		case "name":
			flag.Name, _ = m.Constant(argument)
		case "value":
			flag.Default, _ = m.Constant(argument)
			flag.IsBool = types.Identical(parameter.Type(), types.Typ[types.Bool])
		}
	}
	return flag
}
