package main_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/unhook/unhook/internal/fixture"
)

// TestScript runs testdata/script. Beside the commands of package testscript, a script has these:
//
//	project NAME...         writes, or restores, the files of these projects:
//	                          kilns         internal/fixture/project
//	                          mailroom      the example operator with cases.yaml; its program is then on PATH
//	                          module        the example operator, as a Go module
//	                          chart         the example operator, as a Helm chart
//	                          any other     that folder of testdata
//	replace FILE OLD NEW    replaces the first OLD, which must be there; \n stands for a line end
//	exits N PROGRAM ARG...  is exec for a program that must end with status N
//	refuses PROGRAM ARG...  is exits 2, and no file may change, appear or go
//
// $REPO is the root of the repository. To run one script: go test ./hack/unhook -run Script/NAME
func TestScript(t *testing.T) {
	t.Parallel()

	params := scriptParams()
	params.Dir = "testdata/script"
	testscript.Run(t, params)
}

func scriptParams() testscript.Params {
	return testscript.Params{
		Setup:               inheritEnvironment,
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"project": scriptCommand(1, projectCommand),
			"replace": scriptCommand(3, replaceCommand),
			"exits":   scriptCommand(2, exitsCommand),
			"refuses": scriptCommand(1, refusesCommand),
		},
	}
}

// inheritEnvironment lets a script find the user's caches of servers, tools and Go builds.
func inheritEnvironment(env *testscript.Env) error {
	root, err := filepath.Abs(repoRoot)
	env.Vars = append(os.Environ(), "WORK="+env.WorkDir, "REPO="+root)

	return err
}

// scriptCommand adapts a command that cannot be negated, and takes at least minArgs arguments.
func scriptCommand(
	minArgs int, run func(*testscript.TestScript, []string),
) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < minArgs {
			ts.Fatalf("this command takes no !, and at least %d arguments", minArgs)
		}
		run(ts, args)
	}
}

func projectCommand(ts *testscript.TestScript, names []string) {
	for _, name := range names {
		project, err := namedProject(name)
		ts.Check(err)
		ts.Check(project.writeTo(ts.MkAbs(".")))
	}
}

func namedProject(name string) (files, error) {
	switch name {
	case "kilns":
		return fixture.Files(), nil
	case "mailroom":
		return wiredMailroom()
	case "module":
		return mailroomModule(), nil
	case "chart":
		return mailroomChart(), nil
	default:
		return readFiles(filepath.Join("testdata", name))
	}
}

func replaceCommand(ts *testscript.TestScript, args []string) {
	if len(args) != 3 {
		ts.Fatalf("usage: replace FILE OLD NEW")
	}

	unescape := strings.NewReplacer(`\n`, "\n", `\\`, `\`).Replace
	content, err := edit{args[0], unescape(args[1]), unescape(args[2])}.apply(ts.ReadFile(args[0]))
	ts.Check(err)

	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(content), 0o644))
}

// exitsCommand exists because "! exec" cannot tell a difference (1) from a run that proves nothing (2).
func exitsCommand(ts *testscript.TestScript, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)

	got, err := exitStatus(ts.Exec(args[1], args[2:]...))
	ts.Check(err)

	if got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
}

func refusesCommand(ts *testscript.TestScript, args []string) {
	before, err := readFiles(ts.Getenv("WORK"))
	ts.Check(err)

	exitsCommand(ts, append([]string{"2"}, args...))

	after, err := readFiles(ts.Getenv("WORK"))
	ts.Check(err)

	if diff := cmp.Diff(before, after); diff != "" {
		ts.Fatalf("files changed (-before +after):\n%s", diff)
	}
}
