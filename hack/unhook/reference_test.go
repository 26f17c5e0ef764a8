package main_test

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/format"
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

	commands := read(t, repoRoot, "docs/commands.md")

	for _, command := range listedCommands(t) {
		t.Run("flags of "+command, func(t *testing.T) {
			for _, names := range listedFlags(t, command) {
				if !regexp.MustCompile("`(" + strings.Join(names, "|") + ")[` =]").MatchString(commands) {
					t.Errorf("docs/commands.md lacks %s", strings.Join(names, " or "))
				}
			}
		})
	}
}

func TestDocsLinksLeadSomewhere(t *testing.T) {
	t.Parallel()

	link := regexp.MustCompile(`\]\(([^):#\s]*)(?:#([^)\s]+))?\)`)

	for _, page := range markdownPages(t) {
		for _, match := range link.FindAllStringSubmatch(prose(t, page), -1) {
			file, anchor := page, match[2]
			if match[1] != "" {
				file = filepath.Join(filepath.Dir(page), match[1])
			}

			if _, err := os.Stat(filepath.Join(repoRoot, file)); err != nil {
				t.Errorf("%s links to %s, which is not there", page, file)
			} else if anchor != "" && !slices.Contains(anchors(prose(t, file)), anchor) {
				t.Errorf("%s links to #%s, which %s lacks", page, anchor, file)
			}
		}
	}
}

// prose returns a page without its code blocks.
func prose(t *testing.T, page string) string {
	t.Helper()

	return fencedBlock.ReplaceAllString(read(t, repoRoot, page), "")
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(page string) []string {
	punctuation := regexp.MustCompile(`[^\w -]`)

	var names []string
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(page, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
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
