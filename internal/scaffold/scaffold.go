// Package scaffold writes a project's first suites. It is `unhook init`.
//
// Package shipped finds the project's components, each with its CRDs and registrations. Package program says how a
// component's webhook is started, and package samples finds objects for its cases. This package makes a suite of
// those for each component: the baseline is the webhook with a frozen copy of what is shipped, and the candidate
// is the project's own files without the registrations.
package scaffold

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/scaffold/draft"
	"github.com/unhook/unhook/internal/scaffold/program"
	"github.com/unhook/unhook/internal/scaffold/samples"
	"github.com/unhook/unhook/internal/scaffold/shipped"
	"github.com/unhook/unhook/spec"
)

// Where the files go. The first two are within the project, and the others within a suite's folder.
const (
	firstSuiteFile  = "unhook.yaml"
	admissionFolder = "test/admission"

	baselineFile = "baseline.yaml"
	casesFolder  = "cases"
	leftOutFile  = "left-out.txt"
)

// Summary is what there is to tell the user, in lines.
type Summary struct {
	draft.Notes
	Wrote []string
}

// project is what the suites of one project share.
type project struct {
	dir string
	// engine tells which objects the CRDs accept.
	engine   spec.Engine
	programs *program.Finder
	samples  samples.ByKind
	suites   []*suite
	// notes are about the project as a whole. Each suite has its own too.
	notes draft.Notes
}

// Write writes the suites for the project in dir. If any file is in the way, it
// writes none. engine tells which samples the CRDs accept.
func Write(ctx context.Context, dir string, engine spec.Engine) (Summary, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return Summary{}, fmt.Errorf("%s is not a folder; name the project's", dir)
	}

	err := checkVacant(dir, firstSuiteFile, "unhook.yml", "unhook.json", path.Join(admissionFolder, baselineFile))
	if err != nil {
		return Summary{}, err
	}

	p := &project{dir: dir, engine: engine, programs: program.NewFinder(dir)}
	components, err := shipped.Find(ctx, dir, &p.notes)
	if err != nil {
		return Summary{}, err
	}

	p.suites = suitesFor(components)
	if err := checkVacant(dir, lists.Map(p.suites, func(s *suite) string { return s.file })...); err != nil {
		return Summary{}, err
	}
	p.samples = samples.Find(os.DirFS(dir), kindsOf(components))

	var files []draft.File
	var failures []error
	for _, s := range p.suites {
		drafted, err := p.draft(ctx, s)
		if err != nil {
			drafted, failures = []draft.File{s.placeholder(err)}, append(failures, err)
		}
		files = append(files, drafted...)
	}
	if len(failures) == len(p.suites) || ctx.Err() != nil {
		return Summary{}, cmp.Or(ctx.Err(), errors.Join(failures...))
	}

	if err := createAll(dir, files); err != nil {
		return Summary{}, err
	}
	return Summary{Notes: p.allNotes(), Wrote: describeFiles(dir, files)}, nil
}

// suitesFor gives each component a place. The first is the one that plain `unhook check` runs.
func suitesFor(components []shipped.Component) []*suite {
	var suites []*suite
	for i, component := range components {
		s := &suite{component: component, file: firstSuiteFile, folder: admissionFolder}
		if len(components) > 1 {
			s.folder = path.Join(admissionFolder, component.Name)
		}
		if i > 0 {
			s.file = "unhook-" + component.Name + ".yaml"
		}
		suites = append(suites, s)
	}
	return suites
}

func kindsOf(components []shipped.Component) []schema.GroupKind {
	var kinds []schema.GroupKind
	for _, component := range components {
		for _, crd := range lists.Filter(component.Objects, shipped.IsCRD) {
			definition := crd.Node.Get("spec")
			kinds = append(kinds, schema.GroupKind{
				Group: definition.Get("group").Text(), Kind: definition.Get("names", "kind").Text(),
			})
		}
	}
	return lists.Distinct(kinds)
}

// allNotes joins the project's notes and those of its suites, and ends with the commands to run.
func (p *project) allNotes() draft.Notes {
	all := p.notes
	for _, s := range p.suites {
		join := func(lines, more []string) []string {
			if len(p.suites) > 1 {
				more = lists.Map(more, func(line string) string { return s.component.Name + ": " + line })
			}
			return lists.Distinct(slices.Concat(lines, more))
		}

		all.Found, all.LeftOut = join(all.Found, s.notes.Found), join(all.LeftOut, s.notes.LeftOut)
		all.Guessed, all.Next = join(all.Guessed, s.notes.Guessed), join(all.Next, s.notes.Next)
	}

	if slices.ContainsFunc(p.suites, (*suite).isRunnable) {
		all.Advise("Read the webhook's command in the suite. It will run as you, with no sandbox.")
	}

	argument := ""
	if p.dir != "." {
		argument = " " + shellWord(p.dir)
	}
	if p.suites[0].hasWebhook() {
		all.Advise("Run `unhook check%s`, and then `unhook hunt%[1]s` to see what only the webhook does.", argument)
	} else {
		all.Advise("Run `unhook check%s`, and add a case for each rule to %s.", argument, p.suites[0].path(casesFolder))
	}

	if len(p.suites) > 1 {
		all.Advise("Do so for each suite, as in `unhook check %s`. A pass speaks for one component.",
			shellWord(filepath.Join(p.dir, p.suites[1].file)))
	}
	return all
}

// shellWord quotes a path that a shell would take apart.
func shellWord(name string) string {
	if !strings.ContainsAny(name, " \t'\"$&;()<>|*?#") {
		return name
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}
