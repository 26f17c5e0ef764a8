package hookmain

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// fault is a step that does not compile in the new main.
type fault struct {
	step    *step
	message string
}

// maxUnread ends the mending if a fault only looks like an unread variable.
const maxUnread = 50

// typeCheck returns the text of the new main, or else the first step that spoils it.
func (s *slice) typeCheck() (string, *fault, error) {
	text, err := s.text()
	if err != nil {
		return "", nil, err
	}

	for checked, mended := text, 0; ; mended++ {
		fset := token.NewFileSet()
		syntax, err := parser.ParseFile(fset, "main.go", checked, parser.SkipObjectResolution)
		if err != nil {
			return "", nil, fmt.Errorf("its main would not parse: %w", err)
		}

		config := types.Config{Importer: importer(s.imported)}
		_, err = config.Check(s.ImportPath, fset, []*ast.File{syntax}, nil)
		problem, ok := errors.AsType[types.Error](err)
		if !ok {
			return checked, nil, err
		}

		if use, at, ok := useOfUnread(syntax, problem); ok && mended < maxUnread {
			offset := fset.Position(at).Offset
			checked = checked[:offset] + use + checked[offset:]
			continue
		}
		if step := s.stepAt(checked, fset.Position(problem.Pos).Offset); step != nil {
			return "", &fault{step, problem.Msg}, nil
		}
		return "", nil, fmt.Errorf("its main would not compile: %s", problem.Msg)
	}
}

type importer func(path string) (*types.Package, error)

func (i importer) Import(path string) (*types.Package, error) { return i(path) }

func (s source) imported(path string) (*types.Package, error) {
	if s.Packages[path] == nil {
		return nil, errors.New("the operator does not use it")
	}
	return s.Packages[path].Types, nil
}

// useOfUnread returns a statement that reads a variable which is declared and not used, and where to put it.
// A kept statement may set a variable that only a controller, or a line of logging, read.
func useOfUnread(syntax *ast.File, problem types.Error) (string, token.Pos, bool) {
	path, _ := astutil.PathEnclosingInterval(syntax, problem.Pos, problem.Pos+1)
	name, isName := path[0].(*ast.Ident)
	if !problem.Soft || !isName {
		return "", token.NoPos, false
	}

	use := "\n_ = " + name.Name + "\n"
	for i, node := range path {
		switch node := node.(type) {
		case *ast.RangeStmt:
			return use, node.Body.Lbrace + 1, node.Key == name || node.Value == name
		case *ast.AssignStmt:
			_, isInBlock := path[i+1].(*ast.BlockStmt)
			return use, node.End(), isInBlock && node.Tok == token.DEFINE && name.Pos() < node.TokPos
		case *ast.ValueSpec:
			_, isLocal := path[i+2].(*ast.DeclStmt)
			return use, path[i+1].End(), isLocal && slices.Contains(node.Names, name)
		}
	}
	return "", token.NoPos, false
}

// stepAt returns the step that an offset of the text is owed to, or nil for the frame.
func (s *slice) stepAt(text string, offset int) *step {
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	line, _, _ := strings.Cut(text[start:], "\n")
	line = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(line), "Scheme: "), ",")

	// A line such as "return nil" is in many, so a piece that has the very place comes first.
	hasPlace := func(part string) bool {
		at := strings.LastIndex(text[:min(offset+len(part), len(text))], part)
		return at >= 0 && offset < at+len(part)
	}
	hasLine := func(part string) bool { return strings.Contains(part, line) }

	for _, has := range []func(string) bool{hasPlace, hasLine} {
		for _, p := range s.out.pieces {
			if slices.ContainsFunc(slices.Concat([]string{p.text}, p.zeros, p.copies), has) {
				return p.step
			}
		}
	}
	return nil
}
