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
// gives the status of the last command. A mark that ends with in=repo works in the repository's root.
//
// In a console block, commands start with "$ ". The other lines must appear in
// that command's output, in order; "..." stands for any text, and any run of
// spaces for any other. In other blocks, each line is a command.
//
// The walk of docs/migrating.md needs no marks: see TestMigratingWalk.
//
// Each page is translated into a script of the kind that script_test.go describes.

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/unhook/unhook/internal/lists"
)

const exampleMark = "<!-- example"

func TestDocsExamples(t *testing.T) {
	t.Parallel()

	var scripts []*pageScript
	for _, path := range markdownPages(t) {
		page := read(t, repoRoot, path)
		marks := strings.Count("\n"+page, "\n"+exampleMark)
		if marks == 0 {
			continue
		}

		examples := lists.Filter(codeBlocks(page), func(b block) bool { return b.verb != "" })
		if len(examples) != marks {
			t.Fatalf("%s: %d of %d marks are not right above a code fence", path, marks-len(examples), marks)
		}

		script := newPageScript(path, "kilns")
		for _, example := range examples {
			script.addExample(t, example)
		}
		scripts = append(scripts, script)
	}

	runPages(t, scripts...)
}

// TestMigratingWalk does what docs/migrating.md says, block by block, to a copy of the example operator.
// A diff block is applied. A console block has one command, and shows all that it prints but for "…".
func TestMigratingWalk(t *testing.T) {
	t.Parallel()

	const path = "docs/migrating.md"
	script := newPageScript(path, "module")

	var commands []string
	for _, b := range codeBlocks(onlySection(read(t, repoRoot, path), "## The walk")) {
		script.at(b)

		switch first, rest, _ := strings.Cut(b.text, "\n"); b.language {
		case "console":
			script.addWholeOutput(strings.TrimPrefix(first, "$ "), rest)
			commands = append(commands, strings.Join(strings.Fields(first)[1:3], " "))
		case "diff":
			script.addPatch(strings.TrimPrefix(first, "--- "), rest)
		default:
			t.Fatalf("%s:%d: the walk has a block that is not tried", path, b.line)
		}
	}

	want := []string{
		"unhook init", "unhook hunt", "unhook check", "unhook audit", "unhook check", "unhook record", "rm -r",
		"unhook check",
	}
	if got := slices.Compact(commands); !slices.Equal(got, want) {
		t.Fatalf("the walk runs %q, want %q", got, want)
	}

	script.addf("# With the webhook gone, the suite still guards its rules.")
	script.addf("replace %s 'default: 512' 'default: 256'", mailroomCRD)
	script.addf("exits 1 unhook check")
	script.addf("stdout 'cel stores another spec.quotaMiB than webhook'")

	runPages(t, script)
}

// markdownPages returns paths that are relative to the repository's root.
func markdownPages(t *testing.T) []string {
	t.Helper()

	var pages []string
	must(t, fs.WalkDir(os.DirFS(repoRoot), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Ext(path) == ".md" {
			pages = append(pages, path)
		}
		return err
	}))
	return pages
}

// onlySection returns the text under a second-level heading, on the lines that it has in the page.
func onlySection(page, heading string) string {
	before, rest, _ := strings.Cut(page, "\n"+heading+"\n")
	section, _, _ := strings.Cut(rest, "\n## ")

	return strings.Repeat("\n", strings.Count(before, "\n")+2) + section
}

// block is a fenced block of a page. verb and argument are those of its mark, if it has one.
type block struct {
	line           int
	verb, argument string
	language, text string
}

var fencedBlock = regexp.MustCompile("(?ms)^(?:<!-- example: (\\w+) ?([^\n]*?) -->\n)?```(\\w*)\n(.*?)^```$")

func codeBlocks(page string) []block {
	var blocks []block
	for _, at := range fencedBlock.FindAllStringIndex(page, -1) {
		parts := fencedBlock.FindStringSubmatch(page[at[0]:at[1]])
		blocks = append(blocks, block{
			line: strings.Count(page[:at[0]], "\n") + 1,
			verb: parts[1], argument: parts[2], language: parts[3], text: parts[4],
		})
	}
	return blocks
}

// pageScript is the translation of a page.
type pageScript struct {
	page    string
	archive txtar.Archive
}

// newPageScript starts a script that works in a folder of its own, apart from the saved blocks.
func newPageScript(page, project string) *pageScript {
	s := &pageScript{page: page}
	s.addf("mkdir project\ncd project\nproject %s", project)

	return s
}

func runPages(t *testing.T, scripts ...*pageScript) {
	t.Helper()

	if len(scripts) == 0 {
		t.Fatal("no page has examples")
	}

	params, dir := scriptParams(), t.TempDir()
	for _, script := range scripts {
		path := filepath.Join(dir, strings.ReplaceAll(script.page, "/", "_")+".txtar")
		must(t, os.WriteFile(path, txtar.Format(&script.archive), 0o644))
		params.Files = append(params.Files, path)
	}

	testscript.Run(t, params)
}

func (s *pageScript) addf(format string, args ...any) {
	s.archive.Comment = fmt.Appendf(s.archive.Comment, format+"\n", args...)
}

// at starts a phase of the script, so that a failure names the block's line.
func (s *pageScript) at(b block) { s.addf("# %s:%d", s.page, b.line) }

func (s *pageScript) addExample(t *testing.T, b block) {
	t.Helper()
	s.at(b)

	if argument, inRepo := strings.CutSuffix(b.argument, "in=repo"); inRepo {
		b.argument = strings.TrimSpace(argument)

		s.addf("cd $REPO")
		defer s.addf("cd $WORK/project")
	}

	switch b.verb {
	case "file":
		s.addFile(b.argument, b.text)
	case "shows":
		s.addf("grep %s %s", patternWord(regexp.QuoteMeta(b.text)), word(b.argument))
	case "run":
		s.addRun(t, b)
	default:
		t.Fatalf("%s:%d: an example cannot be marked %q; use file, shows or run", s.page, b.line, b.verb)
	}
}

func (s *pageScript) addFile(path, content string) {
	saved := fmt.Sprint("block", len(s.archive.Files))
	s.archive.Files = append(s.archive.Files, txtar.File{Name: saved, Data: []byte(content)})

	s.addf("mkdir %s", word(filepath.Dir(path)))
	s.addf("cp $WORK/%s %s", saved, word(path))
}

var prompt = regexp.MustCompile(`(?m)^\$ `)

func (s *pageScript) addRun(t *testing.T, b block) {
	t.Helper()

	lastStatus, isExit := strings.CutPrefix(cmp.Or(b.argument, "exit=0"), "exit=")
	if !isExit {
		t.Fatalf("%s:%d: run takes exit=N and in=repo, not %q", s.page, b.line, b.argument)
	}

	text := strings.ReplaceAll(b.text, "\\\n", "")
	steps := slices.Collect(strings.Lines(strings.TrimSpace(text)))
	if b.language == "console" {
		steps = prompt.Split(text, -1)[1:]
	}
	if len(steps) == 0 {
		t.Fatalf("%s:%d: the block has no command", s.page, b.line)
	}

	for i, step := range steps {
		status := "0"
		if i == len(steps)-1 {
			status = lastStatus
		}

		command, shown, _ := strings.Cut(step, "\n")
		s.addCommand(command, status, excerptsPattern(shown))
	}
}

// excerptsPattern matches output that has the shown lines in order, however they are spaced.
func excerptsPattern(shown string) string {
	var excerpts []string
	for excerpt := range strings.Lines(strings.ReplaceAll(shown, "...", "\n")) {
		excerpts = append(excerpts, strings.Join(strings.Fields(regexp.QuoteMeta(excerpt)), `\s+`))
	}
	return "(?s)" + strings.Join(excerpts, ".*")
}

// addWholeOutput adds a command that must print just what is shown, and must fail if that says FAIL.
func (s *pageScript) addWholeOutput(command, shown string) {
	status := "0"
	if strings.Contains(shown, "\nFAIL ") {
		status = "1"
	}

	var pattern strings.Builder
	for line := range strings.Lines(shown) {
		if line == "…\n" {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*"))
		}
	}

	s.addCommand(command, status, `\A`+pattern.String()+`\z`)
}

// addCommand joins the two streams, as a terminal does.
func (s *pageScript) addCommand(command, status, pattern string) {
	s.addf("exits %s sh -ec %s", status, word("exec 2>&1; "+command))
	s.addf("stdout %s", patternWord(pattern))
}

// addPatch applies the hunks of a diff that has no line numbers.
func (s *pageScript) addPatch(file, hunks string) {
	escape := strings.NewReplacer("\n", `\n`, `\`, `\\`).Replace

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

		s.addf("replace %s %s %s", word(file), word(escape(before)), word(escape(after)))
	}
}

// word quotes a line of text as one argument of a script's command.
func word(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// patternWord is word for a regular expression, which may span lines.
func patternWord(pattern string) string { return word(strings.ReplaceAll(pattern, "\n", `\n`)) }
