package hookmain

import (
	"go/types"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// names gives each variable, copy and import a name of its own, since they come from several scopes.
type names struct {
	taken   map[string]bool
	objects map[types.Object]string
	// imports has the name of each package, by path.
	imports map[string]string
}

// frameNames are those that main.go.tmpl declares in main, or at the top.
const frameNames = "main init must serve certificateSecret ctx err logger mgr restConfig port certDir"

func newNames() *names {
	n := &names{taken: map[string]bool{}, objects: map[types.Object]string{}, imports: map[string]string{}}
	for name := range strings.FieldsSeq(frameNames) {
		n.taken[name] = true
	}
	return n
}

// take returns the first of some names that is free, or else the first with a number.
func (n *names) take(wanted ...string) string {
	for number := 2; ; number++ {
		for _, name := range wanted {
			if !n.taken[name] {
				n.taken[name] = true
				return name
			}
		}
		wanted = []string{strings.TrimRight(wanted[0], "0123456789") + strconv.Itoa(number)}
	}
}

func (n *names) nameOf(object types.Object) string {
	if n.objects[object] == "" {
		n.objects[object] = n.take(object.Name())
	}
	return n.objects[object]
}

var notInName = regexp.MustCompile(`^[^a-z]+|[^a-z0-9]`)

// importAs returns a package's name in the new main. If the wanted one is taken, a folder's goes before it.
func (n *names) importAs(importPath, wanted string) string {
	if n.imports[importPath] == "" {
		choices := []string{wanted}
		for folder := path.Dir(importPath); folder != "."; folder = path.Dir(folder) {
			if prefix := path.Base(folder); prefix != "pkg" && prefix != "internal" {
				choices = append(choices, notInName.ReplaceAllString(prefix, "")+wanted)
			}
		}
		n.imports[importPath] = n.take(choices...)
	}
	return n.imports[importPath]
}

// qualified returns the name of a library's object.
func (n *names) qualified(importPath, object string) string {
	return n.importAs(importPath, path.Base(importPath)) + "." + object
}
