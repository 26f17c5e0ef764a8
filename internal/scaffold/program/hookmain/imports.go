package hookmain

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/scaffold/program/code"
)

// importLines returns the imports in three groups: Go's own, the libraries', and the operator's.
func (s *slice) importLines() []string {
	imports := maps.Clone(s.out.imports)
	for _, importPath := range s.sideEffects() {
		imports[importPath] = "_"
	}

	groups := make([][]string, 3)
	for _, importPath := range slices.Sorted(maps.Keys(imports)) {
		line := strconv.Quote(importPath)
		p := s.Packages[importPath]
		if name := imports[importPath]; name != path.Base(importPath) || p != nil && name != p.Name {
			line = name + " " + line
		}
		if imports[importPath] == "_" {
			line += " // the webhooks may read what it sets up"
		}

		switch {
		case p == nil || p.Module == nil:
			groups[0] = append(groups[0], line)
		case !code.IsLocal(p.Module):
			groups[1] = append(groups[1], line)
		default:
			groups[2] = append(groups[2], line)
		}
	}

	return lists.Map(groups, func(lines []string) string { return strings.Join(lines, "\n") + "\n" })
}

// sideEffects returns the operator's packages that the new main does not
// come to import, and that may set something which the webhooks read as they start.
func (s *slice) sideEffects() []string {
	var named []*packages.Package
	for importPath := range s.out.imports {
		if p := s.Packages[importPath]; p != nil {
			named = append(named, p)
		}
	}
	imported := slices.Collect(packages.Postorder(named))

	var paths []string
	for p := range packages.Postorder([]*packages.Package{s.main}) {
		if !slices.Contains(imported, p) && s.canImportPackage(p.Types) && (s.setsForWebhooks(p) || s.isPlugin(p)) {
			paths = append(paths, p.PkgPath)
		}
	}
	return paths
}

// isPlugin finds one of the project's packages that main imports only for what it does as it starts.
func (s *slice) isPlugin(p *packages.Package) bool {
	for _, file := range s.main.Syntax {
		for _, each := range file.Imports {
			if each.Name != nil && each.Name.Name == "_" && each.Path.Value == strconv.Quote(p.PkgPath) {
				return p.Module != nil && code.IsLocal(p.Module)
			}
		}
	}
	return false
}

func (s *slice) setsForWebhooks(p *packages.Package) bool {
	for _, statement := range code.Inits(p) {
		for _, place := range s.Writes(statement) {
			isOthers := place.Object.Pkg() != p.Types
			if isOthers && s.isReadByWebhooks(place.Object, &step{node: statement}) {
				return true
			}
		}
	}
	return false
}
