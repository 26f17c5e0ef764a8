//go:build cgo

package counters

import (
	"strings"
	"testing"
)

func TestAFileThatUsesCgo(t *testing.T) {
	t.Parallel()

	files := dye()
	files["main.go"] = strings.Replace(files["main.go"], "import (", "import \"C\"\nimport (", 1)
	files["main.go"] = strings.Replace(files["main.go"], "syscall,", "_,", 1) // cgo takes that name

	dir := files.write(t)
	command := parse(dir, "go run main.go serve")
	r := connect(t, build(t, command, files.catalog(dir, map[string]string{".": "command-line-arguments"})), command)

	r.wantRuns(t, "inner", ran{"outer": 1, "inner": 1})
	r.wantRuns(t, "main", ran{"main": 1})
	wantSameSelf(t, r, dir, "go run main.go serve")
}
