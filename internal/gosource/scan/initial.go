package scan

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
)

// initial returns the constants with which a library's variable is declared: those under a field, if one is named,
// and of a map either the keys or the values. An operator's own API is often a module apart, and so a library.
func (p *program) initial(variable types.Object, field string, ofKeys bool) []constant.Value {
	var found []constant.Value

	var visit func(node ast.Node, isWanted bool)
	visit = func(node ast.Node, isWanted bool) {
		ast.Inspect(node, func(inner ast.Node) bool {
			if pair, ok := inner.(*ast.KeyValueExpr); ok {
				if key := constantNamed(pair.Key, variable.Pkg()); key != nil && ofKeys {
					found = append(found, key)
				} else {
					visit(pair.Value, isWanted || types.ExprString(pair.Key) == field)
				}
				return false
			}

			value := constantNamed(inner, variable.Pkg())
			if value != nil && isWanted {
				found = append(found, value)
			}
			return value == nil && !isNode[*ast.FuncLit](inner) && !isNode[*ast.SelectorExpr](inner)
		})
	}

	if declared := p.declaration(variable); declared != nil {
		visit(declared, field == "")
	}
	return found
}

// declaration returns the expression that a library's variable is declared with, or nil.
func (p *program) declaration(variable types.Object) ast.Expr {
	library := p.listed[variable.Pkg().Path()]
	if library == nil || library.parsed || library.Standard {
		return nil
	}

	name := filepath.Join(library.Dir, filepath.Base(p.Fset.Position(variable.Pos()).Filename))
	file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}

	for _, declaration := range file.Decls {
		group, ok := declaration.(*ast.GenDecl)
		if !ok || group.Tok != token.VAR {
			continue
		}

		for _, spec := range group.Specs {
			line := spec.(*ast.ValueSpec)
			at := slices.IndexFunc(line.Names, func(name *ast.Ident) bool { return name.Name == variable.Name() })
			if at >= 0 && at < len(line.Values) {
				return line.Values[at]
			}
		}
	}
	return nil
}

// constantNamed returns the value of a literal, or of a constant that a package or one of its imports exports, or nil.
func constantNamed(node ast.Node, in *types.Package) constant.Value {
	switch n := node.(type) {
	case *ast.BasicLit:
		return constant.MakeFromLiteral(n.Value, n.Kind, 0)
	case *ast.Ident:
		if named, ok := in.Scope().Lookup(n.Name).(*types.Const); ok {
			return named.Val()
		}
	case *ast.SelectorExpr:
		for _, imported := range in.Imports() {
			if value := constantNamed(n.Sel, imported); value != nil {
				return value
			}
		}
	}
	return nil
}
