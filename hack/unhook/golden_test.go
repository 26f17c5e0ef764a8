package main_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var rewriteGolden = flag.Bool("rewrite-golden", false, "write what the command prints into testdata/golden")

const heatAnswer = "    expect: rejected\n    errors: [{field: spec.heat, message: at most 1300}]\n"

// Edits of the kilns.
var (
	stricterRule = edit{"crd.yaml", "self <= 1300", "self <= 1200"}
	crashingRule = edit{"policy.yaml", "object.spec.?heat.orValue(0)", "object.spec.heat"}
	warningOnly  = edit{"policy.yaml", "[Deny]", "[Warn]"}
	deadWebhook  = webhookFlags("--fault=garbage")
	badPolicy    = edit{"policy.yaml", "validations:", "misspelt:"}
	noAnswer     = edit{kilnCases, heatAnswer, ""}
	typo         = edit{kilnCases, "heat: 1301}}\n" + heatAnswer, "het: 1301}}\n"}
	otherDefault = edit{"unhook.yaml", "[crd.yaml]", `[{command: [sed, "s/default: 3/default: 4/", crd.yaml]}]`}
	withWaiver   = edit{"unhook.yaml", "targets:", "waivers: [{path: spec.fuel, reason: Any fuel burns.}]\ntargets:"}
	twoGaps      = withGaps(
		"{target: cel, kind: verdict, field: spec.heat, message: at most, reason: Hotter kilns are fine.}",
		"{target: policy, kind: stored, field: spec.shelves, reason: This one is stale.}",
	)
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
		edits      []edit
		writes     string
	}{
		{name: "check-pass", args: "check"},
		{name: "check-partial", args: "check --run heat --shard 1/2"},
		{name: "check-against", args: "check --against crd.yaml", edits: []edit{looserRule}},
		{name: "check-looser", args: "check", edits: []edit{looserRule}},
		{name: "check-crash", args: "check", edits: []edit{crashingRule}},
		{name: "check-warnings", args: "check", edits: []edit{warningOnly}},
		{name: "check-stored", args: "check", edits: []edit{otherDefault}},
		{name: "check-gaps", args: "check --verbose", edits: []edit{looserRule, twoGaps}},
		{name: "check-dead", args: "check", edits: []edit{deadWebhook}},
		{name: "check-broken", args: "check --output json", edits: []edit{badPolicy}},
		{name: "check-dangling", args: "check", edits: []edit{dangling}},
		{name: "update", args: "check --update", edits: []edit{noAnswer}, writes: kilnCases},
		{name: "update-typo", args: "check --update", edits: []edit{typo}},
		{name: "matrix", args: "check --kubernetes 1.25,1.34", edits: []edit{twoGaps}},
		{name: "record", args: "record --to answers.json", writes: "answers.json"},
		{name: "audit", args: "audit -f export.yaml"},
		{
			name: "audit-refused", args: "audit -f export.yaml --write found.yaml",
			edits: []edit{stricterRule}, writes: "found.yaml",
		},
		{name: "hunt-pass", args: "hunt --tries 100", edits: []edit{withoutCEL}},
		{
			name: "hunt-found", args: "hunt --tries 300 --write found.yaml",
			edits: []edit{looserRule}, writes: "found.yaml",
		},
		{name: "hunt-crash", args: "hunt --tries 300", edits: []edit{crashingRule, otherDefault}},
		{name: "hunt-problem", args: "hunt --tries 50", edits: []edit{dangling}},
		{name: "cover", args: "cover"},
		{name: "cover-min", args: "cover --min 100 --verbose", edits: []edit{withWaiver}},
		{name: "cover-unsound", args: "cover", edits: []edit{looserRule}},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()

			dir := kilns(t, test.edits...)
			must(t, files{"export.yaml": goldenExport}.writeTo(dir))

			args, written := strings.Fields(test.args), strings.Fields(test.writes)
			if args[0] != "record" {
				for _, format := range []string{"json", "junit", "markdown", "github"} {
					args = append(args, "--report", format+"=report."+format)
					written = append(written, "report."+format)
				}
			}

			holdToGolden(t, test.name, dir, args, written)
		})
	}
}

func TestGoldenInit(t *testing.T) {
	t.Parallel()

	dir := layOut(t, mailroomModule())
	holdToGolden(t, "init", dir, []string{"init"}, []string{"unhook.yaml"})
}

func TestGoldenHelp(t *testing.T) {
	t.Parallel()

	for _, command := range []string{"check", "hunt", "cover", "audit", "record", "init"} {
		holdToGolden(t, "help-"+command, t.TempDir(), []string{command, "--help"}, nil)
	}
}

// These depend on the machine: where its servers came from, whether it has them yet, and how fast it is.
var (
	patchRelease = regexp.MustCompile(`\b(1\.[23]\d)\.\d+\b`)
	junitTime    = regexp.MustCompile(` time="\d+\.\d{3}"`)
	fetchNotice  = regexp.MustCompile(`unhook: fetching .*\n`)
	progressLine = regexp.MustCompile(`\d+ tries, .* so far\n`)
)

// holdToGolden runs the command in dir, and compares its output and the files that it wrote with the golden file.
func holdToGolden(t *testing.T, name, dir string, args, written []string) {
	t.Helper()

	run := unhook(t, dir, args...)
	got := fmt.Sprintf("exit status %d\n-- stdout --\n%s-- stderr --\n%s", run.status, run.stdout, run.stderr)
	for _, file := range written {
		got += fmt.Sprintf("-- %s --\n%s", file, read(t, dir, file))
	}
	got = fetchNotice.ReplaceAllString(patchRelease.ReplaceAllString(got, "$1.x"), "")
	got = progressLine.ReplaceAllString(junitTime.ReplaceAllString(got, ` time="0"`), "")

	path := filepath.Join("testdata", "golden", name+".txt")
	if *rewriteGolden {
		must(t, os.WriteFile(path, []byte(got), 0o644))
	}

	if diff := cmp.Diff(read(t, path), got); diff != "" {
		t.Errorf("unhook %s differs from %s (-want +got):\n%s", strings.Join(args, " "), path, diff)
	}
}
