package hookmain

import (
	"cmp"
	"go/ast"
	"go/types"
	"strings"

	"github.com/unhook/unhook/internal/scaffold/program/code"
)

// mention notes a name that stays in the piece.
func (r rewriter) mention(name *ast.Ident) {
	r.piece.mentions = append(r.piece.mentions, name)
	r.piece.effects |= r.Effects(name)
}

// global returns the name of a package's object. alias is what the operator calls that package.
func (r rewriter) global(name *ast.Ident, alias string) string {
	object := cmp.Or(r.Info(name).Uses[name], r.Named(name))
	if object == nil {
		r.piece.obstacle = "it names " + name.Name + ", whose package could not be read"
		return name.Name
	}

	r.mention(name)
	return r.reference(object, alias)
}

// reference imports an object or, if that cannot be done, copies it.
func (r rewriter) reference(object types.Object, alias string) string {
	if r.canImport(object) || r.Declaration(object) == nil {
		return r.importAs(object.Pkg().Path(), cmp.Or(alias, object.Pkg().Name())) + "." + object.Name()
	}

	if _, isVariable := object.(*types.Var); isVariable {
		r.read(code.Place{Object: object})
	}
	if !r.declared[object] {
		r.copy(object)
	}
	return r.nameOf(object)
}

// copy adds an object's declaration to the piece, and with a type its methods.
func (r rewriter) copy(object types.Object) {
	r.declared[object] = true
	if _, isVariable := object.(*types.Var); isVariable {
		r.copied = append(r.copied, object)
	}

	r.root, r.verbatim = r.Declaration(object), true
	text := ""
	switch declaration := r.root.(type) {
	case *ast.FuncDecl:
		text = r.text(declaration)
	case ast.Spec:
		for _, sibling := range r.Declared(declaration) {
			r.declared[sibling] = true
		}
		text = r.copyOfSpec(object, declaration)
	}
	r.piece.copies = append(r.piece.copies, text)
	r.piece.copiedLines += strings.Count(text, "\n") + 1

	if named, ok := object.Type().(*types.Named); ok && named.Obj() == object {
		for method := range named.Methods() {
			if !r.EffectsOf(method).Has(code.Controls | code.Manages) {
				r.copy(method)
			}
		}
	}
}

// copyOfSpec gives a constant by its value, since its text may depend on the lines above it.
func (r rewriter) copyOfSpec(object types.Object, spec ast.Spec) string {
	constant, ok := object.(*types.Const)
	if !ok || len(r.Declared(spec)) > 1 {
		return r.keyword(spec) + " " + r.text(spec)
	}

	value := constant.Val().ExactString()
	if named, ok := constant.Type().(*types.Named); ok {
		value = r.reference(named.Obj(), "") + "(" + value + ")"
	} else if basic, ok := constant.Type().(*types.Basic); ok && basic.Info()&types.IsUntyped == 0 {
		value = basic.Name() + "(" + value + ")"
	}
	return "const " + r.nameOf(object) + " = " + value
}
