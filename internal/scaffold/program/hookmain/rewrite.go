package hookmain

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/unhook/unhook/internal/scaffold/program/code"
)

// rewriter returns the operator's text as it must read in the new main.
type rewriter struct {
	*writer
	piece *piece
	// root is the step or the declaration that is being written. What is declared within it keeps its name.
	root ast.Node
	// verbatim is for a copied declaration, where the frame's variables are not in scope.
	verbatim bool
}

// text returns a node's source, with each part replaced that has to be.
func (r rewriter) text(node ast.Node) string {
	var out strings.Builder
	done := node.Pos()

	ast.Inspect(node, func(part ast.Node) bool {
		if _, isComment := part.(*ast.CommentGroup); isComment || part == nil {
			return false
		}

		replacement, isReplaced := r.replace(part)
		if isReplaced {
			out.WriteString(r.Text(done, part.Pos()) + replacement)
			done = part.End()
		}
		return !isReplaced
	})

	return out.String() + r.Text(done, node.End())
}

func (r rewriter) replace(node ast.Node) (string, bool) {
	if statement, ok := node.(ast.Stmt); ok && !r.verbatim && !isInClosure(r.root, node) {
		return r.replaceStatement(statement)
	}

	expr, ok := node.(ast.Expr)
	if !ok {
		return "", false
	}
	if r.isSupplied(expr) {
		return r.supply(r.TypeOf(expr)), true
	}

	switch expr := expr.(type) {
	case *ast.CallExpr:
		if !r.verbatim && !isInClosure(r.root, expr) {
			r.piece.effectsNow |= r.EffectsOf(r.Named(expr.Fun))
		}
	case *ast.SelectorExpr:
		return r.replaceSelector(expr)
	case *ast.Ident:
		return r.replaceName(expr)
	}
	return "", false
}

// replaceStatement drops logging, and has an error end the program, since there is no caller to return it to.
func (r rewriter) replaceStatement(statement ast.Stmt) (string, bool) {
	if check, ok := r.fatalErrorCheck(statement); ok {
		failure := check.Cond.(*ast.BinaryExpr).X

		switch assignment, ok := check.Init.(*ast.AssignStmt); {
		case check.Init == nil:
			return "must(" + r.text(failure) + ")", true
		case ok && wholeCall(assignment) != nil && assignment.Tok == token.DEFINE:
			return r.checked(assignment.Rhs[0], r.text(assignment.Rhs[0])), true
		}
		return r.text(check.Init) + "\nmust(" + r.text(failure) + ")", true
	}

	if returning, ok := statement.(*ast.ReturnStmt); ok {
		if failure := r.returnedError(returning); failure != nil {
			return "must(" + r.text(failure) + ")", true
		}
		r.piece.obstacle = "it may return from its function"
	}
	return "", r.onlyLogs(statement)
}

func (r rewriter) replaceSelector(selector *ast.SelectorExpr) (string, bool) {
	if imported, ok := r.Named(selector.X).(*types.PkgName); ok {
		return r.global(selector.Sel, imported.Name()), true
	}

	// To read one field is not to need the others.
	_, isPlain := selector.X.(*ast.Ident)
	if place := r.PlaceOf(selector); isPlain && place.Field != nil && r.isOutside(place.Object) &&
		!r.isSupplied(selector.X) && !code.IsGlobal(r.resolve(place.Object)) {
		place.Object = r.resolve(place.Object)
		r.read(place)

		return r.local(place.Object) + "." + selector.Sel.Name, true
	}
	return "", false
}

// isOutside reports whether an object is a local one that is declared outside the root.
func (r rewriter) isOutside(object types.Object) bool {
	isLocal := object != nil && object.Pkg() != nil && object.Parent() != nil && !code.IsGlobal(object)
	return isLocal && !within(r.root, object.Pos())
}

func (r rewriter) replaceName(name *ast.Ident) (string, bool) {
	object := r.Named(name)
	if used := r.Info(name).Uses[name]; code.IsGlobal(used) {
		object = used // an embedded field's name is its type's too
	}

	switch _, isMethod := object.(*types.Func); {
	case name.Name == "_":
		return "", false
	case code.IsGlobal(object):
		return r.global(name, ""), true
	case isMethod:
		r.mention(name)
		return "", false
	case r.isDeclaredBySpec(object):
		if !r.isRead(code.Place{Object: object}) {
			return "_", true
		}
		r.declared[object] = true
		return r.nameOf(object), true
	case !r.isOutside(object):
		return "", false
	case code.IsError(object.Type()):
		return errorName, true
	}

	if variable := r.resolve(object); code.IsGlobal(variable) {
		r.piece.mentions = append(r.piece.mentions, r.mentionOf[variable])
		return r.reference(variable, ""), true
	}
	r.read(code.Place{Object: r.resolve(object)})
	return r.local(r.resolve(object)), true
}

func (r rewriter) isDeclaredBySpec(object types.Object) bool {
	if spec, ok := r.root.(ast.Spec); ok && !r.verbatim {
		for _, declared := range r.Declared(spec) {
			if declared == object {
				return true
			}
		}
	}
	return false
}

// local returns the name of a variable of the trace. One that has not been given a value gets its zero.
func (r rewriter) local(variable types.Object) string {
	if code.TypeName(variable.Type()) == "github.com/spf13/cobra.Command" {
		r.piece.obstacle = "it needs the operator's command line"
	}

	if !r.declared[variable] {
		r.declared[variable] = true
		r.piece.zeros = append(r.piece.zeros, r.standIn(variable))
	}
	return r.nameOf(variable)
}

func (r rewriter) standIn(variable types.Object) string {
	if getter := fromManager[code.TypeName(variable.Type())]; getter != "" {
		r.piece.usesManager = true
		return r.nameOf(variable) + " := " + getter
	}

	r.unset = append(r.unset, variable)
	return "var " + r.nameOf(variable) + " " + r.typeText(variable.Type()) + " // unset: see the top of this file"
}

func (r rewriter) typeText(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string { return r.importAs(p.Path(), p.Name()) })
}
