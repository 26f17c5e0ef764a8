package scan_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/gosource/scan"
)

// program returns a webhook that refuses by a rule of its own, on line 13, and with the error of an expression.
func program(imports, expression string) string {
	return `package main

import ("errors"; ` + imports + `)

type response struct {
	UID     string
	Allowed bool
	Status  struct{ Message string }
}

func check(name string) error {
	if name == "" {
		return errors.New("own rule")
	}
	return ` + expression + `
}

func main() { serve() }

func serve() {
	var answer response
	if err := check(answer.UID); err != nil {
		answer.Status.Message = err.Error()
	}
}
`
}

func library(name string) string {
	return "package " + name + "\n\nimport \"errors\"\n\nfunc Check(name string) error {\n\tif name == \"x\" {\n" +
		"\t\treturn errors.New(\"rule of " + name + "\")\n\t}\n\treturn nil\n}\n"
}

// modules are a program with a package of its own, one that it does not import, and a library.
func modules() map[string]string {
	return map[string]string{
		"app/go.mod": "module example.com/app\n\ngo 1.22\n\nrequire example.com/lib v0.0.0\n\n" +
			"replace example.com/lib => ../lib\n",
		"app/cmd/main.go": program(`"example.com/app/internal/inner"; "example.com/lib"`,
			"errors.Join(inner.Check(name), lib.Check(name))"),
		"app/internal/inner/inner.go": library("inner"),
		"app/unused/unused.go":        library("unused"),
		"lib/go.mod":                  "module example.com/lib\n\ngo 1.22\n",
		"lib/lib.go":                  library("lib"),
	}
}

func write(t *testing.T, files map[string]string) string {
	t.Helper()

	root := filepath.Join(t.TempDir(), "with a space")
	for name, text := range files {
		path := filepath.Join(root, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
		if err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// expect holds a catalog against lines such as "main.go:13 own rule" and "main.go:15 to example.com/lib".
func expect(t *testing.T, catalog *gosource.Catalog, want ...string) {
	t.Helper()

	var got []string
	for _, rejection := range catalog.Rejections {
		got = append(got, at(rejection.File, rejection.Line)+" "+rejection.Message)

		text, err := os.ReadFile(rejection.File)
		if err != nil || catalog.Files[rejection.File] != string(text) {
			t.Errorf("Files does not have %s as it is on disk (%v)", rejection.File, err)
		}
	}
	for _, handoff := range catalog.Handoffs {
		got = append(got, at(handoff.File, handoff.Line)+" to "+handoff.To)
	}

	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the catalog differs (-want +got):\n%s", diff)
	}
}

const (
	own     = "main.go:13 own rule"
	inner   = "inner.go:7 rule of inner"
	lib     = "lib.go:7 rule of lib"
	toInner = "main.go:15 to example.com/app/internal/inner"
	toLib   = "main.go:15 to example.com/lib"
)

func TestPatternsChooseThePackages(t *testing.T) {
	app := filepath.Join(write(t, modules()), "app")

	for pattern, want := range map[string][]string{
		gosource.MainModule:   {own, inner, toLib},
		"./...":               {own, inner, toLib},
		"./internal/...":      {inner},
		"./cmd":               {own, toInner, toLib},
		"example.com/lib/...": {lib},
		"../lib":              {lib},
		"example.com/...":     {own, inner, lib},
	} {
		t.Run(pattern, func(t *testing.T) { expect(t, read(t, command(app, "./cmd"), pattern), want...) })
	}
}

func TestAPatternMustMatchAPackageOfTheProgram(t *testing.T) {
	app := filepath.Join(write(t, modules()), "app")

	for _, pattern := range []string{"./unused", "./missing/...", "example.com/li", "errors"} {
		_, err := scan.Read(t.Context(), command(app, "./cmd"), []string{"./cmd", pattern})
		if !errors.Is(err, scan.ErrNoPackage) || !strings.Contains(fmt.Sprint(err), pattern) {
			t.Errorf("for %s, got %v; want ErrNoPackage, with the pattern", pattern, err)
		}
	}
}

func TestTheMainModuleOfAWorkspaceIsThePrograms(t *testing.T) {
	files := modules()
	files["go.work"] = "go 1.22\n\nuse (\n\t./app\n\t./lib\n)\n"

	expect(t, read(t, command(write(t, files), "./app/cmd"), gosource.MainModule), own, inner, toLib)
}

func TestAVendoredLibraryIsReadOnlyByItsImportPath(t *testing.T) {
	app := filepath.Join(write(t, modules()), "app")
	if output, err := exec.Command("go", "-C", app, "mod", "vendor").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}

	expect(t, read(t, command(app, "./cmd"), "./..."), own, inner, toLib)
	expect(t, read(t, command(app, "./cmd"), "example.com/lib"), lib)
}

func TestAFolderMayBeReachedByASymlink(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(write(t, modules()), link); err != nil {
		t.Fatal(err)
	}

	expect(t, read(t, command(filepath.Join(link, "app"), "./cmd"), "./internal/..."), inner)
}

func TestFilesAreReadAsPeopleSaveThem(t *testing.T) {
	plain := program("", "nil")

	for name, text := range map[string]string{
		"plain":            plain,
		"CRLF and a mark":  "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"a line directive": strings.Replace(plain, "\n\nfunc check", "\n//line other.y:100\nfunc check", 1),
	} {
		t.Run(name, func(t *testing.T) {
			dir := write(t, map[string]string{"main.go": text})
			catalog := read(t, command(dir, "main.go"), gosource.MainModule)
			expect(t, catalog, own)

			want := gosource.Place{
				Package: "command-line-arguments", File: catalog.Rejections[0].File,
				Line: 13, Column: 10, Function: "check",
			}
			if got := catalog.Rejections[0].Place; got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

func TestBuildFlagsChooseTheFiles(t *testing.T) {
	tagged := command(write(t, map[string]string{
		"go.mod":  "module example.com/app\n\ngo 1.22\n",
		"main.go": program("", "Check(name)"),
		"lax.go":  "//go:build !strict\n\npackage main\n\nfunc Check(string) error { return nil }\n",
		"rule.go": "//go:build strict\n\n" + library("main"),
	}), ".")
	expect(t, read(t, tagged, gosource.MainModule), own)

	tagged.Flags = []string{"-tags=strict"}
	expect(t, read(t, tagged, gosource.MainModule), own, "rule.go:9 rule of main")
}

func TestGoModIsNeverWritten(t *testing.T) {
	files := modules()
	files["app/go.mod"] = "module example.com/app\n\ngo 1.22\n\nreplace example.com/lib => ../lib\n"
	app := filepath.Join(write(t, files), "app")

	byFlag, byEnvironment := command(app, "./cmd"), command(app, "./cmd")
	byFlag.Flags = []string{"-mod=mod"}
	byEnvironment.Env = append(byEnvironment.Env, "GOFLAGS=-mod=mod")

	for _, c := range []gosource.Command{byFlag, byEnvironment} {
		if _, err := scan.Read(t.Context(), c, []string{gosource.MainModule}); err == nil {
			t.Error("a module that lacks a requirement was read")
		}
		if text, _ := os.ReadFile(filepath.Join(app, "go.mod")); string(text) != files["app/go.mod"] {
			t.Fatalf("go.mod became:\n%s", text)
		}
	}
}

func TestAProgramThatDoesNotCompileIsAnError(t *testing.T) {
	dir := write(t, map[string]string{"main.go": program("", "undefined")})

	_, err := scan.Read(t.Context(), command(dir, "main.go"), []string{gosource.MainModule})
	if !strings.Contains(fmt.Sprint(err), "main.go:15") {
		t.Errorf("got %v, want the compiler's error", err)
	}
}

func TestReadStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()

	_, err := scan.Read(ctx, command("testdata/errors", "."), []string{gosource.MainModule})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want it canceled", err)
	}
}
