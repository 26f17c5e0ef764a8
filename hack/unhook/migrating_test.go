package main_test

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestMigratingWalk does what docs/migrating.md says, block by block, to a copy of the operator.
func TestMigratingWalk(t *testing.T) {
	dir := project(t, mailroomFiles(t))
	_, walk, _ := strings.Cut(mailroomRead(t, "../../docs/migrating.md"), "\n## The walk\n")
	walk, _, _ = strings.Cut(walk, "\n## ")
	var commands []string
	for _, block := range regexp.MustCompile("(?s)\n```(\\w*)\n(.*?\n)```").FindAllStringSubmatch(walk, -1) {
		first, rest, _ := strings.Cut(block[2], "\n")
		switch block[1] {
		case "console":
			migratingRun(t, dir, strings.TrimPrefix(first, "$ "), rest)
			commands = append(commands, strings.Join(strings.Fields(first)[1:3], " "))
		case "yaml":
			mailroomWrite(t, dir, strings.TrimPrefix(first, "# "), rest)
		case "diff":
			migratingPatch(t, dir, strings.TrimPrefix(first, "--- "), rest)
		default:
			t.Fatalf("the walk has a block that is not tried:\n%s", block[0])
		}
	}
	want := []string{"unhook init", "unhook check", "unhook audit", "unhook check", "unhook record", "rm -r", "unhook check"}
	if !slices.Equal(slices.Compact(commands), want) {
		t.Fatalf("the walk runs %q, want %q", commands, want)
	}
	// With the webhook gone, the suite still guards its rules.
	mailroomWrite(t, dir, mailroomCRD, mailroomEdit(t, mailroomRead(t, dir, mailroomCRD), "default: 512", "default: 256"))
	unhook(t, dir, "check").want(t, 1, "cel stores another spec.quotaMiB than webhook")
}

// migratingRun wants the lines that are shown, in order; … stands for any text.
func migratingRun(t *testing.T, dir, command, shown string) {
	t.Helper()
	cmd := exec.Command("sh", "-c", command+" 2>&1")
	cmd.Dir = dir
	code := 0
	if strings.Contains(shown, "\nFAIL ") {
		code = 1
	}
	output := finish(t, cmd).want(t, code).stdout
	pattern := strings.NewReplacer("\n…\n", "\n(?:.*\n)*", "…", ".*").Replace(regexp.QuoteMeta("\n" + shown))
	if !regexp.MustCompile("^" + pattern + "$").MatchString("\n" + output) {
		t.Fatalf("`%s` prints:\n%s\nand the page shows:\n%s", command, output, shown)
	}
}

func migratingPatch(t *testing.T, dir, file, hunks string) {
	t.Helper()
	content := mailroomRead(t, dir, file)
	for hunk := range strings.SplitSeq(hunks, "@@\n") {
		var before, after string
		for line := range strings.Lines(hunk) {
			if line[0] != '+' {
				before += line[1:]
			}
			if line[0] != '-' {
				after += line[1:]
			}
		}
		content = mailroomEdit(t, content, before, after)
	}
	mailroomWrite(t, dir, file, content)
}
