package main_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const recordReplayingSuite = "cases: [cases]\ncompare: errors\ntargets:\n  - {name: webhook, recording: webhook.json}\n  - {name: cel, manifests: [crd.yaml]}\n"

func TestRecordAndReplay(t *testing.T) {
	// The other targets need not start.
	dir := kilns(t, "policy.yaml", "validations:", "misspelt:")
	unhook(t, dir, "record", "--target", "webhook", "--to", "webhook.json").want(t, 0, "recorded webhook")
	recorded, cases, crd := mailroomRead(t, dir, "webhook.json"), mailroomRead(t, dir, "cases/kiln.yaml"), mailroomRead(t, dir, "crd.yaml")
	unhook(t, t.TempDir(), "record", dir, "--to", filepath.Join(dir, "webhook.json")).want(t, 0)
	if again := mailroomRead(t, dir, "webhook.json"); again != recorded {
		t.Errorf("a second recording, from another folder, differs:\n%s\nthe first:\n%s", again, recorded)
	}

	mailroomWrite(t, dir, "unhook.yaml", recordReplayingSuite)
	unhook(t, dir, "check").want(t, 0, "5 pass")
	unhook(t, dir, "record", "--to", "other.json").want(t, 2, "itself a recording")
	auditRun(t, dir, auditKiln("new", "shelves: 1")).want(t, 0, "webhook was not asked")

	for _, test := range []struct {
		file, content string
		code          int
		want          string
	}{
		{"crd.yaml", mailroomEdit(t, crd, "self <= 1300", "self <= 1400"), 1, "cel accepts what webhook rejects"},
		{"cases/kiln.yaml", mailroomEdit(t, cases, "the heat may be 1300", "renamed"), 0, "5 pass"},
		{"cases/kiln.yaml", mailroomEdit(t, cases, "heat: 1301", "heat: 1302"), 2, "request changed"},
		{"cases/kiln.yaml", cases + "  - {name: new, patch: {spec: {heat: 5}}, expect: accepted}\n", 2, "has no answer to this case"},
		{"webhook.json", "\ufeff" + strings.ReplaceAll(recorded, "\n", "\r\n"), 0, "5 pass"},
		{"webhook.json", recorded[:len(recorded)/2], 2, "not a sound recording"},
		{"webhook.json", mailroomEdit(t, recorded, ` "target"`, "<<<<<<< ours\n"+` "target"`), 2, "webhook.json:3: not a sound recording"},
		{"webhook.json", mailroomEdit(t, recorded, `"rejected"`, `"error"`), 2, "neither accepted nor rejected"},
		{"webhook.json", `{"version": 2, "cases": 7}`, 2, "upgrade unhook"},
	} {
		before := mailroomRead(t, dir, test.file)
		mailroomWrite(t, dir, test.file, test.content)
		unhook(t, dir, "check").want(t, test.code, test.want)
		mailroomWrite(t, dir, test.file, before)
	}
}

func TestRecordLosesNothing(t *testing.T) {
	dir := kilns(t)
	unhook(t, dir, "record", "--to", "webhook.json", "--run", "heat").want(t, 0)
	unhook(t, dir, "record", "--to", "webhook.json").want(t, 0)
	mailroomWrite(t, dir, "later.json", mailroomEdit(t, mailroomRead(t, dir, "webhook.json"), `"version": 1`, `"version": 2`))
	mailroomWrite(t, dir, "package.json", `{"version": 1}`)
	mailroomWrite(t, dir, "dead.yaml", mailroomEdit(t, mailroomRead(t, dir, "unhook.yaml"), "[kilnhook,", `["false",`))
	mailroomWrite(t, dir, "elsewhere.yaml", strings.ReplaceAll(mailroomRead(t, dir, "webhook.yaml"), "[kilns]", "[ovens]"))
	mailroomWrite(t, dir, "unreached.yaml", mailroomEdit(t, mailroomRead(t, dir, "unhook.yaml"), "webhook.yaml", "elsewhere.yaml"))
	for args, want := range map[string]string{
		"crd.yaml":                    "not a sound recording",
		"package.json":                "not a sound recording",
		"later.json":                  "upgrade unhook",
		"webhook.json --target cel":   "holds the answers of webhook",
		"webhook.json --target webok": `did you mean "webhook"`,
		"webhook.json --run heat":     "would lose answers",
		"webhook.json --shard 1/2":    "would lose answers",
		"webhook.json dead.yaml":      "nothing was recorded",
		"webhook.json unreached.yaml": "no case reached the webhook",
	} {
		words := strings.Fields(args)
		before := mailroomRead(t, dir, words[0])
		unhook(t, dir, append([]string{"record", "--to"}, words...)...).want(t, 2, want)
		if mailroomRead(t, dir, words[0]) != before {
			t.Errorf("--to %s changed the file", args)
		}
	}
	unhook(t, dir, "record").want(t, 2, "--to is missing")
}

// A recording cannot be made again once its webhook is gone, so every release
// must replay this one. Never regenerate it.
func TestRecordingOfVersion1StillReplays(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/recording-v1")); err != nil {
		t.Fatal(err)
	}
	unhook(t, dir, "check").want(t, 0, "9 pass")
}
