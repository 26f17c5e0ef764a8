package main_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/fixture"
)

const (
	updateFile    = "cases/kiln.yaml"
	updateAnswers = "    expect: rejected\n    errors: [{field: spec.heat, message: at most 1300}]\n"
)

func updateRead(t *testing.T, dir string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, updateFile))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestUpdateFillsInACaseAndThenRests(t *testing.T) {
	dir := kilns(t, updateFile, updateAnswers, "")
	unhook(t, dir, "check").want(t, 2, `"expect" is missing`)
	unhook(t, dir, "check", "--update").want(t, 0, "cases/kiln.yaml: updated 1 case\n", "5 pass")
	want := strings.Replace(fixture.Files()[updateFile], "message: at most", "message: must be at most", 1)
	if got := updateRead(t, dir); got != want {
		t.Fatalf("the file became:\n%s", got)
	}
	if again := unhook(t, dir, "check", "--update").want(t, 0); again.stderr != "" || updateRead(t, dir) != want {
		t.Errorf("a second update said %q", again.stderr)
	}
}

func TestUpdateLeavesADifferenceInSight(t *testing.T) {
	dir := kilns(t, "unhook.yaml", "kilnhook,", "kilnhook, --max-heat=2000,")
	unhook(t, dir, "check", "--update").want(t, 1, "updated 1 case", "cel rejects what webhook accepts")
	unhook(t, dir, "check").want(t, 1, "cel rejects what webhook accepts")
}

func TestUpdateWritesNothingThatItCannotTrust(t *testing.T) {
	for name, example := range map[string]struct {
		edits []string
		code  int
		want  string
	}{
		"a broken webhook":     {[]string{"unhook.yaml", "kilnhook,", "kilnhook, --fault=garbage,", updateFile, updateAnswers, ""}, 2, "gave no answer"},
		"an unreached webhook": {[]string{"webhook.yaml", "[kilns]", "[ovens]"}, 2, "the baseline's answers cannot be trusted"},
		"a typo":               {[]string{updateFile, "heat: 1301}}\n" + updateAnswers, "het: 1301}}\n"}, 1, "the case still lacks expect, since the object could not be decoded"},
		"a file saved meanwhile": {
			[]string{updateFile, updateAnswers, "", "unhook.yaml", "[crd.yaml]", `[{command: [sh, -c, "echo '  status: {}' >> cases/_base.yaml; cat crd.yaml"]}]`},
			2, "the cases changed during the run",
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := kilns(t, example.edits...)
			before := updateRead(t, dir)
			if unhook(t, dir, "check", "--update").want(t, example.code, example.want); updateRead(t, dir) != before {
				t.Errorf("the file became:\n%s", updateRead(t, dir))
			}
		})
	}
}

func TestUpdateOnAFullDiskLosesNothing(t *testing.T) {
	dir := kilns(t, updateFile, updateAnswers, strings.Repeat("# ash\n", 50_000))
	before := updateRead(t, dir)
	cmd := exec.Command("sh", "-c", "ulimit -f 100 && exec unhook check --update")
	cmd.Dir = dir
	finish(t, cmd).want(t, 2, "cases/kiln.yaml was not written", "5 cases")
	if left, _ := os.ReadDir(filepath.Join(dir, "cases")); updateRead(t, dir) != before || len(left) != 2 {
		t.Errorf("the file changed, or the folder: %v", left)
	}
}
