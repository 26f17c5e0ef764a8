package source_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/unhook/unhook/internal/source"
)

func TestEveryReaderGivesTheSameText(t *testing.T) {
	const want = "é\n"

	for name, saved := range map[string]string{
		"UTF-8":          want,
		"UTF-8 with BOM": "\xef\xbb\xbf" + want,
		"UTF-16LE":       "\xff\xfe\xe9\x00\n\x00",
		"UTF-16BE":       "\xfe\xff\x00\xe9\x00\n",
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "file")
			if err := os.WriteFile(path, []byte(saved), 0o644); err != nil {
				t.Fatal(err)
			}

			if text, err := source.ReadFile(path); err != nil || string(text) != want {
				t.Errorf("ReadFile gives %q, %v", text, err)
			}

			file, err := source.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			text, err := io.ReadAll(file)
			if err := errors.Join(err, file.Close()); err != nil || string(text) != want {
				t.Errorf("Open gives %q, %v", text, err)
			}

			text, encoding, err := source.ReadFileToEdit(path)
			if err != nil || string(text) != want {
				t.Fatalf("ReadFileToEdit gives %q, %v", text, err)
			}
			if again, err := encoding.NewEncoder().String(want); err != nil || again != saved {
				t.Errorf("its encoding saves %q, %v", again, err)
			}
		})
	}
}

func TestOpenTellsThatAFileIsMissing(t *testing.T) {
	if _, err := source.Open(filepath.Join(t.TempDir(), "file")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
