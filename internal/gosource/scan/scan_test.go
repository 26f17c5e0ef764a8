package scan_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unhook/unhook/internal/gosource"
	"github.com/unhook/unhook/internal/gosource/scan"
)

// TestPrograms holds each program in testdata against its `// want` comments. A comment
// lists all that the catalog has on its line, with | between. No other line may have anything.
//
//	{size} %d {is odd}      a rejection's message, with what it Says in braces
//	… after "is odd"        it Follows the one with that message
//	… (shared)              it has no block of its own, and is counted where it is
//	… (in require)          it is counted in that function
//	handoff example.com/x   a handoff
//	branch if size == 0     a branch, on the line of its condition
func TestPrograms(t *testing.T) {
	for _, name := range []string{"errors", "reasons", "responses", "printed", "runtime", "defaults", "frameworks"} {
		t.Run(name, func(t *testing.T) {
			dir, err := filepath.Abs(filepath.Join("testdata", name))
			if err != nil {
				t.Fatal(err)
			}

			catalog := read(t, command(dir, "."), gosource.MainModule)
			if diff := cmp.Diff(wanted(t, dir), marks(catalog)); diff != "" {
				t.Errorf("the catalog is not what the comments say (-want +got):\n%s", diff)
			}
		})
	}
}

func command(dir string, program ...string) gosource.Command {
	return gosource.Command{Go: "go", Dir: dir, Env: os.Environ(), Program: program}
}

func read(t *testing.T, command gosource.Command, patterns ...string) *gosource.Catalog {
	t.Helper()

	catalog, err := scan.Read(t.Context(), command, patterns)
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func at(file string, line int) string { return fmt.Sprintf("%s:%d", filepath.Base(file), line) }

// wanted returns the comments of a program, by place.
func wanted(t *testing.T, dir string) map[string]string {
	t.Helper()

	comments := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}

		text, err := os.ReadFile(path)
		for i, line := range strings.Split(string(text), "\n") {
			if _, comment, ok := strings.Cut(line, "// want "); ok {
				comments[at(path, i+1)] = strings.TrimSpace(comment)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return comments
}

// marks returns the comments that would describe a catalog.
func marks(catalog *gosource.Catalog) map[string]string {
	comments := map[string]string{}
	add := func(place, comment string) {
		comments[place] = strings.TrimPrefix(comments[place]+" | "+comment, " | ")
	}

	for _, rejection := range catalog.Rejections {
		add(at(rejection.File, rejection.Line), mark(catalog, rejection))
	}
	for _, handoff := range catalog.Handoffs {
		add(at(handoff.File, handoff.Line), "handoff "+handoff.To)
	}
	for _, branch := range catalog.Branches {
		add(at(branch.File, branch.ConditionLine), "branch "+branch.Condition)
	}
	return comments
}

func mark(catalog *gosource.Catalog, rejection gosource.Rejection) string {
	comment, rest := "", rejection.Message
	for _, piece := range rejection.Says {
		before, after, _ := strings.Cut(rest, piece)
		comment, rest = comment+before+"{"+piece+"}", after
	}
	comment += rest

	for _, earlier := range rejection.Follows {
		comment += fmt.Sprintf(" after %q", catalog.Rejections[earlier].Message)
	}

	switch {
	case rejection.MadeAt == nil:
		return comment
	case *rejection.MadeAt == rejection.Place:
		return comment + " (shared)"
	}
	return comment + " (in " + rejection.MadeAt.Function + ")"
}
