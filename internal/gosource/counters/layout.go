package counters

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/unhook/unhook/internal/gosource"
)

// layout says which counter stands for each place of a catalog.
type layout struct {
	meta    *meta
	catalog *gosource.Catalog
	watched map[functionID][]watch
}

// watch ties a unit of a function to a place. Those are numbered through the rejections, the branches and the blocks.
type watch struct{ unit, place int }

func newLayout(m *meta, catalog *gosource.Catalog) (*layout, error) {
	l := &layout{meta: m, catalog: catalog, watched: map[functionID][]watch{}}
	files := map[string]*sourceFile{}

	needed := catalog.Counted()
	for i, place := range slices.Concat(needed, catalog.Blocks) {
		if files[place.File] == nil {
			files[place.File] = parseFile(place.File, textOf(place.File, catalog))
		}

		found, ok := m.counterOf(place, files[place.File])
		if !ok && i < len(needed) {
			return nil, fmt.Errorf("no counter can be told for %s:%d; leave %s out of the webhook's `source`",
				filepath.Base(place.File), place.Line, place.Package)
		}
		if found != nil {
			l.watched[found.functionID] = append(l.watched[found.functionID], watch{unit: found.index, place: i})
		}
	}
	return l, nil
}

// textOf reads a file that only holds blocks, which the catalog does not keep. If it is gone, they have no counters.
func textOf(path string, catalog *gosource.Catalog) string {
	if text, ok := catalog.Files[path]; ok {
		return text
	}
	text, _ := os.ReadFile(path)
	return string(text)
}

// totals returns the counter of each place.
func (l *layout) totals(data []byte) ([]uint32, error) {
	totals := make([]uint32, len(l.catalog.Rejections)+len(l.catalog.Branches)+len(l.catalog.Blocks))

	err := l.meta.decodeCounters(data, func(id functionID, counters []uint32) {
		for _, w := range l.watched[id] {
			totals[w.place] = counters[w.unit]
		}
	})
	return totals, err
}

type sourceFile struct {
	positions *token.File
	syntax    *ast.File
}

// parseFile returns what there is of a file's syntax. The compiler has taken the file, so an error is only new syntax.
func parseFile(path, text string) *sourceFile {
	set := token.NewFileSet()
	syntax, _ := parser.ParseFile(set, path, text, parser.SkipObjectResolution)
	return &sourceFile{positions: set.File(syntax.FileStart), syntax: syntax}
}

// counter is one unit of one function.
type counter struct {
	functionID
	index int
	unit
}

// counterOf returns the counter that rises when a place runs. That is nil for a place outside
// all functions, which runs before any call. It fails for a place of which it cannot be sure.
func (m *meta) counterOf(place gosource.Place, file *sourceFile) (_ *counter, ok bool) {
	if place.Line < 1 || place.Line > file.positions.LineCount() {
		return nil, false
	}
	pos := file.positions.LineStart(place.Line) + token.Pos(place.Column-1)

	function, anchors := file.around(pos)
	if function == nil {
		return nil, true
	}

	// Go's coverage follows //line directives, and names a file by where the function starts.
	name := filepath.Base(file.positions.Position(function.Pos()).Filename)
	for _, anchor := range anchors {
		at := file.positions.Position(anchor)
		found := m.countersAt(place, name, point{at.Line, at.Column})

		switch isRenumbered := at != file.positions.PositionFor(anchor, false); {
		case len(found) > 1 && isRenumbered:
			return nil, false
		case len(found) > 0:
			innermost := slices.MaxFunc(found, func(a, b counter) int { return a.start.compare(b.start) })
			return &innermost, true
		}
	}
	return nil, false
}

// around returns the outermost function around a position, and the positions whose unit may be its own: itself,
// and then the starts of the statements around it. No unit holds a case's expression, or what follows a
// function literal in its statement.
func (f *sourceFile) around(pos token.Pos) (function ast.Node, anchors []token.Pos) {
	anchors = []token.Pos{pos}

	path, _ := astutil.PathEnclosingInterval(f.syntax, pos, pos)
	for _, node := range path {
		switch node := node.(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			function = node
		case ast.Stmt:
			anchors = append(anchors, node.Pos())
		}
	}
	return function, anchors
}

// countersAt returns the counters whose units hold a point in the file of that name.
func (m *meta) countersAt(place gosource.Place, name string, at point) []counter {
	var found []counter
	for p, pkg := range m.packages {
		if pkg.path != place.Package {
			continue
		}

		for f, function := range pkg.functions {
			// Files that the command lists keep their own paths.
			isListed := filepath.IsAbs(function.file) && filepath.Base(function.file) == filepath.Base(place.File)
			if !isListed && function.file != pkg.path+"/"+name {
				continue
			}

			for i, unit := range function.units {
				if unit.holds(at) {
					found = append(found, counter{functionID: functionID{p, f}, index: i, unit: unit})
				}
			}
		}
	}
	return found
}

// holds goes by lines alone where a //line directive has left the columns unknown.
func (u unit) holds(at point) bool {
	if at.column == 0 {
		return u.start.line <= at.line && at.line <= u.end.line
	}
	return u.start.compare(at) <= 0 && at.compare(u.end) < 0
}

func (p point) compare(other point) int {
	return cmp.Or(cmp.Compare(p.line, other.line), cmp.Compare(p.column, other.column))
}
