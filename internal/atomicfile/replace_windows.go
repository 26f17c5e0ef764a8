package atomicfile

import (
	"cmp"
	"os"
	"path/filepath"
)

// replace stands in for renameio, which on Windows would write in place, so that a full disk lost the old content.
func replace(path string, data []byte) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".unhook-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }() // it is gone if all went well

	_, writeErr := file.Write(data)
	if err := cmp.Or(writeErr, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
