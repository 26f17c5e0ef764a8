package program

import (
	"bytes"
	"cmp"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/scaffold/draft"
	"github.com/unhook/unhook/internal/scaffold/program/code"
)

// Finder finds the programs of one project. It reads each module once, for all the components.
type Finder struct {
	dir     string
	modules []*module
	walked  bool
}

// NewFinder returns the finder of the project in dir.
func NewFinder(dir string) *Finder { return &Finder{dir: dir} }

// module is one of the project's Go modules.
type module struct {
	// folder is within the project, and mains are within folder.
	folder string
	mains  []string
	// admission is the text of its files that speak of admission.
	admission []byte

	// dir is its real path. source and err are what came of loading it, and are nil until then.
	dir    string
	source *code.Module
	err    error
}

var speaksOfAdmission = regexp.MustCompile(`(?i)webhook|admission`)

// findModules walks the project once. What it cannot read holds no program that could be run.
func (f *Finder) findModules() {
	if f.walked {
		return
	}
	f.walked = true

	files := os.DirFS(f.dir)
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && name != "." && (draft.FixtureFolder(name) != "" || isHidden(entry.Name())):
			return fs.SkipDir
		case entry.IsDir():
			// The project may be one folder of a module, so its top counts as one in any case.
			if _, err := fs.Stat(files, path.Join(name, "go.mod")); err == nil || name == "." {
				f.modules = append(f.modules, &module{folder: name})
			}
		case entry.Type().IsRegular() && path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go"):
			text, _ := fs.ReadFile(files, name)
			f.addFile(name, text)
		}
		return nil
	})
}

// isHidden is the go tool's rule.
func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

func (f *Finder) addFile(name string, text []byte) {
	// The walk comes to a nested module after the one around it.
	for _, m := range slices.Backward(f.modules) {
		within, isInside := strings.CutPrefix(name, m.folder+"/")
		if !isInside && m.folder != "." {
			continue
		}

		if speaksOfAdmission.Match(text) {
			m.admission = append(m.admission, text...)
		}

		syntax, _ := parser.ParseFile(token.NewFileSet(), name, text, parser.PackageClauseOnly)
		folder := "./" + path.Dir(within)
		if syntax != nil && syntax.Name.Name == "main" && !slices.Contains(m.mains, folder) {
			m.mains = append(m.mains, folder)
		}
		return
	}
}

// likelyModules returns those that may have the webhooks, the likeliest first: loading one may download much.
func (f *Finder) likelyModules(hooks []hook) []*module {
	f.findModules()

	named := map[*module]int{}
	var likely []*module
	for _, m := range f.modules {
		mentions := func(word string) bool { return word != "" && bytes.Contains(m.admission, []byte(word)) }
		for _, h := range hooks {
			if mentions(h.name) || mentions(h.path) {
				named[m]++
			}
		}
		if len(m.mains) > 0 && len(m.admission) > 0 {
			likely = append(likely, m)
		}
	}

	slices.SortStableFunc(likely, func(a, b *module) int {
		return cmp.Or(named[b]-named[a], len(b.admission)-len(a.admission))
	})
	return likely
}
