package main_test

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/format"
	"github.com/unhook/unhook/internal/lists"
)

func TestDocsNameEveryKeyAndFlag(t *testing.T) {
	t.Parallel()

	t.Run("keys", func(t *testing.T) {
		reference := read(t, repoRoot, "docs/reference.md")

		keys := slices.Concat(keysOf(reflect.TypeFor[format.Suite]()), keysOf(reflect.TypeFor[format.CaseFile]()))
		if !slices.Contains(keys, "cacheLag") {
			t.Fatalf("the nested keys were not found: %q", keys)
		}

		for _, key := range keys {
			if !strings.Contains(reference, "`"+key+"`") {
				t.Errorf("docs/reference.md lacks the key %s", key)
			}
		}
	})

	sharedFlags := read(t, repoRoot, "docs/commands.md")
	pages := lists.Map(markdownPages(t), func(path string) string { return read(t, repoRoot, path) })

	for _, command := range listedCommands(t) {
		t.Run("flags of "+command, func(t *testing.T) {
			about := lists.Filter(pages, func(page string) bool { return strings.Contains(page, "`unhook "+command) })
			docs := sharedFlags + strings.Join(about, "\n")

			for _, names := range listedFlags(t, command) {
				if !regexp.MustCompile("[` ](" + strings.Join(names, "|") + ")[` =]").MatchString(docs) {
					t.Errorf("neither commands.md nor a page about `unhook %s` names %s",
						command, strings.Join(names, " or "))
				}
			}
		})
	}
}

// keysOf returns the keys of a type of package format, and those of the types within it.
func keysOf(written reflect.Type) []string {
	for written.Kind() == reflect.Slice || written.Kind() == reflect.Pointer {
		written = written.Elem()
	}
	if written.Kind() != reflect.Struct {
		return nil
	}

	var keys []string
	for field := range written.Fields() {
		if key := field.Tag.Get("key"); key != "" {
			keys = slices.Concat(keys, []string{key}, keysOf(field.Type))
		}
	}
	return keys
}

// listedCommands returns the commands that the help lists, without those that cobra adds.
func listedCommands(t *testing.T) []string {
	t.Helper()

	help := unhook(t, t.TempDir()).want(t, 0, "Examples:").stdout

	var names []string
	for _, match := range regexp.MustCompile(`(?m)^  ([a-z]+)  `).FindAllStringSubmatch(help, -1) {
		if name := match[1]; name != "help" && name != "completion" {
			names = append(names, name)
		}
	}

	if !slices.Contains(names, "check") {
		t.Fatalf("check is not among the commands in:\n%s", help)
	}
	return names
}

// listedFlags returns the spellings of each flag of a command, such as -o and --output.
func listedFlags(t *testing.T, command string) [][]string {
	t.Helper()

	help := unhook(t, t.TempDir(), command, "--help").want(t, 0).stdout

	var flags [][]string
	for _, match := range regexp.MustCompile(`(?m)^ +((?:-\w, )?--[a-z-]+) `).FindAllStringSubmatch(help, -1) {
		flags = append(flags, strings.Split(match[1], ", "))
	}

	if len(flags) == 0 {
		t.Fatalf("no flags are listed in:\n%s", help)
	}
	return flags
}
