package main_test

// Examples in any Markdown file of this repository are run, if a comment on the
// line above the code fence marks them:
//
//	<!-- example: file PATH -->    the block is saved as PATH
//	<!-- example: shows PATH -->   PATH must now hold the block
//	<!-- example: run -->          the block's commands are run by sh, and must exit with 0
//
// A page's examples run in order in one folder, which starts as a copy of
// internal/fixture/project, with unhook and kilnhook on PATH. After run, exit=N
// gives the status of the last command, and in=repo runs it in the repository's root.
//
// In a console block, commands start with "$ ". The other lines must appear in
// that command's output, in order; "..." stands for any text, and any run of
// spaces for any other. In other blocks, each line is a command.

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/format"
)

const docsRoot = "../.."

var (
	docsExample = regexp.MustCompile("(?ms)^<!-- example: (\\w+) ?([^\n]*?) -->\n```(\\w*)\n(.*?)^```$")
	docsCommand = regexp.MustCompile(`(?m)^\$ `)
)

func docsRead(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestDocsExamples(t *testing.T) {
	pages := 0
	err := fs.WalkDir(os.DirFS(docsRoot), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".md" || entry.IsDir() {
			return err
		}
		if page := docsRead(t, docsRoot, path); strings.Contains(page, "\n<!-- example") {
			pages++
			t.Run(path, func(t *testing.T) { docsRunPage(t, page) })
		}
		return nil
	})
	if err != nil || pages == 0 {
		t.Fatalf("%d pages have examples; %v", pages, err)
	}
}

func docsRunPage(t *testing.T, page string) {
	examples, dir := docsExample.FindAllStringSubmatch(page, -1), kilns(t)
	if marks := strings.Count("\n"+page, "\n<!-- example"); marks != len(examples) {
		t.Fatalf("%d of %d marks are not right above a code fence", marks-len(examples), marks)
	}
	for _, example := range examples {
		verb, argument, language, block := example[1], example[2], example[3], example[4]
		switch path := filepath.Join(dir, argument); verb {
		case "file":
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(block), 0o644)); err != nil {
				t.Fatal(err)
			}
		case "shows":
			if content := docsRead(t, path); !strings.Contains(content, block) {
				t.Fatalf("the page shows\n%s\nand %s holds\n%s", block, argument, content)
			}
		case "run":
			docsRun(t, dir, argument, language, block)
		default:
			t.Fatalf("an example cannot be marked %q; use file, shows or run", verb)
		}
	}
}

func docsRun(t *testing.T, dir, options, language, block string) {
	last := 0
	for option := range strings.FieldsSeq(options) {
		var err error
		if option == "in=repo" {
			dir = docsRoot
		} else if last, err = strconv.Atoi(strings.TrimPrefix(option, "exit=")); err != nil {
			t.Fatalf("run takes exit=N and in=repo, not %q", option)
		}
	}
	block = strings.ReplaceAll(block, "\\\n", "")
	steps := strings.Split(strings.TrimSpace(block), "\n")
	if language == "console" {
		steps = docsCommand.Split(block, -1)[1:]
	}
	if len(steps) == 0 {
		t.Fatalf("there is no command in:\n%s", block)
	}
	for i, step := range steps {
		command, shown, _ := strings.Cut(step, "\n")
		cmd := exec.Command("sh", "-ec", "exec 2>&1\n"+command)
		cmd.Dir = dir
		code := 0
		if i == len(steps)-1 {
			code = last
		}
		t.Log("$", command)
		output := finish(t, cmd).want(t, code).stdout
		rest := strings.Join(strings.Fields(output), " ")
		for part := range strings.SplitSeq(strings.ReplaceAll(shown, "...", "\n"), "\n") {
			var found bool
			if _, rest, found = strings.Cut(rest, strings.Join(strings.Fields(part), " ")); !found {
				t.Fatalf("the page shows %q, and the command prints:\n%s", part, output)
			}
		}
	}
}

func TestDocsNameEveryKeyAndFlag(t *testing.T) {
	reference := docsRead(t, docsRoot, "docs", "reference.md")
	for _, written := range []reflect.Type{
		reflect.TypeFor[format.Suite](), reflect.TypeFor[format.Target](), reflect.TypeFor[format.Webhook](), reflect.TypeFor[format.Gap](),
		reflect.TypeFor[format.Waiver](), reflect.TypeFor[format.CaseFile](), reflect.TypeFor[format.Case](), reflect.TypeFor[format.Error](),
	} {
		for field := range written.Fields() {
			if key := field.Tag.Get("key"); key != "" && !strings.Contains(reference, fmt.Sprintf("`%s`", key)) {
				t.Errorf("reference.md lacks the key %s of %s", key, written.Name())
			}
		}
	}
	commands := docsRead(t, docsRoot, "docs", "commands.md")
	for _, flag := range regexp.MustCompile(`--[a-z-]+`).FindAllString(unhook(t, docsRoot, "check", "--help").want(t, 0, "--update").stdout, -1) {
		if !strings.Contains(commands, "`"+flag) {
			t.Errorf("commands.md lacks %s", flag)
		}
	}
}
