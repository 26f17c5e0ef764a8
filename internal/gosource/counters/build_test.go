package counters

import (
	"context"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// moved returns the files with a folder in another place.
func (files tree) moved(from, to string) tree {
	all := tree{}
	for name, text := range files {
		if rest, found := strings.CutPrefix(name, from); found {
			name = to + rest
		}
		all[name] = text
	}
	return all
}

func (files tree) with(more tree) tree {
	maps.Copy(files, more)
	return files
}

func TestWaysToBuild(t *testing.T) {
	const (
		rules     = module + "/rules"
		needRules = "module " + module + "\ngo 1.18\nrequire " + rules + " v0.0.0\n"
	)

	windows := dye()
	for _, name := range []string{"main.go", "rules/rules.go"} {
		windows[name] = "\ufeff" + strings.ReplaceAll(windows[name], "\n", "\r\n")
	}

	for name, test := range map[string]struct {
		files    tree
		command  string
		packages map[string]string
		shade    string
	}{
		"files, from another folder, with flags": {
			files: dye().moved("main.go", "cmd/zzz.go").with(tree{
				"cmd/a.go": "package main\nfunc init() { shade += tint }",
				"cmd/b.go": "package main\nconst tint = `ish`",
			}),
			command:  "go run -C rules -v -ldflags -X=main.shade=red ../cmd/zzz.go ../cmd/a.go ../cmd/b.go serve",
			packages: map[string]string{"cmd": "command-line-arguments"},
			shade:    "redish",
		},
		"a workspace, with tags": {
			files: dye().moved("", "app/").moved("app/rules/", "lib/").with(tree{
				"go.work":     "go 1.18\nuse ./app\nuse ./lib\n",
				"lib/go.mod":  "module " + rules + "\ngo 1.18\n",
				"app/blue.go": "//go:build blue\n\npackage main\nfunc init() { shade = `blue` }",
			}),
			command:  "go -C app run -tags blue . serve",
			packages: map[string]string{"app": module, "lib": rules},
			shade:    "blue",
		},
		"vendored": {
			files: dye().moved("rules/", "vendor/"+rules+"/").with(tree{
				"go.mod":             needRules,
				"vendor/modules.txt": "# " + rules + " v0.0.0\n## explicit; go 1.18\n" + rules + "\n",
			}),
			command:  "go run -mod=vendor " + module + " serve",
			packages: map[string]string{"vendor/" + rules: rules},
			shade:    "plain",
		},
		"CRLF and a byte-order mark": {files: windows, command: "go run . serve", shade: "plain"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()

			dir := test.files.write(t)
			command := parse(dir, test.command)
			r := connect(t, build(t, command, test.files.catalog(dir, test.packages)), command)

			r.wantRuns(t, "inner", ran{"outer": 1, "inner": 1})
			r.wantRuns(t, "main", ran{"main": 1})
			if got := r.say("main"); got != test.shade {
				t.Errorf("got the shade %q, want %q", got, test.shade)
			}
			wantSameSelf(t, r, dir, test.command)
		})
	}
}

func TestSecondBuildRunsNoTool(t *testing.T) {
	files := dye()
	dir := files.write(t)
	command, catalog := parse(dir, "go run . serve"), files.catalog(dir, nil)
	build(t, command, catalog)

	// This go notes each step that it takes.
	tool, steps := filepath.Join(t.TempDir(), "go"), filepath.Join(t.TempDir(), "steps")
	script := "#!/bin/sh\nGOFLAGS=-x exec \"$REAL\" \"$@\" 2>>\"$STEPS\"\n"
	if err := os.WriteFile(tool, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	command.Go, command.Env = tool, append(command.Env, "REAL="+must(exec.LookPath("go")), "STEPS="+steps)
	build(t, command, catalog)

	noted := string(must(os.ReadFile(steps)))
	if !strings.Contains(noted, "keep.sh") || strings.Contains(noted, "toolexec.sh") {
		t.Errorf("want nothing but the keeping of the executable, got:\n%s", noted)
	}
}

func TestProgramsThatCannotBeCounted(t *testing.T) {
	dir := dye().write(t)

	for _, test := range []struct{ command, env, want string }{
		{"go run -cover .", "", "its command has -cover,"},
		{"go run -coverpkg ./... .", "", "its command has -coverpkg,"},
		{"go run -overlay=o.json .", "", "its command has -overlay,"},
		{"go run --toolexec time .", "", "its command has -toolexec,"},
		{"go run -exec env .", "", "its command has -exec,"},
		{"go run .", "GOFLAGS=-mod=mod --covermode=set", "GOFLAGS has -covermode,"},
		{"go run .", "GOFLAGS='-toolexec=nice -n1'", "GOFLAGS has -toolexec,"},
		{"go run .", "GOCOVERDIR=.", "its env has GOCOVERDIR"},
		{"go run .", "GOMODCACHE=" + filepath.Dir(dir), "its package main is in the module cache"},
		{"go run ./nowhere", "", "does not find its program"},
		{"nowhere/go run .", "", "`go env` fails"},
	} {
		_, err := Find(t.Context(), parse(dir, test.command, test.env))
		wantError(t, err, test.want)
	}
}

func TestFailedBuildsLeaveNothing(t *testing.T) {
	files := dye().with(tree{"broken.go": "package main\nvar _ int = `text`"})
	dir := files.write(t)
	program := must(Find(t.Context(), parse(dir, "go run .")))

	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	stopped, stop := context.WithCancel(t.Context())
	stop()

	for _, ctx := range []context.Context{t.Context(), stopped} {
		_, err := program.Build(ctx, files.catalog(dir, nil))
		wantError(t, err, "does not build with coverage")
	}
	if left := must(os.ReadDir(temporary)); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestRenumberedLineWithTwoCounters(t *testing.T) {
	files := dye()
	files["rules/generated.go"] = strings.Replace(files["rules/generated.go"], "{\n\t\treturn", "{ return", 1)
	dir := files.write(t)

	command := parse(dir, "go run . serve")
	_, err := tryConnect(t, build(t, command, files.catalog(dir, nil)), command)
	wantError(t, err, "generated.go:7; leave example.com/dye/v2/rules out of the webhook's `source`")
}
