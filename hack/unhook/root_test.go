package main_test

import (
	"strings"
	"testing"
)

func TestMisspeltCommandsAndFlags(t *testing.T) {
	t.Parallel()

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
		t.Run(line, func(t *testing.T) {
			got := unhook(t, t.TempDir(), strings.Fields(line)...).want(t, 2, want)
			if got.stdout != "" {
				t.Errorf("standard output has %q", got.stdout)
			}
		})
	}
}

func TestEveryCommandHasExamples(t *testing.T) {
	t.Parallel()

	for _, command := range listedCommands(t) {
		unhook(t, t.TempDir(), "help", command).want(t, 0, "Examples:", "unhook "+command)
	}
}
