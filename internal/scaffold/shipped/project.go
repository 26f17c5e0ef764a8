package shipped

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest/kustomize"
	"github.com/unhook/unhook/internal/scaffold/draft"
	"github.com/unhook/unhook/internal/source"
)

// ownFolder has what init writes, which is made from what is shipped.
const ownFolder = "test/admission"

// project is what lies in a folder. Its paths are within root, with slashes.
type project struct {
	root  string
	notes *draft.Notes

	// files are those that look like manifests, in the order of their names.
	files []*file
	// goFiles are the Go sources, less the tests.
	goFiles []string
	// charts are the folders of those that are no part of another.
	charts         []string
	kustomizations []*kustomization

	// rendered has each chart, kustomization and folder that was tried, and is nil for those in failures.
	rendered map[origin]*rendering
	failures []failure
}

// survey walks a project, and renders nothing yet.
func survey(dir string, notes *draft.Notes) (*project, error) {
	root, err := filepath.Abs(dir)
	if err == nil {
		root, err = filepath.EvalSymlinks(root) // as kustomize names its files
	}
	if err != nil {
		return nil, err
	}

	p := &project{root: root, notes: notes, rendered: map[origin]*rendering{}}
	var kustomized []string

	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && name == ".":
			return err
		case err != nil:
			notes.LeaveOut("%s: it could not be read", name)
		case entry.IsDir() && isNeverRead(name):
			return fs.SkipDir
		case entry.IsDir():
			if p.isFile(path.Join(name, "Chart.yaml")) && p.chartOf(name) == "" {
				p.charts = append(p.charts, name)
			}
		case !p.isFile(name): // reading a pipe could wait for ever
		case kustomize.HasName(name):
			kustomized = append(kustomized, path.Dir(name))
		case mayHoldManifests(name):
			p.addFile(name)
		case path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go"):
			p.goFiles = append(p.goFiles, name)
		}
		return nil
	})

	for _, folder := range lists.Distinct(kustomized) {
		p.addKustomization(folder)
	}
	return p, err
}

func isNeverRead(folder string) bool {
	name := path.Base(folder)
	isHidden := strings.HasPrefix(name, ".") && folder != "."
	isForeign := slices.Contains([]string{"vendor", "node_modules", "testdata", "bin"}, name)
	return isHidden || isForeign || strings.HasSuffix("/"+folder, "/"+ownFolder)
}

// mayHoldManifests also knows templates, such as webhook.yaml.j2, since a registration in one must not be missed.
func mayHoldManifests(name string) bool {
	extension := path.Ext(name)
	isTemplate := slices.Contains([]string{".tpl", ".tmpl", ".gotmpl", ".template", ".j2", ".in"}, extension)
	return source.IsData(name) || isTemplate
}

func (p *project) addFile(name string) {
	text := p.text(name)
	if holds := glance(text); holds != 0 {
		p.files = append(p.files, &file{name: name, holds: holds, standing: standingOf(name, holds)})
	}
}

// chartOf returns the chart that a file or a folder is a part of, or "".
func (p *project) chartOf(name string) string {
	for _, chart := range p.charts {
		for _, folder := range []string{"templates", "charts", "crds"} {
			if isWithin(name, path.Join(chart, folder)) {
				return chart
			}
		}
	}
	return ""
}

func (p *project) path(name string) string { return filepath.Join(p.root, filepath.FromSlash(name)) }

// within is the inverse of path.
func (p *project) within(name string) string {
	relative, _ := filepath.Rel(p.root, name) // both are absolute
	return filepath.ToSlash(relative)
}

func (p *project) isFile(name string) bool {
	info, err := os.Stat(p.path(name))
	return err == nil && info.Mode().IsRegular()
}

// folderOf returns a file's folder, or a folder itself.
func (p *project) folderOf(name string) string {
	if p.isFile(name) {
		return path.Dir(name)
	}
	return name
}

// text is empty for a file that cannot be read.
func (p *project) text(name string) string {
	content, err := source.ReadFile(p.path(name))
	if err != nil {
		p.notes.LeaveOut("%s: it could not be read", name)
	}
	return string(content)
}

// mentions reports whether a file has any of these words.
func (p *project) mentions(f *file, words []string) bool {
	text := p.text(f.name)
	return slices.ContainsFunc(words, func(word string) bool { return word != "" && strings.Contains(text, word) })
}

func isWithin(name, folder string) bool {
	return folder == "." || name == folder || strings.HasPrefix(name, folder+"/")
}

// commonFolder returns the innermost folder that has both.
func commonFolder(a, b string) string {
	for !isWithin(b, a) {
		a = path.Dir(a)
	}
	return a
}

// nearness is the depth of the folder that has both.
func nearness(a, b string) int {
	if common := commonFolder(a, b); common != "." {
		return 1 + strings.Count(common, "/")
	}
	return 0
}
