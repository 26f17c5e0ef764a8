package hookmain

import (
	"errors"
	"go/ast"
	"go/format"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/unhook/unhook/internal/scaffold/program/code"
)

// The variables by which a new main is told where to serve. The
// arguments are left to the operator's code, which may parse them itself.
const (
	PortVariable    = "UNHOOK_PORT"
	CertDirVariable = "UNHOOK_CERT_DIR"
)

// Options say where the new main is to be, and what it is for.
type Options struct {
	// ImportPath is that of its folder, which decides what it may import.
	ImportPath string
	// InOtherModule says that the folder is in a nested module, whose builds must pass the file over.
	InOtherModule bool
	// Service is the one that the registrations call.
	Service string
	// Converts says that the CRDs have a conversion webhook.
	Converts bool
	// Where names a position for the user.
	Where func(token.Pos) string
}

// Main is a program that serves just an operator's webhooks.
type Main struct {
	Text      string
	IsKnative bool
	// Steps are the operator's statements that it has.
	Steps []ast.Node
	// Reach is all that it may run.
	Reach code.Reach
	// Modules are those whose webhooks it serves.
	Modules []*packages.Module
	// LeftOut and Guessed say how it may differ from the operator, a line each.
	LeftOut, Guessed []string
}

// source is the operator, as the new main sees it.
type source struct {
	*code.Module
	Options
	main *packages.Package
}

// Write returns a main for the webhooks of a program. An error is a clause that says why there can be none.
func Write(module *code.Module, main *packages.Package, options Options) (Main, error) {
	t := newTrace(source{module, options, main})
	if !slices.ContainsFunc(t.steps, (*step).makesWebhooks) {
		return Main{}, errors.New("the call that registers its webhooks could not be found")
	}

	// Each round but the last refuses a step, so there is an end.
	refused := map[*step]refusal{}
	for {
		s := newSlice(t, refused)
		if !slices.ContainsFunc(s.kept(), (*step).makesWebhooks) {
			return Main{}, errors.New(s.firstRefusal())
		}

		text, fault, err := s.typeCheck()
		if err != nil {
			return Main{}, err
		}
		if fault == nil {
			formatted, err := format.Source([]byte(text))
			return s.result(string(formatted)), err
		}
		s.refuse(fault.step, refusal{reason: "it would not compile there (" + fault.message + ")"})
	}
}

// canImport reports whether the new main can name an object as the operator does.
func (s source) canImport(object types.Object) bool {
	return object.Exported() && s.canImportPackage(object.Pkg())
}

func (s source) canImportPackage(p *types.Package) bool {
	path := p.Path() + "/"
	internal := strings.LastIndex(path, "/internal/")

	return p.Name() != "main" && (internal < 0 || strings.HasPrefix(s.ImportPath+"/", path[:internal+1]))
}
