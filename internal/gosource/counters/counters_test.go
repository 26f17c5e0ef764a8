package counters

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unhook/unhook/internal/gosource"
)

// TestBinary has many tests share one build.
func TestBinary(t *testing.T) {
	t.Setenv("TMPDIR", tree{"empty": ""}.write(t))
	files := dye()
	dir := files.write(t)
	command := parse(dir, "go run . serve -v")
	binary := build(t, command, files.catalog(dir, nil))

	for name, test := range map[string]func(*testing.T, *running){
		"counts each place":        testPlaces,
		"tells of other calls":     testOverlaps,
		"breaks with the process":  testExit,
		"hides from children":      testChildren,
		"reads what covdata reads": testFormats,
		"refuses damaged data":     testDamage,
	} {
		t.Run(name, func(t *testing.T) { test(t, connect(t, binary, command)) })
	}

	t.Run("is as under go run", func(t *testing.T) {
		counted := connect(t, binary, command)
		wantSameSelf(t, counted, dir, "go run . serve -v")

		counted.stop()
		if got := counted.errors.String(); got != Warning {
			t.Errorf("it printed %q, want only the warning", got)
		}
	})

	t.Run("counts blocks, which spoil nothing", func(t *testing.T) { testBlocks(t, *binary, command) })

	t.Run("fits other arguments, and no other flags", func(t *testing.T) {
		if !binary.Fits(parse(dir, "go run . other")) || binary.Fits(parse(dir, "go run -tags=x . serve -v")) {
			t.Error("it does not")
		}
	})
}

// wantSameSelf holds the name, arguments, folder and environment of a process to those under `go run`.
func wantSameSelf(t *testing.T, counted *running, dir, line string) {
	t.Helper()

	own := exec.Command("go", strings.Fields(line)[1:]...)
	own.Dir, own.Env = dir, parse(dir, line).Env

	if got, want := counted.say("self"), start(t, own).say("self"); got != want {
		t.Errorf("it sees itself otherwise (-want +got):\n%s", cmp.Diff(want, got))
	}
}

func testPlaces(t *testing.T, r *running) {
	for range 2 {
		for word, want := range map[string]ran{
			"nothing":   {},
			"main":      {"main": 1},
			"thrice":    {"loop": 3},
			"outer":     {"outer": 1},
			"inner":     {"outer": 1, "inner": 1},
			"else":      {"elseif": 1, "empty": 1},
			"after":     {"after": 1},
			"case":      {"expression": 1},
			"literal":   {"literal": 1},
			"generic":   {"generic": 2},
			"label":     {"label": 1},
			"generated": {"generated": 1},
		} {
			r.wantRuns(t, word, want)
		}
	}
}

func testOverlaps(t *testing.T, r *running) {
	for word, want := range map[string]bool{"nothing": false, "thrice": true} {
		outer := r.meter.Begin(Validating)
		r.say("main")

		nested := r.meter.Begin(Uncounted)
		r.say(word)
		if call := nested.End(false); call != nil {
			t.Errorf("a call that is not counted has %+v", call)
		}

		if call := outer.End(false); call.Disturbed != want || r.marksOf(call)["main"] != 1 {
			t.Errorf("around a call of %s: got %+v, want Disturbed to be %t", word, call, want)
		}
	}

	// What runs between calls, or in one that is not counted, is no later call's.
	r.say("outer")
	aside := r.meter.Begin(Uncounted)
	r.say("thrice")
	aside.End(false)
	r.wantRuns(t, "main", ran{"main": 1})
}

// testBlocks makes blocks of the marks. The catalog keeps no text for them, and two have no counter.
func testBlocks(t *testing.T, binary Binary, command gosource.Command) {
	marks := binary.catalog.Rejections
	loop := slices.IndexFunc(marks, func(r gosource.Rejection) bool { return r.Message == "loop" })

	gone, past := marks[loop].Place, marks[loop].Place
	gone.File, past.Line = gone.File+".gone", 1_000_000
	binary.catalog = &gosource.Catalog{Blocks: []gosource.Place{gone, marks[loop].Place, past}}
	r := connect(t, &binary, command)

	call, other := r.meter.Begin(Validating), r.meter.Begin(Uncounted)
	r.say("thrice")
	other.End(false)

	got := call.End(false)
	if !maps.Equal(got.Blocks, map[int]int{1: 3}) || got.Disturbed || len(got.Rejections)+len(got.Branches) > 0 {
		t.Errorf("got %+v, want only three runs of the second block", got)
	}
}

func testExit(t *testing.T, r *running) {
	metered := r.meter.Begin(Validating)
	r.say("exit")
	_ = r.cmd.Wait()

	if call := metered.End(true); call != nil || !r.meter.Broken() {
		t.Errorf("got %+v, want broken counters", call)
	}
	if call := r.meter.Begin(Validating).End(false); call != nil {
		t.Errorf("a later call has %+v", call)
	}
}

func testChildren(t *testing.T, r *running) {
	if got := r.say("child"); got != "child has the pipe: false" {
		t.Errorf("got %q", got)
	}
	r.wantRuns(t, "main", ran{"main": 1})
}

func testFormats(t *testing.T, r *running) {
	for range 200 { // so that a count takes two bytes
		r.say("thrice")
	}
	metaData, counterData := must(r.probe.ask(askMeta)), must(r.probe.ask(askCounters))
	m := must(decodeMeta(metaData))

	counts := map[functionID][]uint32{}
	err := m.decodeCounters(counterData, func(id functionID, counters []uint32) { counts[id] = slices.Clone(counters) })
	if err != nil {
		t.Fatal(err)
	}

	got := map[string]string{}
	for p, pkg := range m.packages {
		for f, function := range pkg.functions {
			counters := append(counts[functionID{p, f}], make([]uint32, len(function.units))...)
			for i, u := range function.units {
				span := fmt.Sprintf("%d.%d,%d.%d", u.start.line, u.start.column, u.end.line, u.end.column)
				got[function.file+":"+span] = fmt.Sprint(counters[i])
			}
		}
	}

	want := askCovdata(t, map[string][]byte{
		fmt.Sprintf("covmeta.%x", m.hash): metaData, fmt.Sprintf("covcounters.%x.1.1", m.hash): counterData,
	})
	if diff := cmp.Diff(want, got); diff != "" || !slices.Contains(slices.Collect(maps.Values(got)), "600") {
		t.Errorf("got %v (-want +got):\n%s", got, diff)
	}
}

// askCovdata returns the count of each unit in the files.
func askCovdata(t *testing.T, files map[string][]byte) map[string]string {
	dir := t.TempDir()
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}

	profile := filepath.Join(t.TempDir(), "profile")
	_, err := runGo(t.Context(), parse(dir, "go run ."), "tool", "covdata", "textfmt", "-i=.", "-o="+profile)
	if err != nil {
		t.Fatal(err)
	}

	counts := map[string]string{}
	for line := range strings.Lines(string(must(os.ReadFile(profile)))) {
		if fields := strings.Fields(line); len(fields) == 3 {
			counts[fields[0]] = fields[2]
		}
	}
	return counts
}

func testDamage(t *testing.T, r *running) {
	const versionAt, hashAt = 4, 8

	metaData, counterData := must(r.probe.ask(askMeta)), must(r.probe.ask(askCounters))
	readMeta := func(data []byte) error { _, err := decodeMeta(data); return err }
	readCounters := func(data []byte) error { _, err := r.probe.layout.totals(data); return err }

	wantError(t, readMeta(changed(metaData, versionAt)), "a format that unhook does not know")
	wantError(t, readCounters(changed(counterData, versionAt)), "a format that unhook does not know")
	wantError(t, readCounters(changed(counterData, hashAt)), "format")

	for i := range metaData {
		wantError(t, readMeta(metaData[:i]), "format")
		_ = readMeta(changed(metaData, i)) // it may pass, but must not panic
	}
	for i := range counterData {
		wantError(t, readCounters(counterData[:i]), "format")
		_ = readCounters(changed(counterData, i))
	}
}

func changed(data []byte, at int) []byte {
	data = slices.Clone(data)
	data[at] ^= 0xff
	return data
}

func TestBranchesAreCountedApart(t *testing.T) {
	files := dye()
	dir := files.write(t)
	catalog := files.catalog(dir, nil)

	isLoop := func(r gosource.Rejection) bool { return r.Message == "loop" }
	loop := catalog.Rejections[slices.IndexFunc(catalog.Rejections, isLoop)]
	catalog.Rejections, catalog.Branches = []gosource.Rejection{loop}, []gosource.Branch{{Place: loop.Place}}

	command := parse(dir, "go run . serve")
	r := connect(t, build(t, command, catalog), command)

	thrice := map[int]int{0: 3}
	for interest, want := range map[Interest]gosource.Call{
		Validating: {Counts: gosource.Counts{Rejections: thrice, Branches: map[int]int{}}},
		Mutating:   {Counts: gosource.Counts{Rejections: thrice, Branches: thrice}, Mutating: true},
	} {
		metered := r.meter.Begin(interest)
		r.say("thrice")
		if diff := cmp.Diff(&want, metered.End(false)); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}
