package program

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/unhook/unhook/internal/scaffold/draft"
	"github.com/unhook/unhook/internal/scaffold/program/code"
	"github.com/unhook/unhook/internal/scaffold/program/hookmain"
	"github.com/unhook/unhook/internal/scaffold/shipped"
	"github.com/unhook/unhook/internal/scaffold/workload"
	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// start works out how a chosen program is started.
type start struct {
	candidate
	// files is the folder for the component's, within the project.
	files     string
	component shipped.Component
	deployed  workload.Workload
	notes     *draft.Notes
}

func (s start) program() (_ Program, err error) {
	// Code that does not compile can have any shape, and the rest of the suite is of use without its program.
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%s could not be read; see that it builds (%v)", s.place(), fault)
		}
	}()

	hooks := hooksOf(s.component)
	if s.score(hooks) == 0 {
		s.notes.Guess("%s has the webhooks of %s, though its code names none of their paths",
			s.place(), s.component.Folder)
	}

	// unhook waits for knative to fill in every registration.
	for _, h := range hooks {
		if s.effects.Has(code.Admits) && s.score(hooks) > 0 && !s.serves(h) {
			s.notes.Guess("%s serves %s, though its code does not name it; if not, the suite will not start",
				s.place(), h.name)
		}
	}

	var cannotPart error
	if s.effects.Has(byFramework) {
		found, err := s.webhooksAlone()
		if err == nil {
			return found, nil
		}
		cannotPart = fmt.Errorf(", and no main could be written for its webhooks alone: %w", err)
	}

	danger := ""
	switch {
	case s.effects.Has(code.CallsCloud):
		danger = "calls a cloud"
	case s.effects.Has(code.Controls):
		danger = "runs controllers"
	default:
		return s.whole()
	}
	return Program{}, fmt.Errorf("%s %s%w", s.place(), danger,
		cmp.Or(cannotPart, errors.New(". Write a main that serves only its webhooks")))
}

// webhooksAlone returns a new main. It is in the operator's module, to have its versions and its internal packages.
func (s start) webhooksAlone() (Program, error) {
	folder := path.Join(s.files, "webhook")
	options := hookmain.Options{
		ImportPath:    path.Join(strings.TrimSuffix(s.main.PkgPath, "/"+s.within), folder),
		InOtherModule: s.isInOtherModule(folder),
		Service:       s.deployed.Service, Converts: len(s.conversionPaths()) > 0, Where: s.where,
	}
	main, err := hookmain.Write(s.source, s.main, options)
	if err != nil {
		return Program{}, err
	}

	file := draft.File{Path: path.Join(s.folder, folder, "main.go"), Content: main.Text}
	s.notes.Find("the webhooks in %s; %s serves them alone", s.place(), file.Path)
	for _, line := range main.LeftOut {
		s.notes.LeaveOut("%s", line)
	}
	for _, line := range main.Guessed {
		s.notes.Guess("%s", line)
	}

	if options.InOtherModule {
		folder += "/main.go"
	}
	settings := s.settings(main.Steps, s.deployed.ForMain)
	found := Program{
		Command: s.goRun(folder, settings.Args...), Env: withVariable(settings.Env, hookmain.PortVariable, "$(PORT)"),
		Files: append(settings.Files, file), NeedsCluster: s.examine(main.Reach),
	}
	if len(main.Modules) > 1 {
		for _, module := range main.Modules {
			found.Source = append(found.Source, module.Path+"/...")
		}
	}

	if main.IsKnative {
		found.NeedsCluster = "knative writes its own registrations"
		found.Env = withVariable(found.Env, "SYSTEM_NAMESPACE", s.deployed.Namespace)
	} else {
		found.Env[hookmain.CertDirVariable] = "$(CERT_DIR)"
		found.Converts = s.converts()
		found.NeedsCluster = cmp.Or(found.NeedsCluster, s.startNeedsCluster())
	}

	return found, nil
}

// whole returns the project's own program.
func (s start) whole() (Program, error) {
	settings := s.settings(s.ownCode(), s.deployed.ForProgram)
	if settings.Obstacle != "" {
		return Program{}, fmt.Errorf("%s cannot be run as it is", s.place()) // the notes have the obstacle
	}
	s.notes.Find("the webhook's own program, in %s", s.place())

	found := Program{
		Command: s.goRun(s.within, settings.Args...), Env: settings.Env, Port: settings.Port, Files: settings.Files,
		NeedsCluster: s.examine(s.source.Reach(s.body())), Converts: s.converts() && !s.effects.Has(code.Admits),
	}
	if s.effects.Has(code.Manages) || webhook.NeedsCluster(&spec.Webhook{Command: found.Command, Env: found.Env}) {
		found.NeedsCluster = cmp.Or(found.NeedsCluster, "it is given a cluster as it starts")
	}
	return found, nil
}

// settings returns what the Deployment gives the flags and variables that some code reads.
func (s start) settings(
	nodes []ast.Node, from func([]workload.Flag, string, string, *draft.Notes) workload.Settings,
) workload.Settings {
	flags := s.source.Flags(nodes...)
	settings := from(flags, s.files, s.folder, s.notes)

	if s.source.Constants(nodes...)[namespaceFile] {
		return s.withNamespace(settings, flags)
	}
	return settings
}

// ownCode returns where the program's flags are defined: in main's package or, for
// a subcommand, in the files and packages of its name. Another's flags would be refused.
func (s start) ownCode() []ast.Node {
	var all, named []ast.Node
	for p := range packages.Postorder([]*packages.Package{s.main}) {
		for _, file := range p.Syntax {
			name := strings.TrimSuffix(filepath.Base(s.source.Fset.Position(file.Pos()).Filename), ".go")
			isNamed := slices.Contains(s.deployed.Subcommand, name) || slices.Contains(s.deployed.Subcommand, p.Name)

			if isNamed && s.source.IsOwn(file.Pos()) {
				named = append(named, file)
			} else if p == s.main {
				all = append(all, file)
			}
		}
	}

	if len(named) > 0 {
		return named
	}
	return all
}

func (s start) goRun(target string, arguments ...string) []string {
	command := []string{"go", "run"}
	if s.folder != "." {
		command = append(command, "-C", s.folder)
	}
	return slices.Concat(command, []string{dotted(target)}, arguments)
}

func (s start) isInOtherModule(folder string) bool {
	for ; folder != "."; folder = path.Dir(folder) {
		if _, err := os.Stat(filepath.Join(s.dir, folder, "go.mod")); err == nil {
			return true
		}
	}
	return false
}
