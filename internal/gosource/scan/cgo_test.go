//go:build cgo

package scan_test

import (
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/gosource"
)

func TestACgoFileIsPlacedAsItIsWritten(t *testing.T) {
	text := strings.Replace(program("", "nil"), "\n\nimport", "\nimport \"C\"\nimport", 1)
	text = strings.Replace(text, `name == ""`, `C.int(len(name)) == 0`, 1)
	dir := write(t, map[string]string{"go.mod": "module example.com/app\n\ngo 1.22\n", "main.go": text})

	expect(t, read(t, command(dir, "."), gosource.MainModule), own)
}
