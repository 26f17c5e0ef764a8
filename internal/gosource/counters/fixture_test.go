package counters

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/unhook/unhook/internal/gosource"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// tree has the text of files by their paths.
type tree map[string]string

const module = "example.com/dye/v2"

func dye() tree {
	files := tree{}
	for _, file := range must(txtar.ParseFile("testdata/dye.txtar")).Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

// write puts the files in a new folder with an awkward name, and sees to it that they are all that is ever there.
func (files tree) write(t *testing.T) (dir string) {
	t.Helper()

	dir = filepath.Join(must(filepath.EvalSymlinks(t.TempDir())), "dye's vat")
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o400); err != nil {
			t.Fatal(err)
		}
	}

	t.Cleanup(func() {
		found := tree{}
		err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				found[name] = string(must(os.ReadFile(filepath.Join(dir, name))))
			}
			return err
		})
		if err != nil || !maps.Equal(found, files) {
			t.Errorf("the program's tree was written to (%v)", err)
		}
	})
	return dir
}

var mark = regexp.MustCompile(`/\*(\w+)\*/ ?`)

// catalog has a rejection after each mark, with the mark's name for a message.
// packages has the import paths of those folders whose paths are not the module's.
func (files tree) catalog(dir string, packages map[string]string) *gosource.Catalog {
	catalog := &gosource.Catalog{Files: map[string]string{}}

	for name, text := range files {
		file := filepath.Join(dir, name)
		pkg := cmp.Or(packages[path.Dir(name)], path.Join(module, path.Dir(name)))

		for i, line := range strings.Split(text, "\n") {
			for _, at := range mark.FindAllStringSubmatchIndex(line, -1) {
				place := gosource.Place{Package: pkg, File: file, Line: i + 1, Column: at[1] + 1}
				rejection := gosource.Rejection{Place: place, Message: line[at[2]:at[3]]}
				catalog.Rejections, catalog.Files[file] = append(catalog.Rejections, rejection), text
			}
		}
	}
	return catalog
}

// parse splits a command at its spaces.
func parse(dir, line string, env ...string) gosource.Command {
	env = append(append(os.Environ(), "GOFLAGS=", "GOWORK=", "GOCOVERDIR="), env...)
	return must(gosource.ParseCommand(strings.Fields(line), dir, env))
}

func build(t *testing.T, command gosource.Command, catalog *gosource.Catalog) *Binary {
	t.Helper()

	program, err := Find(t.Context(), command)
	if err != nil {
		t.Fatal(err)
	}
	binary, err := program.Build(t.Context(), catalog)
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() {
		if err := binary.Close(); err != nil {
			t.Error(err)
		}
	})
	return binary
}

// running is a process of the fixture.
type running struct {
	cmd    *exec.Cmd
	input  io.WriteCloser
	output *bufio.Reader
	errors strings.Builder

	probe *Probe
	meter *Meter
}

func start(t *testing.T, cmd *exec.Cmd) *running {
	t.Helper()

	r := &running{cmd: cmd, input: must(cmd.StdinPipe()), output: bufio.NewReader(must(cmd.StdoutPipe()))}
	cmd.Stderr = &r.errors
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.stop)
	return r
}

func (r *running) stop() {
	_ = r.input.Close()
	_ = r.cmd.Wait()
	r.probe.Close()
}

func tryConnect(t *testing.T, binary *Binary, command gosource.Command) (*running, error) {
	t.Helper()

	cmd, probe, err := binary.Command(command)
	if err != nil {
		t.Fatal(err)
	}

	r := start(t, cmd)
	r.probe = probe
	r.meter, err = probe.Connect()
	return r, err
}

func connect(t *testing.T, binary *Binary, command gosource.Command) *running {
	t.Helper()

	r, err := tryConnect(t, binary, command)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *running) say(word string) string {
	_, _ = fmt.Fprintln(r.input, word)
	answer, _ := r.output.ReadString('\n')
	return strings.TrimSpace(answer)
}

// ran has the runs of places by their marks.
type ran map[string]int

func (r *running) marksOf(call *gosource.Call) ran {
	marks := ran{}
	for i, runs := range call.Rejections {
		marks[r.probe.catalog.Rejections[i].Message] = runs
	}
	return marks
}

func (r *running) wantRuns(t *testing.T, word string, want ran) {
	t.Helper()

	metered := r.meter.Begin(Validating)
	r.say(word)
	call := metered.End(false)

	if call == nil || call.Disturbed || !maps.Equal(r.marksOf(call), want) {
		t.Errorf("%s: got %+v, want the runs %v", word, call, want)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()

	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}
