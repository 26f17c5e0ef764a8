// Package code reads a Go module's programs, with their types, and says what each piece may do.
// It builds and runs nothing: `go list` finds the files, and go/types reads them.
//
// Only the functions of the project's own modules are read. What a library's function does is
// known by its name; see [Effect].
package code

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"golang.org/x/tools/go/packages"
)

// Module is the source of some programs of one module.
type Module struct {
	Fset *token.FileSet
	// Mains are the programs, and Packages all that they import, by path.
	Mains    []*packages.Package
	Packages map[string]*packages.Package

	files map[*token.File]*file
	// declarations has the syntax of each package-level name and method that was read.
	declarations map[types.Object]ast.Node
	// methods has the project's methods, by name.
	methods map[string][]*types.Func
	// setters has the statements of init functions that write each variable.
	setters map[types.Object][]ast.Node

	uses    map[types.Object][]*ast.Ident
	effects map[types.Object]Effect
	written map[types.Object][]Place
}

type file struct {
	owner *packages.Package
	text  []byte
}

// Load reads the main packages in some folders of the module in dir.
func Load(ctx context.Context, dir string, folders []string) (*Module, error) {
	config := &packages.Config{
		Context: ctx, Dir: dir, Fset: token.NewFileSet(),
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule,
		// Either of these would run a program: cgo, or a build system's driver.
		Env: append(os.Environ(), "CGO_ENABLED=0", "GOPACKAGESDRIVER=off"),
	}
	if _, err := os.Stat(filepath.Join(dir, "vendor", "modules.txt")); err != nil {
		config.BuildFlags = []string{"-mod=readonly"} // whatever GOFLAGS says
	}

	listed, err := packages.Load(config, folders...)
	if err != nil {
		return nil, err
	}
	own := ownFiles(listed)

	config.Mode |= packages.LoadAllSyntax
	config.ParseFile = func(fset *token.FileSet, name string, text []byte) (*ast.File, error) {
		syntax, err := parser.ParseFile(fset, name, text, parser.SkipObjectResolution)
		if _, isOwn := own[name]; syntax != nil && !isOwn {
			dropBodies(syntax)
		}
		return syntax, err
	}
	mains, err := packages.Load(config, folders...)
	if err != nil {
		return nil, err
	}

	return newModule(config.Fset, mains, own)
}

var (
	framework      = regexp.MustCompile(`^(k8s\.io/|sigs\.k8s\.io/controller-runtime$|knative\.dev/pkg$)`)
	webhookLibrary = regexp.MustCompile(
		`^(sigs\.k8s\.io/controller-runtime(/pkg/(builder|webhook.*))?|knative\.dev/pkg/webhook.*)$`)
)

// ownFiles returns the files whose functions are read: those of the project, and of each
// module that may have a part of its webhooks, as a provider has in its core.
func ownFiles(mains []*packages.Package) map[string]bool {
	ownModules := map[string]bool{}
	for p := range packages.Postorder(mains) {
		if p.Module == nil {
			continue
		}

		mayRegister := false
		for path := range p.Imports {
			mayRegister = mayRegister || webhookLibrary.MatchString(path)
		}
		if IsLocal(p.Module) || mayRegister && !framework.MatchString(p.Module.Path) {
			ownModules[p.Module.Path] = true
		}
	}

	own := map[string]bool{}
	for p := range packages.Postorder(mains) {
		if p.Module != nil && ownModules[p.Module.Path] {
			for _, name := range p.GoFiles {
				own[name] = true
			}
		}
	}
	return own
}

// IsLocal reports whether a module is in the project: a main one, or one that a folder replaces.
func IsLocal(module *packages.Module) bool {
	return module.Main || module.Replace != nil && module.Replace.Version == ""
}

// dropBodies saves most of the time and memory that checking a library takes.
func dropBodies(syntax *ast.File) {
	for _, declaration := range syntax.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			function.Body = nil
		}
	}
}

func newModule(fset *token.FileSet, mains []*packages.Package, own map[string]bool) (*Module, error) {
	m := &Module{
		Fset: fset, Mains: mains, Packages: map[string]*packages.Package{}, files: map[*token.File]*file{},
		declarations: map[types.Object]ast.Node{}, methods: map[string][]*types.Func{},
		setters: map[types.Object][]ast.Node{}, uses: map[types.Object][]*ast.Ident{},
		written: map[types.Object][]Place{},
	}

	for p := range packages.Postorder(mains) {
		m.Packages[p.PkgPath] = p

		for _, syntax := range p.Syntax {
			positions := fset.File(syntax.FileStart)
			f := &file{owner: p}
			m.files[positions] = f

			if own[positions.Name()] {
				text, err := os.ReadFile(positions.Name())
				if err != nil {
					return nil, err
				}
				f.text = text
			}
			m.declare(syntax, f.text != nil)
		}
	}

	m.findSetters()
	m.findEffects()
	return m, nil
}

// Missing returns why a package that a program imports could not be found, or nil.
func (m *Module) Missing(main *packages.Package) error {
	for p := range packages.Postorder([]*packages.Package{main}) {
		isListError := func(e packages.Error) bool { return e.Kind == packages.ListError }

		// A package that needs cgo has files, but none that count here.
		if i := slices.IndexFunc(p.Errors, isListError); i >= 0 && len(p.GoFiles)+len(p.IgnoredFiles) == 0 {
			return fmt.Errorf("package %s: %s", p.PkgPath, p.Errors[i].Msg)
		}
	}
	return nil
}

// Owner returns the package that has a position.
func (m *Module) Owner(pos token.Pos) *packages.Package { return m.files[m.Fset.File(pos)].owner }

// Text returns the project's source between two positions.
func (m *Module) Text(from, to token.Pos) string {
	positions := m.Fset.File(from)
	return string(m.files[positions].text[positions.Offset(from):positions.Offset(to)])
}

// IsOwn reports whether a position is in a file whose functions were read.
func (m *Module) IsOwn(pos token.Pos) bool {
	f := m.files[m.Fset.File(pos)]
	return f != nil && f.text != nil
}
