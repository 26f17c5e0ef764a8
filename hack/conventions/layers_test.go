package conventions_test

import (
	"errors"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	root   = "../.."
	module = "github.com/unhook/unhook/"
)

// layer is a group of packages. A pattern that ends in /... takes in those beneath it.
type layer struct {
	name     string
	patterns []string
}

// layers go from the bottom up. A package may import its own layer and those below.
var layers = []layer{
	{"the ground", []string{
		"internal/atomicfile", "internal/cachedir", "internal/celexpr/...", "internal/crdschema/...",
		"internal/dump", "internal/format", "internal/gosource/...", "internal/jsonval", "internal/limited",
		"internal/lists", "internal/parallel", "internal/proc", "internal/safetext", "internal/source/...",
		"internal/builtin", "internal/pace", "internal/subresource", "internal/wildcard", "internal/wording",
	}},
	{"the core", []string{"spec"}},
	{"what engines and features share", []string{
		"internal/admit/...", "internal/casefile/...", "internal/document/...", "internal/manifest/...",
		"internal/variant", "internal/webhook/...",
	}},
	{"engines and reports", []string{"envtest/...", "spec/inprocess/...", "spec/matrix", "spec/report/..."}},
	{"features", []string{
		"spec/audit/...", "internal/audit", "spec/cover/...", "spec/hunt/...", "spec/update/...",
		"spec/specginkgo", "spec/spectest", "spec/typed", "internal/adapter", "internal/scaffold/...",
	}},
	{"commands and what tests share", []string{
		"hack/...", "corpus/...", "internal/bench", "internal/enginetest", "internal/fixture/...",
	}},
}

// apis stands apart from the layers: it is what unhook is tried on.
const apis = "apis/..."

func matches(pattern, pkg string) bool {
	tree, isTree := strings.CutSuffix(pattern, "/...")
	return pkg == tree || isTree && strings.HasPrefix(pkg, tree+"/")
}

// layerOf returns an index of layers, or -1.
func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(l layer) bool {
		return slices.ContainsFunc(l.patterns, func(pattern string) bool { return matches(pattern, pkg) })
	})
}

// checkPackage judges a package, named from the module's root, by its full import paths.
func checkPackage(pkg string, imports []string) error {
	if layerOf(pkg) < 0 && !matches(apis, pkg) {
		return fmt.Errorf("%s has no layer; give it one in hack/conventions/layers_test.go", pkg)
	}

	var errs []error
	for _, importPath := range imports {
		imported, isOurs := strings.CutPrefix(importPath, module)

		switch {
		case strings.HasPrefix(importPath, "github.com/onsi/") && pkg != "spec/specginkgo":
			errs = append(errs, fmt.Errorf("%s imports %s; only spec/specginkgo may", pkg, importPath))
		case !isOurs:
		case matches(apis, pkg) != matches(apis, imported):
			errs = append(errs, fmt.Errorf("%s imports %s; apis and the rest must stay apart", pkg, imported))
		case layerOf(imported) > layerOf(pkg):
			errs = append(errs, fmt.Errorf("%s (%s) imports %s (%s), which is above it",
				pkg, layers[layerOf(pkg)].name, imported, layers[layerOf(imported)].name))
		}
	}

	return errors.Join(errs...)
}

// packages returns what `go list ./...` would, by folder. It reads the files itself,
// since the test cache does not see what a child process reads.
func packages(t *testing.T) map[string]*build.Package {
	t.Helper()

	found := map[string]*build.Package{}
	err := fs.WalkDir(os.DirFS(root), ".", func(folder string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if folder != "." && isOutsideModule(folder) {
			return fs.SkipDir
		}

		pkg, err := build.ImportDir(filepath.Join(root, folder), 0)
		if _, hasNoGo := errors.AsType[*build.NoGoError](err); hasNoGo {
			return nil
		}
		found[folder] = pkg

		return err
	})
	if err != nil || found["spec"] == nil {
		t.Fatalf("got %d packages and %v, want spec among them", len(found), err)
	}

	return found
}

func isOutsideModule(folder string) bool {
	name := path.Base(folder)
	_, err := os.Stat(filepath.Join(root, folder, "go.mod"))

	return err == nil || name == "testdata" || strings.HasPrefix(name, ".")
}

// Tests may import what they like: they try a package through the layers above it.
func TestNoPackageImportsALayerAboveIt(t *testing.T) {
	for folder, pkg := range packages(t) {
		if err := checkPackage(folder, pkg.Imports); err != nil {
			t.Error(err)
		}
	}
}

func TestWhatTheLayersRefuse(t *testing.T) {
	for _, test := range []struct{ name, pkg, imported, want string }{
		{"the ground imports the core", "internal/jsonval", module + "spec", "which is above it"},
		{"the core imports an engine", "spec", module + "envtest", "which is above it"},
		{"the core imports Ginkgo", "spec", "github.com/onsi/ginkgo/v2", "only spec/specginkgo may"},
		{"apis imports the ground", "apis/webhook", module + "internal/lists", "must stay apart"},
		{"a feature imports apis", "spec/hunt", module + "apis/webhook", "must stay apart"},
		{"a new package", "internal/new", "fmt", "has no layer"},
		{"a new package beneath the core", "spec/new", "fmt", "has no layer"},
	} {
		t.Run(test.name, func(t *testing.T) {
			err := checkPackage(test.pkg, []string{test.imported})
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want an error with %q", err, test.want)
			}
		})
	}
}

// `go install` refuses a module that has one.
func TestGoModHasNoReplace(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		t.Fatal(err)
	}

	if strings.Contains(string(text), "\nreplace") {
		t.Error("go.mod has a replace; move what needs it into a module of its own")
	}
}
