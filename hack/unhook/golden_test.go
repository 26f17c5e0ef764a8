package main_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var rewriteGolden = flag.Bool("rewrite-golden", false, "write what the command prints into testdata/golden")

// Edits of the fixture, as kilns takes them.
var (
	looserRule   = []string{"crd.yaml", "self <= 1300", "self <= 1400"}
	stricterRule = []string{"crd.yaml", "self <= 1300", "self <= 1200"}
	crashingRule = []string{"policy.yaml", "object.spec.?heat.orValue(0)", "object.spec.heat"}
	warningOnly  = []string{"policy.yaml", "[Deny]", "[Warn]"}
	deadWebhook  = []string{"unhook.yaml", "kilnhook,", "kilnhook, --fault=garbage,"}
	badPolicy    = []string{"policy.yaml", "validations:", "misspelt:"}
	dangling     = []string{"unhook.yaml", "[crd.yaml]", "[crd.yaml, webhook.yaml]"}
	noAnswer     = []string{updateFile, updateAnswers, ""}
	typo         = []string{updateFile, "heat: 1301}}\n" + updateAnswers, "het: 1301}}\n"}
	otherDefault = []string{"unhook.yaml", "[crd.yaml]", `[{command: [sed, "s/default: 3/default: 4/", crd.yaml]}]`}
	withGaps     = []string{"unhook.yaml", "targets:", `gaps:
  - {target: cel, kind: verdict, field: spec.heat, message: at most, reason: Hotter kilns are fine.}
  - {target: policy, kind: stored, field: spec.shelves, reason: This one is stale.}
targets:`}
	withWaiver = []string{"unhook.yaml", "targets:", "waivers: [{path: spec.fuel, reason: Any fuel burns.}]\ntargets:"}
)

const goldenExport = `apiVersion: pottery.example.com/v1
kind: Kiln
metadata: {name: cool}
spec: {fuel: gas}
---
apiVersion: pottery.example.com/v1
kind: Kiln
metadata: {name: hot, uid: 5e1f, finalizers: [pottery.example.com/cool-down]}
spec: {fuel: wood, heat: 1250, shelves: 1}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: glazes}
`

// TestGolden pins what each command prints and writes, in every format. After a
// change that is meant, run it with -rewrite-golden and read the diff.
func TestGolden(t *testing.T) {
	t.Parallel()

	for _, test := range []struct {
		name, args string
		edits      []string
		writes     string
	}{
		{name: "check-pass", args: "check"},
		{name: "check-partial", args: "check --run heat --shard 1/2"},
		{name: "check-against", args: "check --against crd.yaml", edits: looserRule},
		{name: "check-looser", args: "check", edits: looserRule},
		{name: "check-crash", args: "check", edits: crashingRule},
		{name: "check-warnings", args: "check", edits: warningOnly},
		{name: "check-stored", args: "check", edits: otherDefault},
		{name: "check-gaps", args: "check --verbose", edits: slices.Concat(looserRule, withGaps)},
		{name: "check-dead", args: "check", edits: deadWebhook},
		{name: "check-broken", args: "check --output json", edits: badPolicy},
		{name: "check-dangling", args: "check", edits: dangling},
		{name: "update", args: "check --update", edits: noAnswer, writes: updateFile},
		{name: "update-typo", args: "check --update", edits: typo},
		{name: "matrix", args: "check --kubernetes 1.25,1.34", edits: withGaps},
		{name: "record", args: "record --to answers.json", writes: "answers.json"},
		{name: "audit", args: "audit -f export.yaml"},
		{name: "audit-refused", args: "audit -f export.yaml --write found.yaml", edits: stricterRule, writes: "found.yaml"},
		{name: "hunt-pass", args: "hunt --tries 100"},
		{name: "hunt-found", args: "hunt --tries 300 --write found.yaml", edits: looserRule, writes: "found.yaml"},
		{name: "hunt-crash", args: "hunt --tries 300", edits: slices.Concat(crashingRule, otherDefault)},
		{name: "hunt-problem", args: "hunt --tries 50", edits: dangling},
		{name: "cover", args: "cover"},
		{name: "cover-min", args: "cover --min 100 --verbose", edits: withWaiver},
		{name: "cover-unsound", args: "cover", edits: looserRule},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()

			dir := kilns(t, test.edits...)
			mailroomWrite(t, dir, "export.yaml", goldenExport)

			args, files := strings.Fields(test.args), strings.Fields(test.writes)
			if args[0] != "record" {
				for _, format := range []string{"json", "junit", "markdown", "github"} {
					args, files = append(args, "--report", format+"=report."+format), append(files, "report."+format)
				}
			}

			holdToGolden(t, test.name, dir, args, files)
		})
	}
}

func TestGoldenInit(t *testing.T) {
	t.Parallel()

	dir := project(t, mailroomFiles(t))
	holdToGolden(t, "init", dir, []string{"init"}, []string{"unhook.yaml"})
}

func TestGoldenHelp(t *testing.T) {
	t.Parallel()

	for _, command := range []string{"check", "hunt", "cover", "audit", "record", "init"} {
		holdToGolden(t, "help-"+command, t.TempDir(), []string{command, "--help"}, nil)
	}
}

// These depend on the machine: where its servers came from, and whether it has them yet.
var (
	patchRelease = regexp.MustCompile(`\b(1\.[23]\d)\.\d+\b`)
	fetchNotice  = regexp.MustCompile(`unhook: fetching .*\n`)
)

// holdToGolden runs the command in dir, and compares its output and the files that it wrote with the golden file.
func holdToGolden(t *testing.T, name, dir string, args, files []string) {
	t.Helper()

	result := unhook(t, dir, args...)
	got := fmt.Sprintf("exit status %d\n-- stdout --\n%s-- stderr --\n%s", result.code, result.stdout, result.stderr)
	for _, file := range files {
		got += fmt.Sprintf("-- %s --\n%s", file, mailroomRead(t, dir, file))
	}
	got = fetchNotice.ReplaceAllString(patchRelease.ReplaceAllString(got, "$1.x"), "")

	path := filepath.Join("testdata", "golden", name+".txt")
	if *rewriteGolden {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}

	if diff := cmp.Diff(mailroomRead(t, path), got); diff != "" {
		t.Errorf("unhook %s differs from %s (-want +got):\n%s", strings.Join(args, " "), path, diff)
	}
}
