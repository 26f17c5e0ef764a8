package atomicfile

import (
	"cmp"
	"fmt"
	"os"
)

// Append adds to the end of a file that others write too, and so is never replaced.
func Append(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err == nil {
		_, err = file.Write(data)
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("%s was not written: %w", path, err)
	}
	return nil
}

// Replaces reports whether [Write] would take away what path now holds. It would not for a device, a pipe or a stream.
func Replaces(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && !isStream(path)
}
