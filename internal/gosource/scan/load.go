package scan

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/ssa"
)

// program is the code of the parsed packages. Of the others, the libraries, it has only the types.
type program struct {
	*ssa.Program
	main      *ssa.Package
	parsed    map[*types.Package]*listed
	libraries []*types.Package
	listed    map[string]*listed
	files     map[*token.File]*file
}

// file is one file of a parsed package.
type file struct {
	syntax *ast.File
	text   string
	owner  *listed
	info   *types.Info
	// translated says that cgo wrote it, with line directives that lead to the real one.
	translated bool
}

type loader struct {
	*program
	types map[string]*types.Package
}

func load(ctx context.Context, packages []*listed) (*program, error) {
	l := loader{
		program: &program{
			// Debug references are all that places a constant.
			Program: ssa.NewProgram(token.NewFileSet(), ssa.InstantiateGenerics|ssa.GlobalDebug),
			parsed:  map[*types.Package]*listed{},
			files:   map[*token.File]*file{},
			listed:  map[string]*listed{},
		},
		types: map[string]*types.Package{},
	}

	for _, p := range packages {
		l.listed[p.ImportPath] = p
		if !p.parsed {
			continue
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if err := l.parse(p); err != nil {
			return nil, fmt.Errorf("reading package %s: %w", p.ImportPath, err)
		}
	}
	return l.program, nil
}

func (l loader) parse(p *listed) error {
	info := &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}

	names := p.GoFiles
	if len(p.CgoFiles) > 0 {
		names = p.CompiledGoFiles
	}

	var files []*ast.File
	for _, name := range names {
		translated := filepath.IsAbs(name)
		if !translated {
			name = filepath.Join(p.Dir, name)
		}

		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		syntax, err := parser.ParseFile(l.Fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return err
		}

		files = append(files, syntax)
		l.files[l.Fset.File(syntax.FileStart)] = &file{syntax, string(text), p, info, translated}
	}

	config := types.Config{
		Importer: importer(func(path string) (*types.Package, error) {
			return l.imported(cmp.Or(p.ImportMap[path], path))
		}),
		Sizes: types.SizesFor("gc", runtime.GOARCH),
	}
	if p.Module != nil && p.Module.GoVersion != "" {
		config.GoVersion = "go" + p.Module.GoVersion
	}
	checked, err := config.Check(p.ImportPath, l.Fset, files, info)
	if err != nil {
		return err
	}

	l.types[p.ImportPath], l.parsed[checked] = checked, p
	created := l.CreatePackage(checked, files, info, true)
	created.Build()
	if p.Name == "main" {
		l.main = created
	}
	return nil
}

type importer func(path string) (*types.Package, error)

func (i importer) Import(path string) (*types.Package, error) { return i(path) }

// imported returns a package's types. A library's come from what the compiler left in the build cache.
func (l loader) imported(path string) (*types.Package, error) {
	if known := l.types[path]; known != nil && l.Package(known) != nil {
		return known, nil
	}

	library, err := l.exported(path)
	if err != nil {
		return nil, err
	}

	l.types[path], l.libraries = library, append(l.libraries, library)
	l.CreatePackage(library, nil, nil, true)
	return library, nil
}

func (l loader) exported(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if l.listed[path] == nil {
		return nil, fmt.Errorf("go list did not name package %s", path)
	}

	archive, err := os.Open(l.listed[path].Export)
	if err != nil {
		return nil, err
	}
	defer func() { _ = archive.Close() }()

	data, err := gcexportdata.NewReader(bufio.NewReader(archive))
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(data, l.Fset, l.types, path)
}

// fileAt returns the parsed file that holds a position, or nil.
func (p *program) fileAt(pos token.Pos) *file { return p.files[p.Fset.File(pos)] }

// counts reports whether a function is in a package whose rejections are listed.
func (p *program) counts(function *ssa.Function) bool {
	if function.Syntax() == nil {
		return false
	}
	file := p.fileAt(function.Syntax().Pos())
	return file != nil && file.owner.counted
}

// declares reports whether an object is one of a parsed package.
func (p *program) declares(object types.Object) bool {
	return object != nil && p.parsed[object.Pkg()] != nil
}
