package main_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/fixture"
)

func TestNothingIsTakenFromAWebhookThatWasNeverCalled(t *testing.T) {
	t.Parallel()
	dir := kilns(t, "webhook.yaml", "resources: [kilns]", "resources: [kiln]")
	unhook(t, dir, "check", "--update", "--run", "1301").want(t, 2, "no case was updated")
	unhook(t, dir, "record", "--cases", "cases", "--to", "answers.json").want(t, 2, "nothing was recorded")
	unhook(t, dir, "audit", "-f", "cases/_base.yaml").want(t, 0, "no object reached its webhook", "CREATE 1")
	guardsUntouched(t, dir)
}

func TestNoOutputReplacesOrHidesCases(t *testing.T) {
	t.Parallel()
	dir := kilns(t)
	unhook(t, dir, "check", "--report", "json=cases/kiln.yaml").want(t, 2, "would replace cases/kiln.yaml")
	unhook(t, dir, "hunt", "--write", "new.yaml", "--report", "json=new.yaml").want(t, 2, "would replace new.yaml")
	unhook(t, dir, "hunt", "--write", "cases/_found.yaml").want(t, 2, "would not be read")
	for range 2 {
		unhook(t, dir, "check", "--report", "json=report.json").want(t, 0)
	}
	guardsUntouched(t, dir)
}

func TestAHuntSaysWhatItDidNotProve(t *testing.T) {
	t.Parallel()
	files := fixture.Files()
	// No made-up oven can pass this schema.
	oven := strings.NewReplacer("kilns", "ovens", "Kiln", "Oven", "enum: [gas, wood]", "enum: [gas]\n                  minLength: 4").Replace(files["crd.yaml"])
	files["crd.yaml"] += "---\n" + oven
	dir := project(t, files)
	unhook(t, dir, "hunt", "--tries", "20").want(t, 2, "no pottery.example.com/v1 Oven got past the schema")
	unhook(t, dir, "hunt", "--tries", "20", "--against", "crd.yaml").want(t, 2, "Oven got past the schema")
	passed := unhook(t, dir, "hunt", "--tries", "20", "--cases", "cases", "--output", "markdown").want(t, 0, "for lack of a case: Oven", "20 tries")
	if strings.Contains(passed.stdout, "error") {
		t.Errorf("a hunt that passed shows an error:\n%s", passed.stdout)
	}
	unhook(t, kilns(t, "unhook.yaml", "[crd.yaml]", "[crd.yaml, webhook.yaml]"), "hunt", "--tries", "20").want(t, 2, "has none behind it")
}

func guardsUntouched(t *testing.T, dir string) {
	t.Helper()
	if now, err := os.ReadFile(filepath.Join(dir, "cases/kiln.yaml")); err != nil || string(now) != fixture.Files()["cases/kiln.yaml"] {
		t.Errorf("the cases changed (%v):\n%s", err, now)
	}
}
