package main_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestMisspeltCommandsAndFlags(t *testing.T) {
	for line, want := range map[string]string{
		"chek":                                   `did you mean "check"?`,
		"chek --update":                          `did you mean "check"?`,
		"help chek":                              `did you mean "check"?`,
		"completion bahs":                        `did you mean "bash"?`,
		"check --updaet":                         "did you mean --update?",
		"check -engine envtest":                  "did you mean --engine?",
		"check --frobnicate":                     "see `unhook check --help`",
		"check --output":                         "needs an argument",
		"check --output jsno":                    `did you mean "json"?`,
		"check --report junit":                   "write FORMAT=FILE",
		"check --report junit=.":                 "is a folder",
		"check --report junit=a --report json=a": "names a twice",
		"check --update --kubernetes 1.30,1.34":  "give --kubernetes one",
	} {
		if got := unhook(t, t.TempDir(), strings.Fields(line)...).want(t, 2, want); got.stdout != "" {
			t.Errorf("%s printed %q", line, got.stdout)
		}
	}
}

func TestHelpVersionAndCompletion(t *testing.T) {
	dir := t.TempDir()
	help := unhook(t, dir).want(t, 0, "Examples:").stdout
	commands := regexp.MustCompile(`(?m)^  ([a-z]+)  `).FindAllStringSubmatch(help, -1)
	if len(commands) < 3 {
		t.Fatalf("no commands are listed in:\n%s", help)
	}
	for _, command := range commands {
		if name := command[1]; name != "help" && name != "completion" {
			unhook(t, dir, "help", name).want(t, 0, "Examples:", "unhook "+name)
		}
	}
	unhook(t, dir, "--version").want(t, 0, "unhook version ")
	unhook(t, dir, "completion", "zsh").want(t, 0, "#compdef unhook")
	unhook(t, dir, "__complete", "check", "--output", "").want(t, 0, "junit\n")
	unhook(t, dir, "__complete", "check", "--report", "").want(t, 0, "github=\n")
	unhook(t, dir, "__complete", "record", "--engine", "").want(t, 0, "envtest\n")
}

func TestPrintedErrorsStayText(t *testing.T) {
	dir := kilns(t, "unhook.yaml", "[cases]", `["\e[2J\n::error::ash"]`)
	unhook(t, dir, "check").want(t, 2, `\x1b[2J`+"\n"+`\::error::ash`)
}

func TestFurtherReportsAreWrittenEvenIfOneCannotBe(t *testing.T) {
	dir := kilns(t, "crd.yaml", "self <= 1300", "self <= 1400")
	cmd := unhookCommand(dir, "check", "-o", "github", "--report", "json=crd.yaml/a", "--report", "markdown=out/summary.md")
	cmd.Env = append(cmd.Environ(), "GITHUB_WORKSPACE="+filepath.Dir(dir))
	finish(t, cmd).want(t, 2, "::error file="+filepath.Base(dir)+"/cases/kiln.yaml,line=9,", "crd.yaml/a was not written")
	if summary, err := os.ReadFile(filepath.Join(dir, "out", "summary.md")); err != nil || !strings.HasPrefix(string(summary), "## unhook: FAIL") {
		t.Errorf("the summary is %q, %v", summary, err)
	}
}
