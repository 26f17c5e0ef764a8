package scan

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/unhook/unhook/internal/gosource"
)

// handoffs lists the calls whose errors get to a response unchecked, and the places that let a library answer.
func (f *flow) handoffs(unchecked []foreign) []gosource.Handoff {
	var handoffs []gosource.Handoff
	add := func(at ssa.Instruction, to string) {
		// A package's variables are set by a function that is in no file.
		if pos := positionOf(at); to != "" && f.fileAt(pos) != nil && f.fileAt(pos).owner.counted {
			handoffs = append(handoffs, gosource.Handoff{
				Place: f.place(f.startOf(&site{at: at})), To: to,
				Standard: f.listed[to] != nil && f.listed[to].Standard,
			})
		}
	}

	for _, failure := range unchecked {
		add(failure.call, failure.to)
	}
	for _, function := range f.live {
		for instruction := range instructions(function) {
			add(instruction, f.delegate(instruction))
		}
	}

	slices.SortFunc(handoffs, func(a, b gosource.Handoff) int {
		return cmp.Or(comparePlaces(a.Place, b.Place), cmp.Compare(a.To, b.To))
	})
	return slices.Compact(handoffs)
}

// delegate returns the library that an instruction lets answer requests, or "".
func (a *admission) delegate(instruction ssa.Instruction) string {
	switch i := instruction.(type) {
	case *ssa.MakeInterface:
		// A library's type is registered as a validator.
		if t := named(i.X.Type()); t != nil && t.Obj().Pkg() != nil && a.hasRules(t.Obj().Pkg().Path()) {
			if asks(i.Type(), "ValidateCreate") || asks(i.Type(), "Validate") && asks(i.Type(), "SetDefaults") {
				return t.Obj().Pkg().Path()
			}
		}

	case *ssa.Call:
		to, name := calledName(i)
		answers := isReview(i.Type()) && slices.ContainsFunc(typesOf(i.Call.Signature().Params()), isReview)
		setsUp := strings.Contains(name, "Webhook") && a.hasRules(to) &&
			slices.ContainsFunc(a.listed[to].Imports, isFrameworkPath)

		if len(a.callees[i]) == 0 && (answers && a.reached[i.Parent()] || setsUp) {
			return to
		}
	}
	return ""
}

// hasRules reports whether a package is a library that may have rules of its own, as a framework has not.
func (p *program) hasRules(path string) bool {
	library := p.listed[path]
	return library != nil && !library.parsed && !library.Standard && !isFrameworkPath(path)
}

func isFrameworkPath(path string) bool {
	frameworks := []string{
		"sigs.k8s.io/controller-runtime", "knative.dev/pkg", "k8s.io/api/admission/", "github.com/slok/kubewebhook",
	}
	return slices.ContainsFunc(frameworks, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
}
