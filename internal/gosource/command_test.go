package gosource_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/unhook/unhook/internal/gosource"
)

func TestParseCommand(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := os.MkdirAll(filepath.Join(dir, "deep/down"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("deep/down", filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}

	type parts struct{ tool, folder, flags, program, arguments string }
	for line, want := range map[string]parts{
		"go run . -port 1 a.go":       {program: ".", arguments: "-port 1 a.go"},
		"go run a.go b.go c d.go":     {program: "a.go b.go", arguments: "c d.go"},
		"go run -- ./cmd --":          {program: "./cmd", arguments: "--"},
		"go run ./at@home":            {program: "./at@home"},
		"/opt/go/bin/go run ./cmd":    {tool: "/opt/go/bin/go", program: "./cmd"},
		"bin/go -C deep run .":        {tool: dir + "/bin/go", folder: "deep", program: "."},
		"go run -C=deep . -C x":       {folder: "deep", program: ".", arguments: "-C x"},
		"go --C link/.. run .":        {folder: "deep", program: "."},
		"go run -v -x -race --a .":    {flags: "-race", program: "."},
		"go run -tags a --mod=mod .":  {flags: "-tags=a -mod=mod", program: "."},
		"go run -ldflags -X=a.b=c .":  {flags: "-ldflags=-X=a.b=c", program: "."},
		"go run --trimpath=false . x": {flags: "-trimpath=false", program: ".", arguments: "x"},
	} {
		got, err := gosource.ParseCommand(strings.Fields(line), dir, nil)
		if err != nil {
			t.Errorf("%s: %v", line, err)
			continue
		}

		if want.tool == "" {
			want.tool = "go"
		}
		command := gosource.Command{
			Go: want.tool, Dir: filepath.Join(dir, want.folder), Flags: strings.Fields(want.flags),
			Program: strings.Fields(want.program), Arguments: strings.Fields(want.arguments),
		}
		if diff := cmp.Diff(command, got, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", line, diff)
		}
	}
}

func TestParseCommandRefuses(t *testing.T) {
	for line, want := range map[string]string{
		"./hook run .":                 "its command is not `go run`",
		"sh -c go run .":               "its command is not `go run`",
		"go":                           "its command is not `go run`",
		"go tool hook":                 "its command is not `go run`",
		"go run":                       "names no program",
		"go run -tags":                 "names no program",
		"go run -n .":                  "the flag -n",
		"go run -race -C x .":          "the flag -C",
		"go -C nowhere run .":          "does not exist",
		"go run example.com/hook@v1.2": "names a version",
	} {
		_, err := gosource.ParseCommand(strings.Fields(line), t.TempDir(), nil)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got the error %v, want one with %q", line, err, want)
		}
	}
}
