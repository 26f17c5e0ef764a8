package hookmain

import (
	_ "embed" // for the template
	"go/types"
	"path"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/unhook/unhook/internal/scaffold/program/code"
)

//go:embed main.go.tmpl
var frameText string

// frame is what main.go.tmpl reads.
type frame struct {
	source
	Operator, PortVariable, CertDirVariable string
	IsKnative, HasManager, HasLogger        bool
	HasFlags, UsesPflag                     bool
	// Flags, Before and After are the steps up to the last that defines a flag, up to the manager, and the rest.
	Flags, Before, After string
	Scheme               string
	Constructors         []string
	// Values are the variables and constants that are copied, and Copies the types and functions.
	Values, Copies            []string
	Imports, LeftOut, Guessed []string
}

// Has reports whether the operator imports a package, so that its module is sure to be there.
func (f frame) Has(importPath string) bool { return f.Packages[importPath] != nil }

// HasOption reports whether the operator's version of controller-runtime has a field in its manager's options.
func (f frame) HasOption(field string) bool {
	options := f.Packages[code.ControllerRuntime+"manager"].Types.Scope().Lookup("Options")
	found, _, _ := types.LookupFieldOrMethod(options.Type(), false, nil, field)

	return found != nil
}

// text returns the whole of the new main, not yet formatted.
func (s *slice) text() (string, error) {
	templates := template.Must(template.New("").Funcs(template.FuncMap{
		"use": func(importPath string, name ...string) string {
			return s.out.importAs(importPath, append(name, path.Base(importPath))[0])
		},
	}).Parse(frameText))

	// The imports are known only once the body is written.
	var header, body strings.Builder
	f := s.frame()
	if err := templates.ExecuteTemplate(&body, "body", f); err != nil {
		return "", err
	}

	f.Imports = s.importLines()
	err := templates.ExecuteTemplate(&header, "header", f)
	return header.String() + body.String(), err
}

var loggerUse = regexp.MustCompile(`\b` + loggerName + `\b`)

func (s *slice) frame() frame {
	f := frame{
		source: s.source, Operator: s.main.PkgPath, PortVariable: PortVariable, CertDirVariable: CertDirVariable,
		IsKnative: s.wanted == code.Admits, HasManager: s.out.manager != nil,
		UsesPflag: slices.ContainsFunc(s.reach.Objects, isPflag) || s.out.imports[pflagPath] != "",
		LeftOut:   s.leftOut(), Guessed: s.guessed(),
	}

	for _, p := range s.out.pieces {
		for _, text := range p.copies {
			if strings.HasPrefix(text, "var ") || strings.HasPrefix(text, "const ") {
				f.Values = append(f.Values, text)
			} else {
				f.Copies = append(f.Copies, text)
			}
		}
		f.HasLogger = f.HasLogger || f.HasManager || loggerUse.MatchString(p.text)
		f.HasFlags = f.HasFlags || p.effects.Has(code.DefinesGlobalFlags)
	}

	s.placeSteps(&f)
	return f
}

// flagsEnd returns how many pieces come before the flags are parsed. The manager and the webhooks come after.
func (s *slice) flagsEnd() int {
	end := 0
	for i, p := range s.out.pieces {
		if p == s.out.manager {
			break
		}
		if p.effects.Has(code.DefinesGlobalFlags) && !p.step.makesWebhooks() {
			end = i + 1
		}
	}
	return end
}

// placeSteps puts each piece in its part of the frame's main.
func (s *slice) placeSteps(f *frame) {
	flagsEnd, part := s.flagsEnd(), &f.Before
	for i, p := range s.out.pieces {
		lines := p.zeros
		switch {
		case p == s.out.manager:
			f.Scheme = p.text
		case p.step.role == constructor:
			f.Constructors = append(f.Constructors, p.text)
		default:
			lines = append(slices.Clip(lines), p.text)
		}

		text := strings.Join(append(slices.Clip(lines), ""), "\n")
		if i > 0 && s.startsParagraph(s.out.pieces[i-1], p) {
			text = "\n" + text
		}

		if i < flagsEnd {
			f.Flags += text
		} else {
			*part += text
		}
		if p == s.out.manager {
			part = &f.After
		}
	}
	f.Flags = strings.TrimSpace(f.Flags)
}

func isPflag(object types.Object) bool {
	return object.Pkg() != nil && object.Pkg().Path() == pflagPath
}

// startsParagraph sets apart steps of another kind, and those of several lines.
func (s *slice) startsParagraph(previous, p *piece) bool {
	if previous == s.out.manager || p == s.out.manager {
		return false
	}

	endsBlock := strings.HasSuffix(previous.text, "\n}") || strings.HasSuffix(previous.text, "\t}")
	endsWebhooks := previous.step.makesWebhooks() && !p.step.makesWebhooks()

	return endsBlock || endsWebhooks || isConditional(p.step.node) ||
		s.buildsScheme(previous.step) != s.buildsScheme(p.step)
}
