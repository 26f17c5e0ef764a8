package code

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/packages"

	"github.com/unhook/unhook/internal/lists"
)

// declare notes the syntax of a file's names. Of a library it notes only a variable that is another's
// name, such as ctrl.NewManager for manager.New.
func (m *Module) declare(syntax *ast.File, isOwn bool) {
	for _, declaration := range syntax.Decls {
		switch declaration := declaration.(type) {
		case *ast.FuncDecl:
			if function, ok := m.Named(declaration.Name).(*types.Func); ok && declaration.Body != nil {
				m.declarations[function] = declaration
				if declaration.Recv != nil {
					m.methods[function.Name()] = append(m.methods[function.Name()], function)
				}
			}
		case *ast.GenDecl:
			for _, spec := range declaration.Specs {
				if isOwn || m.isAlias(spec) {
					for _, object := range m.Declared(spec) {
						m.declarations[object] = spec
					}
				}
			}
		}
	}
}

func (m *Module) isAlias(spec ast.Spec) bool {
	value, ok := spec.(*ast.ValueSpec)
	return ok && len(value.Values) == 1 && IsGlobal(m.Named(value.Values[0]))
}

// Declared returns the objects of a var, const or type specification.
func (m *Module) Declared(spec ast.Spec) []types.Object {
	var names []*ast.Ident
	switch spec := spec.(type) {
	case *ast.ValueSpec:
		names = spec.Names
	case *ast.TypeSpec:
		names = []*ast.Ident{spec.Name}
	}

	objects := lists.Map(names, func(name *ast.Ident) types.Object { return m.Named(name) })
	return lists.Filter(objects, func(object types.Object) bool { return object != nil })
}

// Declaration returns the FuncDecl, ValueSpec or TypeSpec of one of the project's names, or nil.
func (m *Module) Declaration(object types.Object) ast.Node {
	if object == nil || !m.IsOwn(object.Pos()) {
		return nil
	}
	return m.declarations[object]
}

// Body returns that of one of the project's functions, or nil.
func (m *Module) Body(object types.Object) *ast.BlockStmt {
	if function, ok := m.Declaration(object).(*ast.FuncDecl); ok {
		return function.Body
	}
	return nil
}

// Inits returns the statements of a package's init functions.
func Inits(p *packages.Package) []ast.Stmt {
	var statements []ast.Stmt
	for _, syntax := range p.Syntax {
		for _, declaration := range syntax.Decls {
			function, ok := declaration.(*ast.FuncDecl)
			if ok && function.Name.Name == "init" && function.Recv == nil && function.Body != nil {
				statements = append(statements, function.Body.List...)
			}
		}
	}
	return statements
}

// findSetters lets a list that init functions fill lead to what is in it.
func (m *Module) findSetters() {
	for p := range packages.Postorder(m.Mains) {
		for _, statement := range Inits(p) {
			for _, place := range m.Writes(statement) {
				if IsGlobal(place.Object) && m.IsOwn(place.Object.Pos()) {
					m.setters[place.Object] = append(m.setters[place.Object], statement)
				}
			}
		}
	}
}

// Setters returns the statements of init functions that write one of the project's variables.
func (m *Module) Setters(variable types.Object) []ast.Node { return m.setters[variable] }

// names returns each mention of a package-level name or a method.
func (m *Module) names(node ast.Node) []*ast.Ident {
	info := m.Info(node)

	var names []*ast.Ident
	for name := range Nodes[*ast.Ident](node) {
		if _, isFunction := info.Uses[name].(*types.Func); isFunction || IsGlobal(info.Uses[name]) {
			names = append(names, name)
		}
	}
	return names
}

// usedBy returns the names that an object's code mentions. A method of one of the
// project's interfaces stands for those that implement it.
func (m *Module) usedBy(object types.Object) []*ast.Ident {
	names, known := m.uses[object]
	if known {
		return names
	}

	if declaration := m.declarations[object]; declaration != nil {
		names = m.names(declaration)
	}
	for _, statement := range m.setters[object] {
		names = append(names, m.names(statement)...)
	}

	if required := interfaceOf(object); required != nil && m.IsOwn(object.Pos()) {
		for _, method := range m.methods[object.Name()] {
			if implements(method.Signature().Recv().Type(), required) {
				names = append(names, m.declarations[method].(*ast.FuncDecl).Name)
			}
		}
	}

	m.uses[object] = names
	return names
}

func implements(receiver types.Type, required *types.Interface) bool {
	return types.Implements(receiver, required) || types.Implements(types.NewPointer(receiver), required)
}

// interfaceOf returns the interface whose method an object is, or nil.
func interfaceOf(object types.Object) *types.Interface {
	method, ok := object.(*types.Func)
	if !ok || method.Signature().Recv() == nil {
		return nil
	}

	required, _ := method.Signature().Recv().Type().Underlying().(*types.Interface)
	return required
}
